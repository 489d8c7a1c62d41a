package io.icewake.spark.iceberg.bound;

import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.internals.IcebergInternals;
import io.icewake.spark.line.Line;
import io.icewake.spark.support.WeakIdentityMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.ContentScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.events.IncrementalScanEvent;
import org.apache.iceberg.events.ScanEvent;
import org.apache.iceberg.metrics.ScanReport;
import org.jspecify.annotations.Nullable;

/** Reads the private fields in which a scan keeps its plan; its methods might plan again. */
final class Scans {
  /** The snapshots that a scan was planned on: one, or those after the first up to the second. */
  private record Planned(@Nullable Long after, long snapshotId) {}

  /** Each scan has a schema object of its own, and that is all that ties its event to it. */
  private static final WeakIdentityMap<Schema, Planned> BY_PROJECTION = new WeakIdentityMap<>();

  private Scans() {}

  static void planned(ScanEvent event) {
    BY_PROJECTION.put(event.projection(), new Planned(null, event.snapshotId()));
  }

  static void rangePlanned(IncrementalScanEvent event) {
    Long after = event.isFromSnapshotInclusive() ? null : event.fromSnapshotId();
    BY_PROJECTION.put(event.projection(), new Planned(after, event.toSnapshotId()));
  }

  static @Nullable Scan ofBatch(Object scan) {
    LoadedTable table = LoadedTable.of(IcebergInternals.SCAN_TABLE.get(scan, Table.class));
    if (table.metadataTable() != null) {
      return null;
    }
    List<?> tasks = tasks(scan);
    // The scans of a rewrite have no such field. For an empty range or table it holds nothing.
    boolean hasCore = IcebergInternals.CORE_SCAN.isIn(scan.getClass());
    org.apache.iceberg.Scan<?, ?, ?> core =
        hasCore ? (org.apache.iceberg.Scan<?, ?, ?>) IcebergInternals.CORE_SCAN.get(scan) : null;
    Planned planned = core == null ? null : BY_PROJECTION.get(core.schema());
    Long snapshot = snapshotOf(scan, planned);
    return new Scan(
        table.name(),
        snapshot,
        planned == null ? null : planned.after(),
        snapshot == null && (core != null || !hasCore),
        tasks == null ? null : files(table, tasks),
        tasks != null && rewritesFiles(scan));
  }

  /** Only a copy-on-write scan lets Spark narrow it to the files that have rows to change. */
  private static boolean rewritesFiles(Object scan) {
    return !IcebergInternals.BATCH_SCAN.is(scan)
        && Arrays.stream(Line.SPARK.runtimeFiltersOf(scan))
            .anyMatch(column -> column.describe().equals(MetadataColumns.FILE_PATH.name()));
  }

  static Scan ofMicroBatch(Object stream, Object start, Object end) {
    LoadedTable table = LoadedTable.of(IcebergInternals.SCAN_TABLE.get(stream, Table.class));
    return new Scan(table.name(), lastRead(table, end), lastRead(table, start), false, null, false);
  }

  /** Iceberg's versions keep either a snapshot or its id. */
  static @Nullable Long idOf(@Nullable Object snapshot) {
    return snapshot instanceof Snapshot whole ? Long.valueOf(whole.snapshotId()) : (Long) snapshot;
  }

  /** An offset is a position among a snapshot's files: at 0, that snapshot is yet to be read. */
  private static @Nullable Long lastRead(LoadedTable table, Object offset) {
    Snapshot snapshot =
        table.metadata().snapshot(IcebergInternals.OFFSET_SNAPSHOT.get(offset, Long.class));
    if (snapshot == null) {
      return null;
    }
    boolean begun = IcebergInternals.OFFSET_POSITION.get(offset, Long.class) > 0;
    return begun ? Long.valueOf(snapshot.snapshotId()) : snapshot.parentId();
  }

  /**
   * Each of these is exact, and each may be missing: old versions make no report, and a scan that a
   * REST server plans has neither report nor event. Without any, the record says that it is unsure.
   */
  private static @Nullable Long snapshotOf(Object scan, @Nullable Planned planned) {
    if (IcebergInternals.SCAN_REPORT.isIn(scan.getClass())
        && IcebergInternals.SCAN_REPORT.get(scan) instanceof Supplier<?> supplier
        && supplier.get() instanceof ScanReport report) {
      return report.snapshotId();
    } else if (planned != null) {
      return planned.snapshotId();
    }
    return IcebergInternals.SCAN_SNAPSHOT.isIn(scan.getClass())
        ? idOf(IcebergInternals.SCAN_SNAPSHOT.get(scan))
        : null;
  }

  /** Null until the scan has been planned. Some kinds keep only groups of tasks. */
  private static @Nullable List<?> tasks(Object scan) {
    List<?> planned = (List<?>) IcebergInternals.SCAN_TASKS.get(scan);
    if (planned == null || planned.isEmpty() || !(planned.get(0) instanceof ScanTaskGroup)) {
      return planned;
    }
    List<Object> tasks = new ArrayList<>();
    for (Object group : planned) {
      tasks.addAll(((ScanTaskGroup<?>) group).tasks());
    }
    return tasks;
  }

  private static Scan.Files files(LoadedTable table, List<?> tasks) {
    PartitionSet partitions = new PartitionSet(table.metadata());
    long count = 0;
    long bytes = 0;
    for (Object each : tasks) {
      if (each instanceof ContentScanTask<?> task) {
        // A large file is split into several tasks, of which the first starts near its head.
        List<Long> splits = task.start() == 0 ? null : task.file().splitOffsets();
        boolean first = task.start() == 0 || (splits != null && splits.get(0) == task.start());
        count += first ? 1 : 0;
        bytes += first ? task.file().fileSizeInBytes() : 0;
        partitions.add(task.file().specId(), task.file().partition());
      }
    }
    return new Scan.Files(count, bytes, partitions.toSet());
  }
}
