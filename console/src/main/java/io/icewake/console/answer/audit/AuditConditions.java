package io.icewake.console.answer.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icewake.console.catalog.Field;
import io.icewake.console.catalog.Flow;
import io.icewake.console.catalog.Labels;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.Table;
import io.icewake.console.catalog.TableFinder;
import io.icewake.console.catalog.UnknownNameException;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.graph.LabelledValues;
import io.icewake.console.log.Database;
import io.icewake.console.log.Warehouse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A filter as SQL over the table {@code statements}. A name that no record has is an error. */
public final class AuditConditions {
  /** Stands in the conditions for the part of the log that one query looks at. */
  private static final String RANGE = "{range}";

  /** Only a snapshot can leave its engine open. */
  static final String ENGINE = "coalesce(engine, CASE WHEN NOT observed THEN 'spark' END)";

  private static final String ENGINE_NAME = "coalesce(" + ENGINE + ", 'unknown')";
  private static final String HAS_TAG = "contains(tags, ?)";

  private final Warehouse warehouse;
  private final Database database;
  private final AuditFilter filter;
  private final String period;
  private final List<String> conditions = new ArrayList<>(List.of(RANGE));
  private final List<Object> arguments = new ArrayList<>();

  public AuditConditions(Warehouse warehouse, AuditFilter filter) {
    this.warehouse = warehouse;
    this.database = warehouse.log();
    this.filter = filter;
    this.period =
        (filter.since() == null ? "" : "time >= " + filter.since().toEpochMilli() + " AND ")
            + (filter.until() == null ? "" : "time < " + filter.until().toEpochMilli() + " AND ");
    if (filter.user() != null) {
      require("who = ?", filter.user());
    }
    if (filter.engine() != null) {
      require(ENGINE_NAME + " = ?", lower(filter.engine().strip()));
    }
    requireOneOf("operation", filter.operations());
    requireOneOf("status", filter.statuses());
    if (filter.hideSettings() && filter.operations().isEmpty()) {
      require("coalesce(operation, '') NOT IN ('SET', 'USE')");
    }
    filter.tags().forEach((key, value) -> require(HAS_TAG, packedTag(key, value)));
    if (filter.source() != null) {
      requireEdge(filter.source(), requireNonNull(filter.table()));
    } else if (filter.table() != null || filter.column() != null || filter.access() != null) {
      requireAccess();
    }
    if (filter.label() != null) {
      requireLabel(filter.label());
    }
  }

  /** The range may name the columns {@code time} and {@code n}. */
  public String sql(String range) {
    return String.join(" AND ", conditions).replace(RANGE, period + range);
  }

  public Object[] arguments() {
    return arguments.toArray();
  }

  /** Explains an empty answer that is due to a user, engine or tag which no record has. */
  void checkNames() {
    if (filter.user() != null && !any("who = ?", filter.user())) {
      throw UnknownNameException.of(
          "user",
          filter.user(),
          database.list(String.class, "SELECT DISTINCT who FROM statements WHERE who IS NOT NULL"));
    }
    if (filter.engine() != null && !any(ENGINE_NAME + " = ?", lower(filter.engine().strip()))) {
      throw UnknownNameException.of(
          "engine",
          filter.engine(),
          database.list(String.class, "SELECT DISTINCT " + ENGINE_NAME + " FROM statements"));
    }
    for (Map.Entry<String, String> tag : filter.tags().entrySet()) {
      String typed = tag.getKey() + "=" + tag.getValue();
      if (!any(HAS_TAG, packedTag(tag.getKey(), tag.getValue()))) {
        boolean keyOnly = tag.getValue().isEmpty();
        throw UnknownNameException.of(
            "tag",
            keyOnly ? tag.getKey() : typed,
            database
                .list(String.class, "SELECT DISTINCT tags FROM statements WHERE tags IS NOT NULL")
                .stream()
                .flatMap(tags -> TableCommit.unpacked(tags).stream())
                .map(one -> keyOnly ? one.split("=", 2)[0] : one)
                .collect(toSet()));
      }
    }
  }

  private boolean any(String condition, String argument) {
    return database.number("SELECT 1 FROM statements WHERE " + condition + " LIMIT 1", argument)
        > 0;
  }

