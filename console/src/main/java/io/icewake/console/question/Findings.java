package io.icewake.console.question;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import io.icewake.console.index.Database;
import io.icewake.console.question.Flows.Flow;
import io.icewake.model.ChangeType;
import io.icewake.model.DatasetType;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What governance should look into. Each list has the worst first. */
public final class Findings {
  private static final long SMALL_FILE_BYTES = 8 << 20;
  private static final int MANY_FILES = 20;
  private static final int REPEATED = 3;

  /** A table that has been filled, and whose rows no other statement has read. */
  public record NeverRead(String table, long writes, Instant lastWrite) {}

  /** The columns that no statement has read, of a table that is read. */
  public record UnusedColumns(String table, int unused, int total, List<String> columns) {}

  /** Someone who added many small files to a table in the last 30 days. */
  public record SmallFiles(
      String table, @Nullable String user, long commits, long files, long averageBytes) {}

  /** A table with a source that has changed since the table was last written. */
  public record Stale(
      String table, Instant lastWrite, String source, Instant sourceWritten, long secondsBehind) {}

  /** A dropped or retyped column, and a table that was built from it. */
  public record BrokenColumn(
      String table,
      String column,
      ChangeType change,
      Instant time,
      String usedBy,
      @Nullable String usedByColumn) {}

  /** Someone whom access control refused again and again in the last 30 days. */
  public record Denials(
      @Nullable String user, @Nullable String table, long denials, Instant last) {}

  private final Database database;
  private final Tables tables;
  private final Instant now;

  public Findings(Database database, Tables tables, Instant now) {
    this.database = database;
    this.tables = tables;
    this.now = now;
  }

  public List<NeverRead> neverRead() {
    List<NeverRead> found = new ArrayList<>();
    for (Table table : tables.all()) {
      Instant lastWrite = table.lastWrite();
      if (table.exists() && table.reads() == 0 && lastWrite != null) {
        found.add(new NeverRead(table.name(), table.summary().writes(), lastWrite));
      }
    }
    found.sort(comparingLong(NeverRead::writes).reversed().thenComparing(NeverRead::table));
    return found;
  }

  public List<UnusedColumns> unusedColumns() throws SQLException {
    ColumnNames renames = new ColumnNames(database, tables, Tables.LATEST);
    List<Integer> renamed =
        tables.all().stream().flatMap(t -> t.ids().stream()).filter(renames::hasRenames).toList();
    Map<Table, Set<String>> usedBeforeRename = new HashMap<>();
    database.each(
        "SELECT dataset, split_part(name, '.', 1), first FROM used_columns WHERE dataset IN "
            + Database.set(renamed),
        row -> {
          int dataset = row.integer();
          usedBeforeRename
              .computeIfAbsent(tables.of(dataset), table -> new HashSet<>())
              .add(renames.latest(dataset, row.text(), row.time()));
        });
    List<UnusedColumns> found = new ArrayList<>();
    database.each(
        """
        WITH leads AS %s, present AS (
          SELECT coalesce(lead, dataset) AS id, string_split(arg_max(names, last), chr(31)) AS names
          FROM schemas LEFT JOIN leads USING (dataset) GROUP BY 1
        ), columns AS (
          SELECT id, len(names) AS total, unnest(names) AS name FROM present
        ), used AS (
          SELECT coalesce(lead, dataset) AS id, name FROM used_columns LEFT JOIN leads USING (dataset)
        )
        SELECT id, total, string_agg(name, chr(31)) FROM (
          FROM columns ANTI JOIN used USING (id, name)
          ANTI JOIN (SELECT id, split_part(name, '.', 1) AS name FROM used WHERE contains(name, '.'))
            USING (id, name))
        GROUP BY ALL"""
            .formatted(tables.leads()),
        row -> {
          Table table = tables.of(row.integer());
          int total = row.integer();
          List<String> unused = new ArrayList<>(row.list());
          unused.removeAll(usedBeforeRename.getOrDefault(table, Set.of()));
          unused.sort(null);
          // A read through a view names the columns of its base tables, not those of the view.
          boolean judged = table.exists() && table.reads() > 0 && table.type() != DatasetType.VIEW;
          if (judged && !unused.isEmpty()) {
            found.add(new UnusedColumns(table.name(), unused.size(), total, unused));
          }
        });
    found.sort(comparingInt(UnusedColumns::unused).reversed().thenComparing(UnusedColumns::table));
    return found;
  }

