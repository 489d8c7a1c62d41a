package io.icewake.spark.record;

import io.icewake.metadata.CommitEvent;
import io.icewake.model.Commit;
import io.icewake.model.DatasetType;
import io.icewake.model.OmissionCode;
import io.icewake.model.OutputColumn;
import io.icewake.model.Part;
import io.icewake.model.Partitions;
import io.icewake.model.Status;
import io.icewake.model.TableState;
import io.icewake.model.Write;
import io.icewake.model.mask.PropertyMasker;
import io.icewake.spark.command.Operations;
import io.icewake.spark.dataset.DatasetRef;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.mask.Partition;
import io.icewake.spark.mask.PartitionMasker;
import io.icewake.spark.metadata.Loaded;
import io.icewake.spark.plan.ProcedureCall;
import io.icewake.spark.scan.ScanFacts;
import io.icewake.spark.shape.WriteOption;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.statement.TargetWrite;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** Makes the entries of a statement's targets. */
final class WriteEntries {
  private final Statement statement;
  private final Outcome outcome;
  private final PartitionMasker masker;
  private final PropertyMasker properties;

  WriteEntries(
      Statement statement, Outcome outcome, PartitionMasker masker, PropertyMasker properties) {
    this.statement = statement;
    this.outcome = outcome;
    this.masker = masker;
    this.properties = properties;
  }

  /** Only what says which tables may have changed, and the commits so far. */
  List<Write> brief() {
    List<Write> writes = new ArrayList<>();
    for (TargetWrite written : statement.writes.list()) {
      if (written.output.target().kind().isDataset()) {
        writes.add(identify(written, datasetOf(written)).build());
      }
    }
    for (CommitEvent commit : statement.writes.unexpected()) {
      // Nothing tells which branch it went to.
      Commit entry = commit.toCommit(IcebergTable.MAIN).toBuilder().ref(null).build();
      writes.add(
          Write.builder()
              .name(commit.table())
              .type(DatasetType.ICEBERG)
              .commits(List.of(entry))
              .build());
    }
    return writes;
  }

  List<Write> whole(List<Write> brief, List<ScanFacts> scans) {
    List<Write> writes = new ArrayList<>(brief);
    int next = 0;
    for (TargetWrite written : statement.writes.list()) {
      if (written.output.target().kind().isDataset()) {
        writes.set(next, describe(written, writes.get(next).toBuilder(), scans));
        next++;
      }
    }
    return onePerTable(writes);
  }

  private Write.Builder identify(TargetWrite written, DatasetRef dataset) {
    List<Commit> commits = new ArrayList<>();
    for (CommitEvent commit : commitsOf(written)) {
      commits.add(commit.toCommit(branchOf(written)));
    }
    return Write.builder()
        .name(written.output.target().dataset().name())
        .type(dataset.type())
        .uuid(dataset.uuid())
        .location(dataset.location())
        .catalog(dataset.catalog())
        .commits(commits);
  }

  private Write describe(TargetWrite written, Write.Builder write, List<ScanFacts> scans) {
    DatasetRef dataset = datasetOf(written);
    IcebergTable table = dataset.iceberg();
    List<OutputColumn> columns = new ArrayList<>();
    for (OutputColumn column : written.output.columns()) {
      Integer fieldId = table == null ? null : table.fieldId(column.name(), List.of());
      columns.add(column.toBuilder().fieldId(fieldId).build());
    }
    if (written.output.namesHoldValues() && !outcome.succeeded()) {
      statement.omissions.add(
          Part.COLUMNS, OmissionCode.NAMES_HIDDEN, "the names of the columns may hold values");
      return write.build();
    }
    write
        .schema(dataset.schema())
        .labels(dataset.labels())
        .columns(columns)
        .byPosition(written.output.options().contains(WriteOption.BY_POSITION))
        .overwritesAll(
            table == null && written.output.options().contains(WriteOption.OVERWRITES_ALL));
    if (outcome.succeeded()) {
      write.skipped(wasSkipped(written)).purged(DroppedFiles.areDeleted(statement, written));
    }
    if (outcome.succeeded() && !dataset.folders().isEmpty()) {
      write.partitionsWritten(
          masker.list(dataset.name(), dataset.labelledPartitionFields(), dataset.folders()));
    }
    // Without the commit, the table in memory has the size that it had before.
    if (table == null || !outcome.succeeded() || (written.missesCommit && written.watch == null)) {
      return write.build();
    }
    WriterCommitMessage[] messages = written.tap.takeMessages();
    Set<Partition> added = PartitionsChanged.written(written, table, messages);
    Set<Partition> removed = PartitionsChanged.removed(written, table, added, scans);
    TableState state = stateOf(written, table);
    return write
        .state(
            state == null
                ? null
                : state.toBuilder().properties(properties.mask(table.properties())).build())
        .partitionsWritten(list(written, dataset, added))
        .partitionsRemoved(list(written, dataset, removed))
        .partitionsReplaced(
            list(written, dataset, PartitionsChanged.replaced(written, table, added, messages)))
        .build();
  }

