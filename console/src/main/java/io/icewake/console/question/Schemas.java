package io.icewake.console.question;

import io.icewake.console.index.Database;
import io.icewake.console.output.Json;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that tables have and had. */
public final class Schemas {
  /** A top-level column. */
  public record Column(String name, String type, boolean required, @Nullable String comment) {}

  /** A schema, and the span in which statements saw it. */
  public record Version(Instant firstSeen, Instant lastSeen, List<Column> columns) {}

  /** A column that a search found. */
  public record Match(String table, String column) {}

  private final Database database;
  private final Tables tables;

  public Schemas(Database database, Tables tables) {
    this.database = database;
    this.tables = tables;
  }

  /** The present one first. */
  List<Version> history(Table table) throws SQLException {
    return database.list(
        "SELECT min(first), max(last), json FROM schemas WHERE dataset IN %s GROUP BY json ORDER BY 2 DESC LIMIT 50"
            .formatted(table.idSet()),
        row -> new Version(row.time(), row.time(), columns(row.list())));
  }

  /** The present columns of a graph's tables, by table. */
  public Map<String, List<Column>> of(Graph graph) throws SQLException {
    Map<String, List<Column>> schemas = new HashMap<>();
    database.each(
        "SELECT dataset, arg_max(json, last) FROM schemas WHERE dataset IN %s GROUP BY 1 ORDER BY max(last)"
            .formatted(
                Tables.idSet(graph.nodes().stream().map(n -> tables.exactly(n.table())).toList())),
        row -> schemas.put(tables.of(row.integer()).name(), columns(row.list())));
    return schemas;
  }

  /** Present columns whose name holds the text. */
  public List<Match> search(String text, int limit) throws SQLException {
    Set<Match> matches = new LinkedHashSet<>();
    database.each(
        """
        SELECT dataset, name FROM (
          SELECT dataset, unnest(string_split(names, chr(31))) AS name FROM (
            SELECT dataset, arg_max(names, last) AS names FROM schemas GROUP BY 1)
          WHERE contains(lower(names), lower($1)))
        WHERE contains(lower(name), lower($1)) ORDER BY length(name), dataset LIMIT %d"""
            .formatted(limit * 10),
        row -> {
          Table table = tables.of(row.integer());
          if (table.exists()) {
            matches.add(new Match(table.name(), row.text()));
          }
        },
        text);
    return matches.stream().limit(limit).toList();
  }

  /** The latest name of the column that is or was called so, in any letter case. */
  String column(Table table, String typed, ColumnNames renames) throws SQLException {
    Set<String> known = new LinkedHashSet<>();
    List<String> found = new ArrayList<>();
    database.each(
        """
        SELECT dataset, max(last), name FROM (
          SELECT dataset, last, unnest(string_split(names, chr(31))) AS name
          FROM schemas WHERE dataset IN %1$s
          UNION ALL SELECT source, last, source_column FROM column_edges WHERE source IN %1$s
          UNION ALL SELECT target, last, target_column FROM column_edges WHERE target IN %1$s)
        WHERE name IS NOT NULL GROUP BY ALL ORDER BY 2 DESC"""
            .formatted(table.idSet()),
        row -> {
          int dataset = row.integer();
          Instant last = row.time();
          String name = row.text();
          String latest = renames.latest(dataset, name, last);
          known.add(latest);
          if (name.equalsIgnoreCase(typed)) {
            found.add(latest);
          }
        });
    if (found.isEmpty()) {
      throw UnknownNameException.of("column", typed, known);
    }
    return found.get(0);
  }

  private static List<Column> columns(List<String> encoded) {
    List<Column> columns = new ArrayList<>();
    for (String json : encoded) {
      Map<String, Object> fields = Json.decode(json);
      columns.add(
          new Column(
              String.valueOf(fields.get("name")),
              String.valueOf(fields.get("type")),
              fields.getOrDefault("required", false).equals(true),
              (String) fields.get("comment")));
    }
    return columns;
  }
}
