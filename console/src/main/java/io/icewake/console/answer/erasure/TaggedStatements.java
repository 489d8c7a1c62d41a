package io.icewake.console.answer.erasure;

import static java.util.stream.Collectors.joining;

import io.icewake.console.UserError;
import io.icewake.console.catalog.Field;
import io.icewake.console.catalog.Flow;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.log.Warehouse;
import io.icewake.model.DatasetType;
import io.icewake.model.Operation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The statements with a tag that delete or overwrite values, or were meant to. */
final class TaggedStatements {
  private static final Set<Operation> ERASING =
      EnumSet.of(
          Operation.DELETE,
          Operation.UPDATE,
          Operation.MERGE,
          Operation.TRUNCATE,
          Operation.INSERT_OVERWRITE,
          Operation.REPLACE_TABLE,
          Operation.REPLACE_TABLE_AS_SELECT,
          Operation.DROP_TABLE);

  /**
   * One statement and one of its targets.
   *
   * @param statement the id of its lineage, if it brought any rows
   * @param deletes whether it can remove whole rows, whatever it writes
   * @param needsMatch whether it leaves the rows that its source lacks, as most MERGEs do
   */
  record Attempt(
      long n,
      UUID id,
      long time,
      int dataset,
      boolean failed,
      Operation operation,
      @Nullable Long statement,
      boolean deletes,
      boolean needsMatch,
      boolean onlyAdds) {
    boolean dropsColumn() {
      return operation == Operation.ALTER_TABLE;
    }

    boolean ran(Flow flow) {
      return statement != null && statement == flow.statement().id();
    }

    /** The columns to which an UPDATE or MERGE gives other values than they had. */
    List<Field> assignedIn(StoredTable table) {
      Flow write = table.writers().stream().filter(this::ran).findFirst().orElse(null);
      return write == null || deletes
          ? List.of()
          : table.table().columns().stream()
              .map(column -> table.table().field(column.name()))
              .filter(write::assigns)
              .toList();
    }
  }

  final List<Attempt> all;

  /** In the order of time. */
  final Map<StoredTable, List<Attempt>> byTable = new LinkedHashMap<>();

  TaggedStatements(Warehouse warehouse, String tag) {
    String operations = ERASING.stream().map(one -> "'" + one + "'").collect(joining(", "));
    all =
        warehouse
            .log()
            .list(
                Attempt.class,
                """
                WITH tagged AS MATERIALIZED (FROM statements WHERE contains(tags, ?))
                SELECT n, s.id, s.time, dataset, failure IS NOT NULL AS failed, operation, made.statement,
                       operation NOT IN ('UPDATE', 'MERGE', 'INSERT_OVERWRITE') OR coalesce(empties, false)
                         OR (operation = 'MERGE' AND regexp_matches(coalesce(l.sql, s.sql, ''), '(?i)THEN\\s+DELETE')) AS deletes,
                       operation = 'MERGE' AND NOT regexp_matches(coalesce(l.sql, s.sql, ''), '(?is)BY\\s+SOURCE.*THEN\\s+DELETE') AS needsMatch,
                       operation = 'MERGE' AND coalesce(appends, false) AS onlyAdds
                FROM tagged s JOIN uses USING (n) LEFT JOIN long_sql l ON l.id = longSql
                LEFT JOIN (SELECT n, dataset, max(statement) AS statement, bool_or(empties) AS empties, bool_and(kind = 'append') AS appends
                           FROM commits SEMI JOIN tagged USING (n) GROUP BY ALL) made USING (n, dataset)
                WHERE writes AND (operation IN (%s) OR (operation = 'ALTER_TABLE'
                  AND n IN (SELECT n FROM changes WHERE type = 'COLUMN_DROPPED')))
                ORDER BY s.time, n"""
                    .formatted(operations),
                TableCommit.packed(List.of(tag)));
    for (Attempt attempt : all) {
      StoredTable named = warehouse.catalog().stored(attempt.dataset);
      // A statement that was refused, or whose driver died, may know its target by name alone.
      StoredTable target = named.hasUuid() ? named : named.table().present();
      if (target.table().existed() && target.type() != DatasetType.VIEW) {
        byTable.computeIfAbsent(target, unused -> new ArrayList<>()).add(attempt);
      }
    }
    if (byTable.isEmpty()) {
      throw new UserError(
          "no recorded statement with the tag %s deletes or overwrites anything. icewake audit --tag lists those that have it."
              .formatted(tag));
    }
  }

  /** When the first began. */
  long start() {
    return all.get(0).time;
  }
}
