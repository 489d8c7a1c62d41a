package io.icewake.console.question;

import io.icewake.console.UserError;
import io.icewake.console.index.Database;
import io.icewake.console.index.Row;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The audit log: statements that meet all of some conditions. */
public final class Audit {
  /** Stands in the conditions for the part of the log that one query looks at. */
  private static final String RANGE = "{range}";

  private static final String NEWEST_FIRST = "time DESC, n DESC";
  private static final String COLUMNS =
      "n, time, who, operation, status, reads, writes, sql, error, duration, application, tags, id::VARCHAR";

  /** A statement, with the start of its text and its tables' names at the time. */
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
      String id) {}

  /** Some entries, and where the next page starts if there is one. */
  public record Page(List<Entry> entries, @Nullable String next) {}

  /** An entry and its place in the order of indexing. */
  public record Indexed(long n, Entry entry) {}

  /** Absent and empty parts match everything. A tag with an empty value matches any value. */
  public record Filter(
      @Nullable String user,
      @Nullable String table,
      @Nullable String column,
      Collection<Operation> operations,
      Collection<Status> statuses,
      Map<String, String> tags,
      @Nullable Instant since,
      @Nullable Instant until) {
    public static final Filter ALL =
        new Filter(null, null, null, List.of(), List.of(), Map.of(), null, null);
  }

  private final Database database;
  private final Tables tables;
  private final Filter filter;
  private final List<String> conditions = new ArrayList<>(List.of(RANGE));
  private final List<Object> arguments = new ArrayList<>();

  public Audit(Database database, Tables tables, Filter filter) throws SQLException {
    this.database = database;
    this.tables = tables;
    this.filter = filter;
    if (filter.user != null) {
      require("who = ?", filter.user);
    }
    requireOneOf("operation", filter.operations);
    requireOneOf("status", filter.statuses);
    filter.tags.forEach(
        (key, value) -> requireTag(key + "=" + value, value.isEmpty() ? "" : Row.SEPARATOR));
    requireTime();
    if (filter.table != null || filter.column != null) {
      requireAccess();
    }
  }

  /** The newest entries first, from the start or from an earlier page's {@code next}. */
  public Page page(@Nullable String from, int size) throws SQLException {
    if (from != null && !from.matches("-?\\d{1,18}_\\d{1,18}")) {
      throw new UserError("not the start of a page: " + from);
    }
    String[] start = from == null ? null : from.split("_", 2);
    String older =
        start == null
            ? "true"
            : "time <= %1$s AND (time < %1$s OR n < %2$s)".formatted(start[0], start[1]);
    List<Indexed> found = numbered(database, tables, newest(older, size + 1), NEWEST_FIRST);
    List<Entry> entries = found.stream().limit(size).map(Indexed::entry).toList();
    if (found.size() <= size) {
      return new Page(entries, null);
    }
    Indexed last = found.get(size - 1);
    return new Page(entries, last.entry.time.toEpochMilli() + "_" + last.n);
  }

  /** The entries that were indexed from a number on, in that order. */
  public List<Indexed> from(long n, int size) throws SQLException {
    return numbered(database, tables, numbers("n >= " + n, "n", size), "n");
  }

  /** How many statements the index holds, which is also the next one's number. */
  public static long size(Database database) throws SQLException {
    return database.number("SELECT count(*) FROM statements");
  }

  /** Explains an empty answer that is due to a name which no record has. */
  public void checkNames() throws SQLException {
    if (filter.user != null
        && database.number("SELECT 1 FROM statements WHERE who = ? LIMIT 1", filter.user) == 0) {
      throw UnknownNameException.of(
          "user",
          filter.user,
          database.list("SELECT DISTINCT who FROM statements WHERE who IS NOT NULL", Row::text));
    }
  }

  /** Looks at ever older spans of time, since most pages fill long before the oldest. */
  private List<Long> newest(String range, int limit) throws SQLException {
    long latest = database.number("SELECT max(time) FROM statements");
    long span = latest - database.number("SELECT min(time) FROM statements");
    List<Long> found = new ArrayList<>();
    long until = Long.MAX_VALUE;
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
  private List<Long> numbers(String range, String order, int limit) throws SQLException {
    return database.list(
        "SELECT n FROM statements WHERE %s ORDER BY %s LIMIT %d"
            .formatted(String.join(" AND ", conditions).replace(RANGE, range), order, limit),
        Row::number,
        arguments.toArray());
  }

  static List<Indexed> numbered(
      Database database, Tables tables, Collection<Long> numbers, String order)
      throws SQLException {
    Operation[] operations = Operation.values();
    Status[] statuses = Status.values();
    return database.list(
        "SELECT %s FROM statements WHERE n IN %s ORDER BY %s"
            .formatted(COLUMNS, Database.set(numbers), order),
        row ->
            new Indexed(
                row.number(),
                new Entry(
                    row.time(),
                    row.optionalText(),
                    row.optionalSymbol(operations),
                    row.optionalSymbol(statuses),
                    names(tables, row.list()),
                    names(tables, row.list()),
                    row.optionalText(),
                    row.optionalText(),
                    row.optionalNumber(),
                    row.optionalText(),
                    row.list(),
                    row.text())));
  }

  private static List<String> names(Tables tables, List<String> datasets) {
    return datasets.stream().map(id -> tables.dataset(Integer.parseInt(id)).name()).toList();
  }

  private void require(String condition, Object... values) {
    conditions.add(condition);
    Collections.addAll(arguments, values);
  }

  private void requireOneOf(String column, Collection<? extends Enum<?>> symbols) {
    if (!symbols.isEmpty()) {
      String marks = String.join(",", Collections.nCopies(symbols.size(), "?"));
      require(column + " IN (" + marks + ")", symbols.toArray());
    }
  }

  /** The first test is much the cheaper, and leaves few rows for the exact one. */
  private void requireTag(String start, String end) {
    require(
        "CASE WHEN contains(tags, ?) THEN contains(chr(31) || tags || chr(31), ?) END",
        start,
        Row.SEPARATOR + start + end);
  }

  private void requireTime() {
    if (filter.since != null) {
      require("time >= ?", filter.since);
    }
    if (filter.until != null) {
      require("time < ?", filter.until);
    }
  }

  private void requireAccess() throws SQLException {
    int start = conditions.size();
    require(RANGE);
    requireTime();
    List<String> columns = new ArrayList<>();
    if (filter.column != null) {
      columns.add(filter.column);
    }
    if (filter.table != null) {
      Table found = tables.find(filter.table);
      Table table = found == null ? tables.named(filter.table) : found;
      require("dataset IN " + table.idSet());
      if (filter.column != null && table.existed()) {
        ColumnNames renames = new ColumnNames(database, tables, Tables.LATEST);
        String top = filter.column.split("\\.", 2)[0];
        String latest = new Schemas(database, tables).column(table, top, renames);
        String field = filter.column.substring(top.length());
        columns.add(latest + field);
        renames.earlier(table, latest).forEach(name -> columns.add(name + field));
      }
    }
    if (!columns.isEmpty()) {
      require("regexp_matches(columns, ?, 'i')", columnPattern(columns));
    }
    List<String> inner = conditions.subList(start, conditions.size());
    String subquery = "n IN (SELECT n FROM access WHERE " + String.join(" AND ", inner) + ")";
    inner.clear();
    conditions.add(subquery);
  }

  /** A column stands for its fields too, and a field is also read through its whole column. */
  private static String columnPattern(List<String> columns) {
    List<String> choices = new ArrayList<>();
    for (String column : columns) {
      choices.add(literal(column) + "(\\.|\\x1f|$)");
      for (int dot = column.indexOf('.'); dot > 0; dot = column.indexOf('.', dot + 1)) {
        choices.add(literal(column.substring(0, dot)) + "(\\x1f|$)");
      }
    }
    return "(^|\\x1f)(" + String.join("|", choices) + ")";
  }

  private static String literal(String text) {
    return text.replaceAll("\\p{Punct}", "\\\\$0");
  }
}
