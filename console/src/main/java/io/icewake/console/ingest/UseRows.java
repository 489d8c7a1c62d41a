package io.icewake.console.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.Field;
import io.icewake.console.catalog.fold.CatalogFold;
import io.icewake.console.catalog.fold.Digest;
import io.icewake.console.catalog.fold.Execution;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.log.Log;
import io.icewake.model.Dataset;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Influence;
import io.icewake.model.Operation;
import io.icewake.model.OutputColumn;
import io.icewake.model.Partitions;
import io.icewake.model.Read;
import io.icewake.model.Role;
import io.icewake.model.Source;
import io.icewake.model.Status;
import io.icewake.model.Write;
import io.icewake.model.rows.AccessRow.Access;
import io.icewake.model.rows.Effects;
import io.icewake.model.rows.MetadataColumns;
import io.icewake.model.rows.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the log's rows for the datasets that one statement names. */
final class UseRows {
  final List<Log.Use> uses = new ArrayList<>();

  private final long n;
  private final Execution execution;
  private final IcewakeRecord record;
  private final CatalogFold catalog;
  private final Map<Long, List<Log.UsedColumn>> columnSets;

  /** Adds to {@code columnSets} those that it lacks. */
  UseRows(
      long n,
      Execution execution,
      CatalogFold catalog,
      Map<Long, List<Log.UsedColumn>> columnSets) {
    this.n = n;
    this.execution = execution;
    this.record = execution.record();
    this.catalog = catalog;
    this.columnSets = columnSets;
    int position = 0;
    for (Read read : execution.rows().reads()) {
      add(position++, read);
    }
    for (Write write : record.writes()) {
      int dataset = catalog.number(write);
      List<String> names = write.columns().stream().map(OutputColumn::name).toList();
      long columns = columnSet(dataset, write, names, List.of(), List.of(), false, null);
      addWrite(
          position++,
          dataset,
          execution.rows().tookEffect(write) && !execution.effects().drops(),
          columns);
      String oldName = execution.effects().nameBefore(write);
      if (oldName != null) {
        addWrite(position, catalog.numberBefore(write, oldName), false, null);
      }
    }
  }

  private void addWrite(int position, int dataset, boolean counts, @Nullable Long columns) {
    uses.add(
        new Log.Use(
            n,
            execution.start(),
            position,
            dataset,
            record.user(),
            true,
            false,
            counts,
            false,
            failure(),
            columns,
            false,
            false,
            false,
            null,
            null,
            null,
            null));
  }

  private @Nullable Status failure() {
    return record.status() == Status.SUCCEEDED
        ? null
        : requireNonNullElse(record.status(), Status.UNKNOWN);
  }

  private void add(int position, Read read) {
    int dataset = catalog.number(read);
    Access access = execution.access(read);
    boolean reads = access != Access.INSPECT;
    long columns =
        columnSet(
            dataset,
            read,
            withMetadata(read, read.columns()),
            tellsResult() ? withMetadata(read, returned(read)) : null,
            filtered(read),
            !Effects.readsMain(read),
            via(read));
    Partitions partitions = read.partitions();
    List<String> snapshots = read.snapshotIds();
    for (int i = 0; i < Math.max(1, snapshots.size()); i++) {
      uses.add(
          new Log.Use(
              n,
              execution.start(),
              position,
              dataset,
              record.user(),
              false,
              reads,
              i == 0 && access == Access.READ && execution.ran(),
              i == 0 && execution.mayHaveSeen(read),
              failure(),
              i == 0 ? columns : null,
              reads && (!read.notScanned() || !read.metadataTables().isEmpty()),
              access == Access.READ || !read.onlyAsTarget(),
              read.metadataTables().stream()
                  .anyMatch(table -> table.equals("changes") || table.startsWith("all_")),
              snapshots.isEmpty() ? null : Execution.snapshot(snapshots.get(i)),
              Execution.snapshot(read.fromSnapshotId()),
              partitions == null || partitions.truncated()
                  ? null
                  : TableCommit.packed(partitions.values()),
              read.files() == null && Long.valueOf(0).equals(read.rows()) ? null : read.rows()));
    }
  }

  private static List<String> withMetadata(Read read, List<String> columns) {
    List<String> shown = MetadataColumns.used(read, columns);
    return shown.isEmpty()
        ? columns
        : Stream.concat(columns.stream(), shown.stream()).distinct().toList();
  }

  /** Trino's events do not say which columns a query returns. */
  private boolean tellsResult() {
    return record.engine() == null || record.operation() != Operation.QUERY;
  }

  private List<String> returned(Read read) {
    List<String> names = new ArrayList<>();
    for (OutputColumn column :
        record.operation() == Operation.QUERY ? record.resultColumns() : List.<OutputColumn>of()) {
      for (Source source : Rows.sources(column)) {
        if (!source.counted() && source.dataset().equals(read.name())) {
          names.add(Field.join(source.column(), requireNonNullElse(source.path(), "")));
        }
      }
    }
    return names;
  }

  private List<String> filtered(Read read) {
    List<String> names = new ArrayList<>();
    for (Influence one :
        record.operation() == Operation.CREATE_VIEW ? List.<Influence>of() : record.influences()) {
      if (one.roles().contains(Role.FILTER) && one.dataset().equals(read.name())) {
        names.add(Field.join(one.column(), requireNonNullElse(one.path(), "")));
      }
    }
    return names;
  }

  /**
   * The one persistent view, other than itself, that all the statement's ways to a source begin
   * with.
   */
  private @Nullable Integer via(Read source) {
    if (record.views().isEmpty()) {
      return null;
    }
    Map<String, Read> byName = new HashMap<>();
    execution.rows().reads().forEach(read -> byName.put(read.name(), read));
    Set<String> outermost = new HashSet<>();
    for (Read base : record.reads()) {
      if (base.name().equals(source.name()) || base.views().contains(source.name())) {
        String first =
            base.views().stream().filter(byName::containsKey).findFirst().orElse(source.name());
        outermost.add(base.severalRoutes() ? source.name() : first);
      }
    }
    return outermost.size() != 1 || outermost.contains(source.name())
        ? null
        : catalog.number(requireNonNull(byName.get(outermost.iterator().next())));
  }

  private long columnSet(
      int number,
      Dataset dataset,
      List<String> names,
      @Nullable List<String> returned,
      List<String> filtered,
      boolean timeTravel,
      @Nullable Integer via) {
    long schema = Digest.ofSchema(dataset.schema());
    Digest digest = new Digest().add(number).add(schema).add(names).add(filtered);
    digest.add(requireNonNullElse(returned, List.<String>of())).add(returned == null ? 1 : 0);
    long id = digest.add(timeTravel ? 1 : 0).add(via == null ? -1 : via).value();
    if (!columnSets.containsKey(id)) {
      Set<String> all = new LinkedHashSet<>(names);
      all.addAll(filtered);
      List<Log.UsedColumn> rows = new ArrayList<>();
      for (String name : all) {
        Boolean isReturned =
            returned == null ? null : returned.stream().anyMatch(one -> Field.overlap(one, name));
        rows.add(
            new Log.UsedColumn(
                id, number, schema, name, isReturned, filtered.contains(name), timeTravel, via));
      }
      columnSets.put(id, rows);
    }
    return id;
  }
}