  private boolean wasSkipped(TargetWrite written) {
    if (written.watch != null) {
      return written.watch.foundItThere();
    }
    return written.output.options().contains(WriteOption.IF_NOT_EXISTS)
        && !written.ran()
        && !written.hasCommits()
        && !statement.omissions.affect(Part.SNAPSHOTS)
        && !statement.omissions.affect(Part.CAPTURE);
  }

  private @Nullable Partitions list(
      TargetWrite written, DatasetRef dataset, @Nullable Set<Partition> partitions) {
    return partitions == null || !written.hasCommits()
        ? null
        : masker.list(dataset.name(), dataset.labelledPartitionFields(), partitions);
  }

  private DatasetRef datasetOf(TargetWrite written) {
    DatasetRef planned = written.output.target().dataset();
    Loaded loaded = written.watch == null ? null : written.watch.latest();
    if (loaded != null) {
      return loaded.dataset();
    }
    boolean neverCreated =
        Operations.createsFromQuery(statement.facts().operation()) && !outcome.succeeded();
    if (written.writing != null
        && (!neverCreated || written.replaced != null || outcome.status() == Status.UNKNOWN)) {
      return statement.datasets.with(planned, written.writing);
    }
    return written.location == null ? planned : planned.asTableAt(written.location);
  }

  private @Nullable TableState stateOf(TargetWrite written, IcebergTable table) {
    if (written.watch != null) {
      Loaded loaded = written.watch.latest();
      return loaded != null && written.watch.stillExists() ? loaded.definition().state() : null;
    }
    TableState state = table.state();
    for (CommitEvent commit : written.commits) {
      // The table in memory may be behind this commit, or already past it.
      if (IcebergTable.MAIN.equals(commit.toCommit(branchOf(written)).ref())) {
        state =
            CommitEvent.withTotals(state.toBuilder(), commit.snapshotId(), commit.summary())
                .build();
      }
    }
    return state;
  }

  /** Iceberg announces a transaction's snapshots before it commits them, and then may not. */
  private List<CommitEvent> commitsOf(TargetWrite written) {
    ProcedureCall procedure = statement.facts().procedure();
    boolean staged =
        Operations.createsFromQuery(statement.facts().operation())
            || (procedure != null && procedure.createsTable());
    return staged && !outcome.succeeded() ? List.of() : written.commits;
  }

  private String branchOf(TargetWrite written) {
    ProcedureCall procedure = statement.facts().procedure();
    IcebergTable table = written.table();
    String branch = procedure != null ? procedure.branch() : table == null ? null : table.ref();
    return branch == null ? IcebergTable.MAIN : branch;
  }

  /** A multi-table INSERT may write one table twice. */
  private List<Write> onePerTable(List<Write> writes) {
    if (writes.size() < 2) {
      return writes;
    }
    Map<String, Write> byName = new LinkedHashMap<>();
    writes.forEach(write -> byName.merge(write.name(), write, WriteEntries::merge));
    return List.copyOf(byName.values());
  }

  private static Write merge(Write first, Write second) {
    Map<String, OutputColumn> columns = new LinkedHashMap<>();
    for (OutputColumn column : union(first.columns(), second.columns())) {
      columns.merge(
          column.name(),
          column,
          (one, other) -> one.toBuilder().sources(union(one.sources(), other.sources())).build());
    }
    return second.toBuilder()
        .commits(union(first.commits(), second.commits()))
        .columns(List.copyOf(columns.values()))
        .byPosition(first.byPosition() || second.byPosition())
        .partitionsReplaced(
            second.partitionsReplaced() != null
                ? second.partitionsReplaced()
                : first.partitionsReplaced())
        .partitionsWritten(merge(first.partitionsWritten(), second.partitionsWritten()))
        .partitionsRemoved(merge(first.partitionsRemoved(), second.partitionsRemoved()))
        .build();
  }

  /** Masked lists cannot be counted together, so two that differ give "not known". */
  private static @Nullable Partitions merge(@Nullable Partitions one, @Nullable Partitions other) {
    return one != null && one.count() == 0 && one.equals(other) ? one : null;
  }

  private static <T> List<T> union(List<T> one, List<T> other) {
    Set<T> all = new LinkedHashSet<>(one);
    all.addAll(other);
    return List.copyOf(all);
  }
}
