package io.icewake.console.ingest;

import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.fold.CatalogFold;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.log.Database;
import io.icewake.console.log.Doubt;
import io.icewake.console.log.Log;
import io.icewake.console.output.Text;
import io.icewake.delivery.read.StoredRecord;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Watch;
import io.icewake.model.Write;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes new records into the index. Positions are committed with the rows, so a load that is killed
 * goes on from its last commit.
 */
final class Update implements AutoCloseable {
  private static final int STATEMENTS_PER_COMMIT = 500_000;
  private static final int MAX_HELD = 100_000;
  private static final int MAX_TABLES_HELD = 30_000;

  /** No snapshot is made so long after it was seen, whatever its writer's clock says. */
  private static final Duration CLOCK_MARGIN = Duration.ofMinutes(10);

  static final List<String> BY_STATEMENT = List.of("uses", "commits", "changes", "statements");

  private final Database database;
  private final Parts parts = new Parts();
  private final long before;
  private final Ranges ranges = new Ranges();
  private final List<Log.Fault> faults = new ArrayList<>();
  private final List<Log.Watch> watches = new ArrayList<>();
  private final List<Log.Expired> expired = new ArrayList<>();
  private final List<Feed.Passing> passing = new ArrayList<>();
  private @Nullable CatalogWriter catalog;
  private @Nullable LogWriter log;
  private boolean begun;
  private boolean hasStates;
  private long checkpointedBefore;
  private long next;
  private long committed;

  /** Leaves out the records that began at {@code before} or later. */
  Update(Database database, long before) {
    this.database = database;
    this.before = before;
    this.next = Log.state(database).nextNumber();
    this.committed = next;
  }

  /** Begins a transaction, unless one is open. */
  CatalogWriter begin() {
    if (!begun) {
      database.execute("BEGIN");
      begun = true;
    }
    if (catalog == null) {
      catalog = new CatalogWriter(database);
    }
    return catalog;
  }

  Parts parts() {
    return parts;
  }

  /** The faults that the next load may not meet. */
  List<Feed.Passing> passing() {
    return passing;
  }

  void read(Feed feed, Consumer<StoredRecord> progress) throws IOException {
    checkpointedBefore = Log.state(database).checkpointedBefore();
    for (List<Object> items = feed.next(); !items.isEmpty(); items = feed.next()) {
      for (Object item : items) {
        if (item instanceof StoredRecord stored) {
          progress.accept(stored);
          add(stored);
        } else if (item instanceof Feed.Damaged damaged) {
          setAside(damaged.part(), damaged.line(), damaged.reason());
        } else if (item instanceof Feed.Reached reached) {
          begin();
          parts.reach(reached.part(), reached.position());
        } else {
          passing.add((Feed.Passing) item);
        }
      }
      boolean isLarge =
          next - committed >= STATEMENTS_PER_COMMIT
              || faults.size() + (log == null ? 0 : log.held()) > MAX_HELD;
      if (isLarge || (catalog != null && catalog.fold().size() > MAX_TABLES_HELD)) {
        store();
        commit(false);
      }
    }
    store();
  }

  private void add(StoredRecord stored) {
    CatalogFold fold = begin().fold();
    int part = parts.reach(stored);
    IcewakeRecord record = stored.record();
    if (record.startTime().toEpochMilli() >= before) {
      return;
    }
    ranges.add(record);
    if (record.kind() == Kind.GAP) {
      String lost = Text.count(requireNonNullElse(record.lostRecords(), 0L), "record");
      faults.add(
          new Log.Fault(
              Doubt.Code.RECORDS_LOST,
              part,
              0,
              "a driver could not keep " + lost + " at " + record.startTime()));
    } else if (record.kind() == Kind.STATEMENT) {
      log().add(next++, record, part, stored.start(), fold);
    } else if (record.kind() == Kind.STATE) {
      addState(record, fold);
    } else if (record.kind() == Kind.OBSERVED && record.made() != null) {
      addObserved(stored, record.made().latest(), part, fold);
    }
  }

  private LogWriter log() {
    log = log == null ? new LogWriter(database) : log;
    return log;
  }

  private void addState(IcewakeRecord record, CatalogFold fold) {
    long time = record.startTime().toEpochMilli();
    for (Write write : record.writes()) {
      fold.addState(write, time);
      if (record.missedCommits() != null) {
        expired.add(new Log.Expired(write.name(), record.missedCommits(), null));
      }
    }
    hasStates = true;
    Watch watch = record.watch();
    if (watch != null) {
      String namespaces = TableCommit.packed(watch.namespaces());
      watches.add(
          new Log.Watch(
              watch.catalog(), namespaces, watch.since().toEpochMilli(), time, watch.unreadable()));
    }
  }

  /** In a pruned period, it cannot be told whether a statement's record had it too. */
  private void addObserved(StoredRecord stored, Instant made, int part, CatalogFold fold) {
    IcewakeRecord record = stored.record();
    Long missed = record.missedCommits();
    if (missed != null) {
      for (Write write : record.writes()) {
        String message =
            "%s of %s before %s"
                .formatted(Text.count(missed, "snapshot"), write.name(), Text.line(made));
        faults.add(new Log.Fault(Doubt.Code.MISSED_COMMITS, part, 0, message));
        expired.add(new Log.Expired(write.name(), missed, record.startTime().toEpochMilli()));
      }
    } else if (made.toEpochMilli() >= Math.max(1, checkpointedBefore)) {
      Instant time =
          made.isAfter(record.startTime().plus(CLOCK_MARGIN)) ? record.startTime() : made;
      log().add(next++, record.toBuilder().startTime(time).build(), part, stored.start(), fold);
    }
  }

