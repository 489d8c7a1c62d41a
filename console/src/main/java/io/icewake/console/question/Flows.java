package io.icewake.console.question;

import io.icewake.console.index.Database;
import io.icewake.console.question.Graph.Edge;
import io.icewake.model.Operation;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the stored edges between datasets as flows between tables, or between their columns. */
final class Flows {
  /** A table, or one of its columns. */
  record Point(Table table, @Nullable String column) {}

  static final class Flow {
    final Point source;
    final Point target;
    final SortedSet<String> how = new TreeSet<>();
    Instant first = Instant.MAX;
    Instant last = Instant.MIN;
    boolean certain;

    private Flow(Point source, Point target) {
      this.source = source;
      this.target = target;
    }

    private void add(String how, Instant first, Instant last, boolean certain) {
      this.how.add(how);
      this.first = first.isBefore(this.first) ? first : this.first;
      this.last = last.isAfter(this.last) ? last : this.last;
      this.certain |= certain;
    }
  }

  private record Ends(Point source, Point target) {}

  private final Database database;
  private final Tables tables;
  private final Instant asOf;
  private @Nullable ColumnNames names;

  Flows(Database database, Tables tables, Instant asOf) {
    this.database = database;
    this.tables = tables;
    this.asOf = asOf;
  }

  /** The flows between different tables whose stored edges meet a condition. */
  Collection<Flow> ofTables(String condition) throws SQLException {
    Map<Ends, Flow> flows = new HashMap<>();
    Operation[] operations = Operation.values();
    database.each(
        """
        SELECT source, target, operation, min(first), max(last), bool_or(certain) FROM edges
        WHERE first <= ? AND %s GROUP BY ALL"""
            .formatted(condition),
        row -> {
          Point source = new Point(tables.of(row.integer()), null);
          Point target = new Point(tables.of(row.integer()), null);
          if (!source.equals(target)) {
            Operation how =
                Objects.requireNonNullElse(row.optionalSymbol(operations), Operation.OTHER);
            flow(flows, source, target).add(how.name(), row.time(), row.time(), row.flag());
          }
        },
        asOf);
    return flows.values();
  }

  /** The same between columns. A flow into no column is one that chooses or arranges rows. */
  Collection<Flow> ofColumns(String condition) throws SQLException {
    ColumnNames renames = names();
    Map<Ends, Flow> flows = new HashMap<>();
    database.each(
        """
        SELECT min(first), max(last), source, source_column, target, target_column, how
        FROM column_edges WHERE first <= ? AND %s
        GROUP BY source, source_column, source_field, target, target_column, target_field, how"""
            .formatted(condition),
        row -> {
          Instant first = row.time();
          Instant last = row.time();
          Point source = point(renames, row.integer(), row.text(), first);
          Point target = point(renames, row.integer(), row.optionalText(), first);
          if (!source.equals(target) && !target.equals(new Point(source.table, null))) {
            flow(flows, source, target).add(row.text(), first, last, true);
          }
        },
        asOf);
    return flows.values();
  }

  ColumnNames names() throws SQLException {
    if (names == null) {
      names = new ColumnNames(database, tables, asOf);
    }
    return names;
  }

  Edge edge(Flow flow) {
    return new Edge(
        flow.source.table.name(),
        flow.source.column,
        flow.target.table.name(),
        flow.target.column,
        flow.how,
        flow.first,
        flow.last.isAfter(asOf) ? null : flow.last,
        flow.certain);
  }

  private Point point(ColumnNames renames, int dataset, @Nullable String column, Instant time) {
    return new Point(
        tables.of(dataset), column == null ? null : renames.latest(dataset, column, time));
  }

  private static Flow flow(Map<Ends, Flow> flows, Point source, Point target) {
    return flows.computeIfAbsent(new Ends(source, target), unused -> new Flow(source, target));
  }
}
