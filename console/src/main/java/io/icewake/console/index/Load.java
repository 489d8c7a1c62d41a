package io.icewake.console.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.console.index.Feed.Damaged;
import io.icewake.console.index.Feed.Reached;
import io.icewake.delivery.read.StoredRecord;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes new records into the index. Positions are committed with the rows, so a load that is killed
 * goes on from its last commit.
 */
final class Load implements AutoCloseable {
  private static final int STATEMENTS_PER_COMMIT = 1_000_000;
  private static final int MAX_TALLIED_KEYS = 1_200_000;
  private static final int MAX_SEEN_IDS = 6_000_000;
  private static final int MAX_DAMAGE_HELD = 100_000;

  private final Database database;
  private final Parts parts;
  private final Datasets datasets;
  private final Summaries summaries = new Summaries();
  private final List<Damaged> damage = new ArrayList<>();
  private SeenIds seen;
  private long next;
  private long committed;
  private @Nullable Facts facts;

  Load(Database database, Parts parts) throws SQLException {
    this.database = database;
    this.parts = parts;
    this.datasets = new Datasets(database);
    this.seen = new SeenIds(database);
    this.next = database.number("SELECT count(*) FROM statements");
    this.committed = next;
  }

  /** The id as the index holds it. */
  static UUID uuid(String id) {
    try {
      return UUID.fromString(id);
    } catch (IllegalArgumentException e) {
      return UUID.nameUUIDFromBytes(id.getBytes(UTF_8));
    }
  }

  /** Takes an item of a {@link Feed}. */
  void add(Object item) throws SQLException {
    Facts open = facts == null ? begin() : facts;
    if (item instanceof StoredRecord stored) {
      add(stored, open);
    } else if (item instanceof Damaged damaged) {
      damage.add(damaged);
    } else if (item instanceof Reached reached) {
      parts.move(reached.part(), reached.position());
    }
  }

  private void add(StoredRecord stored, Facts open) throws SQLException {
    // The record's own start will do as the position: what is read twice counts once.
    int part = parts.move(stored.part(), stored.start());
    IcewakeRecord record = stored.record();
    UUID id = uuid(record.id());
    if (record.kind() == Kind.STATEMENT && seen.add(SeenIds.hash(id), record.startTime())) {
      Numbered statement = Numbered.of(next++, record, datasets);
      open.add(statement, id, part, stored.start());
      summaries.add(statement);
    }
  }

  void commitIfLarge() throws SQLException {
    if (next - committed >= STATEMENTS_PER_COMMIT
        || summaries.size() > MAX_TALLIED_KEYS
        || damage.size() > MAX_DAMAGE_HELD) {
      commit();
      if (seen.size() > MAX_SEEN_IDS) {
        seen = new SeenIds(database);
      }
    }
  }

  void commit() throws SQLException {
    if (facts == null) {
      return;
    }
    facts.close();
    datasets.store(database);
    summaries.store(database);
    parts.store(database);
    try (Appender appender = database.appender("damage")) {
      for (Damaged damaged : damage) {
        appender.add(damaged.part(), damaged.line(), damaged.reason());
      }
    }
    damage.clear();
    database.execute("COMMIT");
    facts = null;
    committed = next;
  }

  private Facts begin() throws SQLException {
    database.execute("BEGIN");
    facts = new Facts(database);
    return facts;
  }

  /** What was not committed is rolled back when the connection closes. */
  @Override
  public void close() throws SQLException {
    if (facts != null) {
      facts.close();
    }
  }
}