  public List<SmallFiles> smallFiles() throws SQLException {
    List<SmallFiles> found = new ArrayList<>();
    database.each(
        """
        SELECT coalesce(lead, dataset), who, count(*), sum(added_files)::BIGINT AS files,
               (sum(added_bytes) // files)::BIGINT AS average
        FROM commits LEFT JOIN %s USING (dataset) WHERE time >= ? AND added_files > 0
        GROUP BY 1, 2 HAVING files >= %d AND average < %d ORDER BY files DESC, 1, 2"""
            .formatted(tables.leads(), MANY_FILES, SMALL_FILE_BYTES),
        row -> {
          Table table = tables.of(row.integer());
          if (table.exists()) {
            found.add(
                new SmallFiles(
                    table.name(), row.optionalText(), row.number(), row.number(), row.number()));
          }
        },
        now.minus(Duration.ofDays(Profile.DAYS)));
    return found;
  }

  public List<Stale> stale() throws SQLException {
    Map<Table, Stale> found = new HashMap<>();
    database.each(
        "SELECT source, target, max(last) FROM edges GROUP BY ALL",
        row -> {
          Table source = tables.of(row.integer());
          Table table = tables.of(row.integer());
          Instant read = row.time();
          Instant written = table.lastWrite();
          Instant moved = source.lastWrite();
          if (written == null || moved == null || !moved.isAfter(written) || !table.exists()) {
            return;
          }
          // A source that the table's writers gave up long ago does not make it stale.
          if (source.exists() && read.plus(Duration.ofDays(Profile.DAYS)).isAfter(written)) {
            long behind = Duration.between(written, moved).toSeconds();
            found.merge(
                table,
                new Stale(table.name(), written, source.name(), moved, behind),
                (a, b) -> a.sourceWritten.isAfter(b.sourceWritten) ? a : b);
          }
        });
    return found.values().stream()
        .sorted(comparingLong(Stale::secondsBehind).reversed().thenComparing(Stale::table))
        .toList();
  }

  public List<BrokenColumn> brokenColumns() throws SQLException {
    record Change(int dataset, String path, ChangeType type, Instant time) {}
    List<Change> changes =
        database.list(
            """
            SELECT dataset, subject, type, time FROM changes
            WHERE type IN (?, ?) AND dataset IS NOT NULL AND subject IS NOT NULL""",
            row ->
                new Change(row.integer(), row.text(), row.symbol(ChangeType.values()), row.time()),
            ChangeType.COLUMN_DROPPED,
            ChangeType.COLUMN_RETYPED);
    Flows flows = new Flows(database, tables, Tables.LATEST);
    String changed =
        "source IN "
            + Tables.idSet(changes.stream().map(c -> tables.of(c.dataset)).distinct().toList());
    Map<List<Table>, Instant> lastBuilt = new HashMap<>();
    for (Flow flow : flows.ofTables(changed)) {
      lastBuilt.put(List.of(flow.source.table(), flow.target.table()), flow.last);
    }
    Map<Flows.Point, List<Flow>> uses = new HashMap<>();
    for (Flow flow : flows.ofColumns(changed)) {
      uses.computeIfAbsent(flow.source, point -> new ArrayList<>()).add(flow);
    }
    Set<BrokenColumn> found = new LinkedHashSet<>();
    for (Change change : changes) {
      Table table = tables.of(change.dataset);
      String column =
          flows.names().latest(change.dataset, change.path.split("\\.", 2)[0], change.time);
      for (Flow use : uses.getOrDefault(new Flows.Point(table, column), List.of())) {
        Table user = use.target.table();
        // Once a table has been built again from the changed one, it has coped.
        boolean rebuilt =
            lastBuilt.getOrDefault(List.of(table, user), Instant.MAX).isAfter(change.time);
        if (user.exists() && use.first.isBefore(change.time) && !rebuilt) {
          found.add(
              new BrokenColumn(
                  table.name(),
                  change.path,
                  change.type,
                  change.time,
                  user.name(),
                  use.target.column()));
        }
      }
    }
    return found.stream()
        .sorted(comparing(BrokenColumn::time).reversed().thenComparing(BrokenColumn::toString))
        .toList();
  }

  public List<Denials> denials() throws SQLException {
    return database.list(
        """
        SELECT who, coalesce(lead, dataset), sum(count)::BIGINT AS times, max(last)
        FROM denials LEFT JOIN %s USING (dataset) WHERE day > %d
        GROUP BY 1, 2 QUALIFY sum(sum(count)) OVER (PARTITION BY who) >= %d
        ORDER BY times DESC, 1, 2"""
            .formatted(tables.leads(), Database.day(now) - Profile.DAYS, REPEATED),
        row -> {
          String user = row.optionalText();
          Long dataset = row.optionalNumber();
          String table = dataset == null ? null : tables.of(dataset.intValue()).name();
          return new Denials(user, table, row.number(), row.time());
        });
  }
}
