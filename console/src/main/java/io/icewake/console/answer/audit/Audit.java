package io.icewake.console.answer.audit;

import static java.util.Objects.requireNonNull;

import io.icewake.console.UserError;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.log.Database;
import io.icewake.console.log.Warehouse;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The audit log: statements that meet all of some conditions. */
public final class Audit {
  private static final String NEWEST_FIRST = "time DESC, n DESC";

  /**
   * A statement, with its tables' names at the time.
   *
   * @param error Spark's error class, or else the exception's
   * @param engine in lower case; for what only the watcher has seen, the one that the snapshot
   *     claims
   */
  public record Entry(
      Instant time,
      @Nullable String user,
      @Nullable Operation operation,
      @Nullable Status status,
      List<String> reads,
      List<String> writes,
      @Nullable String sql,
      @Nullable String error,
      @Nullable Long durationMillis,
      @Nullable String application,
      List<String> tags,
      String id,
      List<String> snapshotsRead,
      List<String> snapshotsMade,
      @Nullable String engine) {}

  /** Some entries, and where the pages of older and of newer ones start, if there are any. */
  public record Page(List<Entry> entries, @Nullable String next, @Nullable String previous) {}

  /** An entry and its place in the order of indexing. */
  public record Indexed(long n, Entry entry) {}

  /** Someone, and how many of the matching statements they ran. */
  public record User(@Nullable String user, long statements, Instant last) {}

  private record Stored(
      long n,
      Instant time,
      @Nullable String who,
      @Nullable Operation operation,
      @Nullable Status status,
      @Nullable String text,
      @Nullable String error,
      @Nullable Long duration,
      @Nullable String application,
      @Nullable String tags,
      String id,
      @Nullable String engine) {}

  private record Named(
      long n, boolean writes, @Nullable Integer dataset, @Nullable String snapshot) {}

  private final Warehouse warehouse;
  private final Database database;
  private final AuditConditions conditions;

  public Audit(Warehouse warehouse, AuditFilter filter) {
    this.warehouse = warehouse;
    this.database = warehouse.log();
    this.conditions = new AuditConditions(warehouse, filter);
  }

  /**
   * The newest entries first, from the start or from another page's {@code next} or {@code
   * previous}.
   */
  public Page page(@Nullable String from, int size) {
    if (from != null && !from.matches("\\+?-?\\d{1,15}_\\d{1,18}")) {
      throw new UserError("not the start of a page: " + from);
    }
    if (from != null && from.startsWith("+")) {
      List<Long> newer = numbers(beyond(from, ">"), "time, n", size + 1);
      if (newer.size() <= size) {
        return page(null, size);
      }
      return page(numbered(warehouse, newer.subList(0, size), NEWEST_FIRST), true, true);
    }
    List<Long> older = newest(from == null ? "true" : beyond(from, "<"), size + 1);
    if (older.isEmpty() && from == null) {
      conditions.checkNames();
    }
    List<Long> shown = older.subList(0, Math.min(size, older.size()));
    return page(numbered(warehouse, shown, NEWEST_FIRST), older.size() > size, from != null);
  }

  private static Page page(List<Indexed> found, boolean hasOlder, boolean hasNewer) {
    return new Page(
        found.stream().map(Indexed::entry).toList(),
        hasOlder ? place(found.get(found.size() - 1)) : null,
        hasNewer && !found.isEmpty() ? "+" + place(found.get(0)) : null);
  }

  private static String place(Indexed indexed) {
    return indexed.entry.time.toEpochMilli() + "_" + indexed.n;
  }

  private static String beyond(String place, String side) {
    String[] parts = place.split("_", 2);
    return "time %3$s= %1$d AND (time %3$s %1$d OR n %3$s %2$s)"
        .formatted(Long.parseLong(parts[0]), parts[1], side);
  }

  /** Everyone who ran a matching statement, the busiest first. */
  public List<User> users() {
    return database.list(
        User.class,
        "SELECT who AS user, count(*) AS statements, max(time) AS last FROM statements WHERE %s GROUP BY 1 ORDER BY 2 DESC, 1"
            .formatted(conditions.sql("true")),
        conditions.arguments());
  }

  /** The entries that were indexed from a number on, in that order. */
  public List<Indexed> from(long n, int size) {
    return numbered(warehouse, numbers("n >= " + n, "n", size), "n");
  }

  /** Looks at ever older spans of time, since most pages fill long before the oldest. */
  private List<Long> newest(String range, int limit) {
    long latest = database.number("SELECT max(time) FROM statements");
    long span = latest - database.number("SELECT min(time) FROM statements");
    List<Long> found = new ArrayList<>();
    long until = latest + 1;
    for (long since :
        new long[] {latest - span / 64, latest - span / 8, latest - span / 3, latest - span}) {
      if (found.size() < limit) {
        String window = "%s AND time >= %d AND time < %d".formatted(range, since, until);
        found.addAll(numbers(window, NEWEST_FIRST, limit - found.size()));
      }
      until = since;
    }
    return found;
  }

  /** The numbers come first, so that the wide columns are read for those rows alone. */
  private List<Long> numbers(String range, String order, int limit) {
    return database.list(
        Long.class,
        "SELECT n FROM statements WHERE %s ORDER BY %s LIMIT %d"
            .formatted(conditions.sql(range), order, limit),
        conditions.arguments());
  }

  public static List<Indexed> numbered(
      Warehouse warehouse, Collection<Long> numbers, String order) {
    String wanted =
        numbers.isEmpty()
            ? "false"
            : "n BETWEEN %d AND %d AND n IN %s"
                .formatted(
                    Collections.min(numbers), Collections.max(numbers), Database.set(numbers));
    Map<Long, Entry> entries = new LinkedHashMap<>();
    warehouse
        .log()
        .each(
            Stored.class,
            """
        SELECT n, time, who, operation, status, coalesce(s.sql, l.sql) AS text, error, duration, application, tags, s.id,
               %s AS engine
        FROM (FROM statements WHERE %s) s LEFT JOIN long_sql l ON l.id = longSql ORDER BY %s"""
                .formatted(AuditConditions.ENGINE, wanted, order),
            row -> entries.put(row.n, entry(row)));
    warehouse
        .log()
        .each(
            Named.class,
            """
        SELECT n, writes, dataset, snapshot, position AS place FROM uses WHERE %1$s AND NOT (writes AND columnSet IS NULL)
        UNION ALL
        SELECT n, true, NULL, snapshot, rowid FROM commits WHERE %1$s AND snapshot IS NOT NULL
        ORDER BY place"""
                .formatted(wanted),
            row -> {
              Entry entry = requireNonNull(entries.get(row.n));
              List<String> names = row.writes ? entry.writes : entry.reads;
              String name = row.dataset == null ? null : warehouse.catalog().name(row.dataset);
              if (name != null && (names.isEmpty() || !names.get(names.size() - 1).equals(name))) {
                names.add(name);
              }
              if (row.snapshot != null) {
                (row.writes ? entry.snapshotsMade : entry.snapshotsRead).add(row.snapshot);
              }
            });
    List<Indexed> found = new ArrayList<>();
    entries.forEach((n, entry) -> found.add(new Indexed(n, entry)));
    return found;
  }

  private static Entry entry(Stored row) {
    return new Entry(
        row.time,
        row.who,
        row.operation,
        row.status,
        new ArrayList<>(),
        new ArrayList<>(),
        row.text,
        row.error,
        row.duration,
        row.application,
        TableCommit.unpacked(row.tags),
        row.id,
        new ArrayList<>(),
        new ArrayList<>(),
        row.engine);
  }
}
