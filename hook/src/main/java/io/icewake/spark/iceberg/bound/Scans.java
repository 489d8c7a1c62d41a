package io.icewake.spark.iceberg.bound;

import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Weak;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.ContentScanTask;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.events.IncrementalScanEvent;
import org.apache.iceberg.metrics.ScanReport;
import org.jspecify.annotations.Nullable;

/** Reads the private fields in which a scan keeps its plan; its methods might plan again. */
final class Scans {
  private static final ThreadLocal<Map<String, Long>> LAST_RANGE_ENDS =
      ThreadLocal.withInitial(HashMap::new);
  private static final Map<Object, Long> RANGE_ENDS = Weak.map();

  private Scans() {}

  static void rangePlanned(IncrementalScanEvent event) {
    Map<String, Long> ends = LAST_RANGE_ENDS.get();
    if (ends.size() > 100) {
      ends.clear();
    }
    ends.put(event.tableName(), event.toSnapshotId());
  }

  static @Nullable Scan ofBatch(Object scan) {
    if (!(Members.find(scan, "table") instanceof Table source)) {
      return null;
    }
    LoadedTable table = LoadedTable.of(source);
    List<?> tasks = tasks(scan);
    if (tasks == null || table.metadataTable() != null) {
      return null;
    }
    Long from = (Long) Members.find(scan, "startSnapshotId");
    Long snapshot = snapshotOf(scan);
    if (snapshot == null && (from != null || Nodes.name(scan).contains("Changelog"))) {
      snapshot = endOfRange(scan, table);
    }
    return new Scan(
        table.name(),
        snapshot,
        from,
        files(table, tasks),
        Nodes.name(scan).equals("SparkCopyOnWriteScan"));
  }

  static Scan ofMicroBatch(Object stream, Object start, Object end) {
    LoadedTable table = LoadedTable.of(Members.get(stream, "table", Table.class));
    return new Scan(table.name(), lastRead(table, end), lastRead(table, start), null, false);
  }

  /** An offset is a position among a snapshot's files: at 0, that snapshot is yet to be read. */
  private static @Nullable Long lastRead(LoadedTable table, Object offset) {
    Snapshot snapshot = table.metadata().snapshot(Members.get(offset, "snapshotId", Long.class));
    if (snapshot == null) {
      return null;
    }
    boolean begun = Members.get(offset, "position", Long.class) > 0;
    return begun ? Long.valueOf(snapshot.snapshotId()) : snapshot.parentId();
  }

  /** An open range ends at the snapshot that was current in planning; only an event tells which. */
  private static @Nullable Long endOfRange(Object scan, LoadedTable table) {
    if (Members.find(scan, "endSnapshotId") instanceof Long end) {
      return end;
    }
    return RANGE_ENDS.computeIfAbsent(
        scan,
        unused -> {
          Long planned = LAST_RANGE_ENDS.get().remove(table.name());
          return planned != null ? planned : table.snapshotId();
        });
  }

  private static @Nullable Long snapshotOf(Object scan) {
    return Members.find(scan, "scanReportSupplier") instanceof Supplier<?> supplier
            && supplier.get() instanceof ScanReport report
        ? report.snapshotId()
        : null;
  }

  private static @Nullable List<?> tasks(Object scan) {
    if (Members.find(scan, "tasks") instanceof List<?> tasks) {
      return tasks;
    }
    if (!(Members.find(scan, "taskGroups") instanceof List<?> groups)) {
      return null;
    }
    List<Object> tasks = new ArrayList<>();
    for (Object group : groups) {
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
