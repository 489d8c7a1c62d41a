package io.icewake.console.answer.audit;

import static io.icewake.console.catalog.Span.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icewake.console.catalog.Field;
import io.icewake.console.catalog.Labels;
import io.icewake.console.catalog.SchemaHistory;
import io.icewake.console.catalog.Span;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.Table;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.catalog.format.Runs;
import io.icewake.console.catalog.format.TableName;
import io.icewake.console.graph.LabelledValues;
import io.icewake.console.graph.Step;
import io.icewake.console.log.Database;
import io.icewake.console.log.Warehouse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Finds the log's uses of some columns, under whichever names the statements knew them by. */
public final class ColumnUses {
  private final Map<StoredTable, List<SchemaHistory.Spelling>> spellings = new HashMap<>();
  private final Map<Key, Span> found = new LinkedHashMap<>();
  private final Set<Table> shields = new HashSet<>();

  /** The held spans of one spelling are merged, unless they lie apart. */
  private record Key(int dataset, long schema, String name, Span named, long heldUntil) {}

  private ColumnUses() {}

  public static ColumnUses of(Table table, Field field) {
    ColumnUses uses = new ColumnUses();
    uses.add(table, field);
    return uses;
  }

  /** The uses of each column while it held the values. Old snapshots hold them after that too. */
  public static ColumnUses of(LabelledValues values) {
    ColumnUses uses = new ColumnUses();
    uses.shields.addAll(values.shields());
    for (Labels.Labelled column : values.declared()) {
      if (column.only() == null) {
        uses.add(column.table(), column.field());
      } else {
        uses.add(column.only(), column.field(), Span.ALWAYS);
      }
    }
    for (Step step : values.steps()) {
      Field field = step.field();
      if (field != null) {
        Runs runs = step.flow().runs();
        uses.add(
            step.stored(), field, runs.validFrom() == 0 ? new Span(runs.first(), 0) : step.span());
      }
    }
    return uses;
  }

  private void add(Table table, Field field) {
    add(table.present(), field, Span.ALWAYS);
    for (StoredTable stored : table.stored()) {
      add(stored, Span.ALWAYS, used -> table.successor(stored, used).matches(field));
    }
  }

  private void add(StoredTable holder, Field field, Span held) {
    for (StoredTable reader : holder.sharingFiles()) {
      Span readable = reader != holder && holder.hasUuid() ? new Span(held.since(), NEVER) : held;
      add(reader, readable, used -> holder.isReadAs(field, reader, used));
    }
  }

  private void add(StoredTable stored, Span held, Predicate<Field> wanted) {
    for (SchemaHistory.Spelling one :
        spellings.computeIfAbsent(stored, table -> table.schemas().spellings())) {
      if (wanted.test(one.field())) {
        for (TableName name : stored.names()) {
          found.merge(
              new Key(name.number(), one.schema(), one.name(), one.span(), held.until()),
              held,
              Span::with);
        }
      }
    }
  }

  /**
   * The matching rows of {@code uses}, and whether the statement {@code returned} such a column, or
   * null if that is not known. Behind a view that stops a label, only the view's own columns count.
   */
  public String relation() {
    List<Key> keys = List.copyOf(found.keySet());
    return """
        (WITH sets AS MATERIALIZED (
           SELECT id, since, CASE WHEN timeTravel THEN namedUntil ELSE least(namedUntil, heldUntil) END AS until, bool_or(returned) AS returned
           FROM used_columns JOIN (SELECT %s AS dataset, %s AS schema, %s AS name, %s AS since, %s AS namedUntil, %s AS heldUntil) USING (dataset, schema, name)
           WHERE via IS NULL OR via NOT IN %s GROUP BY ALL)
         SELECT *, CASE WHEN columnSet NOT IN (SELECT id FROM sets WHERE returned IS NULL)
                        THEN columnSet IN (SELECT id FROM sets WHERE returned) END AS returned
         FROM (FROM uses WHERE dataset IN %s) SEMI JOIN sets ON id = columnSet AND time >= since AND time < until)"""
        .formatted(
            column(keys, Key::dataset),
            column(keys, Key::schema),
            Database.TEXTS,
            column(
                keys, key -> Math.max(key.named.since(), requireNonNull(found.get(key)).since())),
            column(keys, key -> key.named.until()),
            column(keys, Key::heldUntil),
            Warehouse.numbers(shields),
            Database.set(keys.stream().map(Key::dataset).collect(toSet())));
  }

  /** The one that the relation takes. */
  public String argument() {
    return TableCommit.packed(found.keySet().stream().map(Key::name).toList());
  }

  private static String column(List<Key> keys, ToLongFunction<Key> value) {
    return Database.column(keys.stream().map(value::applyAsLong).toList());
  }
}