  private static String packedTag(String key, String value) {
    String whole = TableCommit.packed(List.of(key + "=" + value));
    return value.isEmpty() ? whole.substring(0, whole.length() - 1) : whole;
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

  /** The statements behind an edge of the lineage, and the micro-batches that repeat them. */
  private void requireEdge(String typedSource, String typedTarget) {
    Table source = warehouse.table(typedSource);
    Table target = warehouse.table(typedTarget);
    Field from = filter.sourceColumn() == null ? null : source.field(filter.sourceColumn());
    Field to = filter.column() == null ? null : target.field(filter.column());
    Set<Long> statements = new HashSet<>();
    for (StoredTable stored : target.stored()) {
      for (Flow flow :
          stored.inflows(from == null && to == null ? Flow.Grain.TABLES : Flow.Grain.COLUMNS)) {
        if (flow.sourceTable() == source
            && isOrAny(source, flow.source(), flow.from(), from)
            && isOrAny(target, stored, flow.to(), to)) {
          statements.add(flow.statement().id());
        }
      }
    }
    require(
        """
        n IN (SELECT n FROM commits WHERE statement IN %1$s OR lineageRecord IN (
          SELECT record::VARCHAR FROM commits WHERE streams AND statement IN %1$s))"""
            .formatted(Database.set(statements)));
  }

  /** An edge names a dropped column as it does the one that took its name, so both count. */
  private static boolean isOrAny(
      Table table, StoredTable stored, @Nullable Field field, @Nullable Field wanted) {
    return wanted == null
        || (field != null
            && Field.overlap(table.successor(stored, field).fullName(), wanted.fullName()));
  }

  private void requireLabel(String label) {
    requireUses(
        ColumnUses.of(new LabelledValues(new Labels(warehouse.catalog(), filter.labels()), label)));
  }

  private void requireUses(ColumnUses uses) {
    require(
        "n IN (SELECT n FROM %s WHERE %s AND %s)"
            .formatted(uses.relation(), RANGE, isOfWantedKind()),
        uses.argument());
  }

  private String isOfWantedKind() {
    return filter.access() == null
        ? "true"
        : filter.access() == AuditFilter.Use.WRITE ? "writes" : "reads";
  }

  private void requireAccess() {
    TableFinder finder = new TableFinder(warehouse.catalog());
    Table table = filter.table() == null ? null : finder.find(filter.table());
    table = table == null && filter.table() != null ? finder.named(filter.table()) : table;
    if (filter.column() != null) {
      requireColumn(finder, table, filter.column());
    } else {
      requireUses(table == null ? "true" : "dataset IN " + Warehouse.numbers(List.of(table)));
    }
  }

  private void requireUses(String condition) {
    require(
        "n IN (SELECT n FROM uses WHERE %s AND %s AND %s)"
            .formatted(RANGE, isOfWantedKind(), condition));
  }

  /** The text is a column with any fields, and before them may stand the name of its table. */
  private void requireColumn(TableFinder finder, @Nullable Table given, String typed) {
    UnknownNameException unknown = null;
    try {
      TableFinder.Qualified found = finder.qualified(given, typed);
      if (found != null) {
        requireUses(ColumnUses.of(found.table(), found.field()));
        return;
      }
    } catch (UnknownNameException e) {
      unknown = e;
    }
    try {
      if (given == null) {
        requireAnywhere(typed);
      } else {
        requireUses(ColumnUses.of(given, given.field(typed)));
      }
    } catch (UnknownNameException e) {
      throw unknown == null ? e : unknown;
    }
  }

  /** A column stands for its fields too, and a field is also read through its whole column. */
  private void requireAnywhere(String typed) {
    String wanted = lower(typed.replace("`", ""));
    List<String> used = database.list(String.class, "SELECT DISTINCT name FROM used_columns");
    if (used.stream().noneMatch(name -> Field.within(lower(name), wanted))) {
      Set<String> known = new HashSet<>(used);
      for (StoredTable stored : warehouse.catalog().stored()) {
        stored.schemas().versions().forEach(version -> known.addAll(version.names()));
      }
      if (known.stream().noneMatch(name -> Field.within(lower(name), wanted))) {
        throw UnknownNameException.of("column", typed, known);
      }
    }
    requireUses(
        "columnSet IN (SELECT id FROM used_columns WHERE name IN (SELECT " + Database.TEXTS + "))");
    arguments.add(
        TableCommit.packed(
            used.stream().filter(name -> Field.overlap(lower(name), wanted)).toList()));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
