package io.icewake.spark.statement;

import io.icewake.model.Partitions;
import io.icewake.model.Read;
import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.mask.Partition;
import io.icewake.spark.mask.PartitionMasker;
import io.icewake.spark.plan.Input;
import io.icewake.spark.plan.ScanFacts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins what the plan names with what its scans read. */
final class ReadEntries {
  private ReadEntries() {}

  /** With {@code fillsCache}, the scans under a cache are the statement's own. */
  static Read of(
      Input input, List<ScanFacts> allScans, boolean fillsCache, PartitionMasker masker) {
    Read.Builder read = input.toRead();
    Set<String> snapshots = new LinkedHashSet<>();
    List<ScanFacts> scans = new ArrayList<>();
    for (ScanFacts each : allScans) {
      if (each.isOf(input.dataset())) {
        scans.add(each);
        Scan scan = each.scan();
        if (scan.snapshotId() != null) {
          snapshots.add(scan.snapshotId().toString());
        }
        if (scan.fromSnapshotId() != null) {
          read.fromSnapshotId(scan.fromSnapshotId().toString());
        }
      }
    }
    boolean scanned = !snapshots.isEmpty();
    Partitions partitions = partitions(input, scans, masker);
    for (Read earlier : input.earlierReads()) {
      snapshots.addAll(earlier.snapshotIds());
      scanned |= !earlier.notScanned();
      partitions = scans.isEmpty() ? earlier.partitions() : partitions;
      if (earlier.fromSnapshotId() != null) {
        read.fromSnapshotId(earlier.fromSnapshotId());
      }
    }
    if (snapshots.isEmpty()) {
      snapshots = input.loadedSnapshots();
    }
    addCounts(read, scans, fillsCache);
    return read.snapshotIds(List.copyOf(snapshots))
        .notScanned(!scanned && input.dataset().iceberg() != null)
        .partitions(partitions)
        .build();
  }

  private static @Nullable Partitions partitions(
      Input input, List<ScanFacts> scans, PartitionMasker masker) {
    Set<Partition> partitions = new HashSet<>();
    for (ScanFacts each : scans) {
      Scan.Files files = each.scan().files();
      if (files == null) {
        return null;
      }
      partitions.addAll(files.partitions());
    }
    return scans.isEmpty() ? null : masker.list(input.dataset().name(), partitions);
  }

  /** A sum is given only where each scan has its part of it. */
  private static void addCounts(Read.Builder read, List<ScanFacts> scans, boolean fillsCache) {
    long count = 0;
    long bytes = 0;
    long rows = 0;
    boolean hasFiles = true;
    boolean hasRows = true;
    boolean any = false;
    for (ScanFacts each : scans) {
      if (fillsCache || !each.cached()) {
        Scan.Files files = each.scan().files();
        any = true;
        hasFiles &= files != null;
        hasRows &= each.rows() != null;
        count += files == null ? 0 : files.count();
        bytes += files == null ? 0 : files.bytes();
        rows += each.rows() == null ? 0 : each.rows();
      }
    }
    if (any && hasFiles) {
      read.files(count).bytes(bytes);
    }
    if (any && hasRows) {
      read.rows(rows);
    }
  }
}
