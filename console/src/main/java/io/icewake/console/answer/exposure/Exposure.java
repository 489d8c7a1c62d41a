package io.icewake.console.answer.exposure;

import static java.util.Comparator.comparing;

import io.icewake.console.answer.audit.ColumnUses;
import io.icewake.console.catalog.Catalog;
import io.icewake.console.catalog.Labels;
import io.icewake.console.catalog.LabelsFile;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.fold.Execution;
import io.icewake.console.catalog.format.KeptSnapshot;
import io.icewake.console.catalog.format.SeenSnapshot;
import io.icewake.console.graph.LabelledValues;
import io.icewake.console.log.Warehouse;
import io.icewake.model.DatasetType;
import io.icewake.model.Status;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Where a label's values are, who has seen them, and where the records cannot tell.
 *
 * @param columns those of tables and views that hold them now
 * @param inOldSnapshots those that were overwritten or dropped, in Iceberg tables that still exist,
 *     until a record shows that their snapshots have expired
 * @param inDroppedTables those of tables that were dropped, and whose files may still be there
 * @param exports all that were ever written to files, databases and topics
 * @param stopped the columns that declare {@code none}, and would else have the label
 * @param unsure where the values may be or have gone without the records showing it
 */
public record Exposure(
    String label,
    List<Holder> columns,
    List<Holder> inOldSnapshots,
    List<Holder> inDroppedTables,
    List<Export> exports,
    List<Reader> readers,
    List<Stopped> stopped,
    List<Unsure> unsure) {
  /** A label, and how many columns it is declared for. */
  public record Summary(String label, long columns) {}

  /**
   * A column that has the values.
   *
   * @param path the columns that they came through, from the declared one on; empty for that one
   *     itself
   * @param branch the side branch that has them, if main does not
   */
  public record Holder(
      String table, String column, DatasetType type, List<String> path, @Nullable String branch) {}

  /**
   * A place outside the catalogs. It is {@code overwritten} if a later write has replaced all of
   * it.
   */
  public record Export(
      String name,
      DatasetType type,
      SortedSet<String> columns,
      Instant last,
      @Nullable String task,
      boolean overwritten,
      List<String> path) {}

  /**
   * Someone whose statements used such columns of a table, also in one that failed after it began.
   *
   * @param returned how many of the statements had the values in their result; absent if some are
   *     Trino's queries, which do not tell
   * @param rows how many rows they scanned; absent if no record tells
   * @param statuses how those statements ended
   */
  public record Reader(
      @Nullable String user,
      long statements,
      @Nullable Long returned,
      @Nullable Long rows,
      Instant first,
      Instant last,
      List<String> tables,
      List<Status> statuses) {}

  /** A column at which the label ends. */
  public record Stopped(String table, String column, String source) {}

  /**
   * A place where the values may be or have gone, with the record that says why, if there is one.
   */
  public record Unsure(String table, String reason, @Nullable String recordId) {}

  public static List<Summary> labels(Catalog catalog, LabelsFile file) {
    Labels labels = new Labels(catalog, file);
    return labels.names().stream()
        .map(
            label ->
                new Summary(
                    label,
                    labels.columnsOf(label).stream().filter(one -> one.only() == null).count()))
        .filter(summary -> summary.columns > 0)
        .toList();
  }

  public static Exposure of(Warehouse warehouse, LabelsFile file, String label) {
    Labels labels = new Labels(warehouse.catalog(), file);
    LabelledValues values = new LabelledValues(labels, label);
    Holders holders =
        new Holders(
            values,
            table -> warehouse.remember(Long.class, table, () -> keptSince(warehouse, table)));
    List<Stopped> stopped =
        values.stops().stream()
            .filter(stop -> stop.at().table().exists())
            .map(
                stop ->
                    new Stopped(
                        stop.at().table().name(),
                        String.valueOf(stop.at().column()),
                        stop.source().toString()))
            .sorted(comparing(Stopped::toString))
            .toList();
    return new Exposure(
        values.label(),
        holders.now(),
        holders.inOldSnapshots(),
        holders.inDroppedTables(),
        holders.exports(),
        readers(warehouse, values),
        stopped,
        new LabelDoubts(warehouse, labels, values).find());
  }

  /** Gives 0 unless a record has told which snapshots are left. */
  private static long keptSince(Warehouse warehouse, StoredTable table) {
    SeenSnapshot oldest = table.columns().oldest();
    Long id = oldest == null ? null : Execution.snapshot(oldest.id());
    if (id == null || !table.otherRegistrations().isEmpty()) {
      return 0;
    }
    // The commit may have been pruned.
    return table.checkpointed().snapshots().stream()
        .filter(kept -> kept.id().equals(id.toString()))
        .mapToLong(KeptSnapshot::time)
        .min()
        .orElseGet(
            () -> warehouse.log().number("SELECT min(time) FROM commits WHERE snapshot = ?", id));
  }

  private static List<Reader> readers(Warehouse warehouse, LabelledValues values) {
    record Summed(
        @Nullable String who,
        long statements,
        @Nullable Long returned,
        @Nullable Long rows,
        Instant first,
        Instant last,
        String datasets,
        @Nullable String failures,
        boolean succeeded) {}
    ColumnUses uses = ColumnUses.of(values);
    Catalog catalog = warehouse.catalog();
    return warehouse
        .log()
        .list(
            Summed.class,
            """
            SELECT who, count(DISTINCT n) AS statements, total(scannedRows) AS rows,
                   CASE WHEN count(returned) = count(*) THEN count(DISTINCT n) FILTER (returned) END AS returned,
                   min(time) AS first, max(time) AS last, string_agg(DISTINCT dataset) AS datasets,
                   string_agg(DISTINCT failure) AS failures, bool_or(failure IS NULL) AS succeeded
            FROM %s WHERE saw GROUP BY 1 ORDER BY statements DESC, 1"""
                .formatted(uses.relation()),
            uses.argument())
        .stream()
        .map(
            row ->
                new Reader(
                    row.who,
                    row.statements,
                    row.returned,
                    row.rows,
                    row.first,
                    row.last,
                    Arrays.stream(row.datasets.split(","))
                        .map(number -> catalog.table(Integer.parseInt(number)).name())
                        .sorted()
                        .distinct()
                        .toList(),
                    Arrays.stream(Status.values())
                        .filter(
                            status ->
                                status == Status.SUCCEEDED
                                    ? row.succeeded
                                    : String.valueOf(row.failures).contains(status.name()))
                        .toList()))
        .toList();
  }
}