  private void setAside(String part, long line, String reason) {
    begin();
    faults.add(
        new Log.Fault(
            Doubt.Code.RECORDS_SET_ASIDE, parts.id(part), line, part + ":" + line + ": " + reason));
  }

  private void store() {
    if (log != null) {
      log.store();
      log = null;
      storeCatalog(new HashSet<>(dropCopies()));
    } else if (hasStates) {
      begin().store(Set.of(), checkpointedBefore);
    }
    hasStates = false;
    if (begun) {
      database.insert(Log.Watch.class, watches);
      watches.clear();
      database.insert(Log.Expired.class, expired);
      expired.clear();
      ranges.store(database);
      parts.store(database);
      database.insert(Log.Fault.class, faults);
      faults.clear();
    }
  }

  private void storeCatalog(Set<Long> leftOut) {
    CatalogWriter writer = begin();
    Observed observed = new Observed(database, committed);
    boolean isWatched = observed.exist();
    if (isWatched) {
      leftOut.addAll(observed.giveWay(writer.fold()));
    }
    writer.store(leftOut, checkpointedBefore);
    if (isWatched && observed.joinQueries(writer.fold())) {
      writer.store(Set.of(), checkpointedBefore);
    }
    if (isWatched && observed.joinChanges(writer.fold())) {
      writer.store(Set.of(), checkpointedBefore);
    }
  }

  /**
   * A record that comes again counts once, and is from then on found where it was last met, so that
   * files can be merged or compressed. Another content under the same id counts too, as a doubt.
   */
  private Set<Long> dropCopies() {
    database.execute(
        """
        CREATE OR REPLACE TEMP TABLE twins AS
        SELECT n, id, digest, part, partOffset, partCount,
               min(n) OVER (PARTITION BY id, CASE WHEN contents > 1 THEN digest END) AS original, contents
        FROM statements JOIN (
          SELECT id, count(DISTINCT digest) AS contents FROM statements WHERE id IN (
            SELECT id FROM statements WHERE id IN (SELECT id FROM statements WHERE n >= %d)
            GROUP BY id HAVING count(*) > 1) GROUP BY id) USING (id)"""
            .formatted(committed));
    if (database.number("SELECT count(*) FROM twins") == 0) {
      return Set.of();
    }
    database.execute(
        """
        INSERT INTO faults SELECT 'CONFLICTING_RECORDS', part, 0, 'the id ' || id || ' has more than one content'
        FROM twins WHERE contents > 1 AND n >= %d"""
            .formatted(committed));
    database.execute(
        """
        UPDATE statements s SET part = t.part, partOffset = t.partOffset, partCount = t.partCount
        FROM (SELECT DISTINCT ON (original) * FROM twins WHERE n > original ORDER BY original, digest IS NULL, n DESC) t
        WHERE s.n = t.original AND (t.digest IS NOT NULL OR s.digest IS NULL)""");
    String copies = "SELECT n FROM twins WHERE n > original AND n >= " + committed;
    BY_STATEMENT.forEach(
        table ->
            database.execute(
                "DELETE FROM %s WHERE n >= %d AND n IN (%s)".formatted(table, committed, copies)));
    return new HashSet<>(database.list(Long.class, copies));
  }

  /**
   * Moves statements to the file that theirs were merged into, unless a fault names their lines.
   */
  void takeMerged(Parts.Merge merge) {
    String replaced = Database.set(parts.ids(merge.replaced()));
    if (database.number("SELECT count(*) FROM faults WHERE part IN " + replaced) == 0) {
      begin();
      database.execute(
          "UPDATE statements SET part = ?, partOffset = ?, partCount = 0 WHERE part IN " + replaced,
          parts.replace(merge),
          Parts.ANYWHERE);
      database.execute("DELETE FROM parts WHERE id IN " + replaced);
      parts.store(database);
    }
  }

  /**
   * Deletes the statements of parts that are gone. Returns false, and deletes nothing, if one of
   * them is in no checkpoint, since the catalog then knows what the source no longer tells.
   */
  boolean forget(List<Integer> gone) {
    if (gone.isEmpty()) {
      return true;
    }
    String theirs = " FROM statements WHERE part IN " + Database.set(gone);
    if (database.number("SELECT max(time)" + theirs)
        >= Math.max(1, Log.state(database).checkpointedBefore())) {
      return false;
    }
    begin();
    BY_STATEMENT.forEach(
        table ->
            database.execute("DELETE FROM %s WHERE n IN (SELECT n%s)".formatted(table, theirs)));
    database.execute(
        "DELETE FROM long_sql WHERE id NOT IN (SELECT longSql FROM statements WHERE longSql IS NOT NULL)");
    database.execute(
        "DELETE FROM used_columns WHERE id NOT IN (SELECT columnSet FROM uses WHERE columnSet IS NOT NULL)");
    database.execute("DELETE FROM faults WHERE part IN " + Database.set(gone));
    database.execute("DELETE FROM parts WHERE id IN " + Database.set(gone));
    return true;
  }

  /** Keeps what has been read, if anything, while more is to come. */
  void commitIfRead() {
    if (next > committed) {
      commit(false);
    }
  }

  /** {@code complete} if the index now has all that the source had. */
  void commit(boolean complete) {
    if (begun || Log.state(database).complete() != complete) {
      database.execute(
          "UPDATE state SET version = version + 1, nextNumber = ?, complete = ?", next, complete);
    }
    if (begun) {
      database.execute("COMMIT");
    }
    begun = false;
    committed = next;
  }

  /** What was not committed is rolled back when the connection closes. */
  @Override
  public void close() {
    if (log != null) {
      log.close();
    }
  }
}
