package io.icewake.console.question;

import io.icewake.console.index.Database;
import io.icewake.console.index.Row;
import io.icewake.console.output.Json;
import io.icewake.console.question.Schemas.Version;
import io.icewake.model.ChangeType;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the records say of one table.
 *
 * @param state the fields of the record's {@code TableState}, apart from its refs
 * @param schemas the present one first, as with changes and commits
 */
public record Profile(
    Table.Summary table,
    Collection<String> otherNames,
    @Nullable String uuid,
    @Nullable String location,
    Map<String, Object> state,
    List<Ref> refs,
    List<Version> schemas,
    List<Change> changes,
    List<Commit> commits,
    List<User> writers,
    List<User> readers,
    List<Day> days) {

  /** The days that a profile and the report look back on, today included. */
  public static final int DAYS = 30;

  private static final int MAX_ITEMS = 100;

  /** A branch or a tag. */
  public record Ref(String name, String kind, String snapshotId) {}

  /** A change of metadata. */
  public record Change(
      Instant time,
      @Nullable String user,
      ChangeType change,
      @Nullable String subject,
      @Nullable String before,
      @Nullable String after) {}

  /** A snapshot. */
  public record Commit(
      Instant time,
      String snapshotId,
      @Nullable String ref,
      String operation,
      @Nullable String user,
      long addedRows,
      long removedRows) {}

  /** Someone who reads or writes the table. */
  public record User(@Nullable String user, long statements, Instant last) {}

  /** The statements of one UTC day. */
  public record Day(LocalDate day, long reads, long writes) {}

  public static Profile of(Database database, Tables tables, Table table, Instant now)
      throws SQLException {
    String ids = table.idSet();
    Table.Dataset current = table.current();
    String present =
        Database.set(
            table.ids().stream()
                .filter(id -> tables.identity(id).equals(tables.identity(current.id())))
                .toList());
    String location =
        database.first(
            "SELECT location FROM states WHERE location IS NOT NULL AND dataset IN %s ORDER BY time DESC LIMIT 1"
                .formatted(present),
            Row::text);
    Map<String, Object> state = new HashMap<>();
    database.each(
        "SELECT json FROM states WHERE json IS NOT NULL AND dataset IN %s ORDER BY time DESC LIMIT 1"
            .formatted(present),
        row -> state.putAll(Json.decode(row.text())));
    state.keySet().removeAll(List.of("branches", "tags"));
    return new Profile(
        table.summary(),
        table.otherNames(),
        current.uuid(),
        location,
        new TreeMap<>(state),
        refs(database, present),
        new Schemas(database, tables).history(table),
        changes(database, ids),
        commits(database, ids),
        users(database, ids, true),
        users(database, ids, false),
        days(database, "dataset IN " + ids, now));
  }

  /** DDL and CALL list all refs; each later commit moves its branch. */
  private static List<Ref> refs(Database database, String ids) throws SQLException {
    Map<String, Ref> refs = new TreeMap<>();
    long[] listedAt = {0};
    database.each(
        "SELECT time, json FROM states WHERE has_refs AND dataset IN %s ORDER BY time DESC LIMIT 1"
            .formatted(ids),
        row -> {
          listedAt[0] = row.number();
          Map<String, Object> state = Json.decode(row.text());
          addRefs(refs, state.get("branches"), "branch");
          addRefs(refs, state.get("tags"), "tag");
        });
    database.each(
        """
        SELECT ref, arg_max(snapshot, (time, rowid))::VARCHAR FROM commits
        WHERE dataset IN %s AND time > ? AND ref IS NOT NULL AND snapshot IS NOT NULL GROUP BY 1"""
            .formatted(ids),
        row -> {
          String name = row.text();
          refs.put(name, new Ref(name, "branch", row.text()));
        },
        listedAt[0]);
    return List.copyOf(refs.values());
  }

  private static void addRefs(Map<String, Ref> refs, @Nullable Object listed, String kind) {
    if (listed instanceof Map<?, ?> ids) {
      ids.forEach(
          (name, id) -> refs.put(name.toString(), new Ref(name.toString(), kind, id.toString())));
    }
  }

  private static List<Change> changes(Database database, String ids) throws SQLException {
    return database.list(
        """
        SELECT time, who, type, subject, old_value, new_value FROM changes WHERE dataset IN %s
        ORDER BY time DESC, n DESC, position LIMIT %d"""
            .formatted(ids, MAX_ITEMS),
        row ->
            new Change(
                row.time(),
                row.optionalText(),
                row.symbol(ChangeType.values()),
                row.optionalText(),
                row.optionalText(),
                row.optionalText()));
  }

  private static List<Commit> commits(Database database, String ids) throws SQLException {
    return database.list(
        """
        SELECT time, snapshot::VARCHAR, ref, operation, who, added_rows, removed_rows FROM commits
        WHERE dataset IN %s AND snapshot IS NOT NULL ORDER BY time DESC, n DESC LIMIT 20"""
            .formatted(ids),
        row ->
            new Commit(
                row.time(),
                row.text(),
                row.optionalText(),
                row.text(),
                row.optionalText(),
                row.number(),
                row.number()));
  }

  private static List<User> users(Database database, String ids, boolean writes)
      throws SQLException {
    return database.list(
        """
        SELECT who, sum(count)::BIGINT, max(last) FROM users WHERE dataset IN %s AND writes = ?
        GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT %d"""
            .formatted(ids, MAX_ITEMS),
        row -> new User(row.optionalText(), row.number(), row.time()),
        writes);
  }

  private static List<Day> days(Database database, String condition, Instant now)
      throws SQLException {
    int today = Database.day(now);
    return database.list(
        """
        SELECT range, sum(count) FILTER (NOT writes)::BIGINT, sum(count) FILTER (writes)::BIGINT
        FROM range(%d, %d) LEFT JOIN (FROM table_days WHERE %s) ON day = range
        GROUP BY 1 ORDER BY 1"""
            .formatted(today - DAYS + 1, today + 1, condition),
        row -> new Day(LocalDate.ofEpochDay(row.number()), row.number(), row.number()));
  }
}
