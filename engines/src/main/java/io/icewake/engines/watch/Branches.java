package io.icewake.engines.watch;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Tells the branch of each snapshot, which the snapshot itself does not. */
final class Branches {
  private Branches() {}

  /** Main comes first. A snapshot that is staged, or that a side branch has left, has none. */
  static Map<Long, String> bySnapshot(TableMetadata table) {
    Map<Long, String> branches = new HashMap<>();
    table
        .snapshotLog()
        .forEach(
            entry -> addAncestors(table, entry.snapshotId(), SnapshotRef.MAIN_BRANCH, branches));
    new TreeMap<>(table.refs())
        .forEach(
            (name, ref) -> {
              if (ref.isBranch()) {
                addAncestors(table, ref.snapshotId(), name, branches);
              }
            });
    return branches;
  }

  private static @Nullable Snapshot parent(TableMetadata table, Snapshot child) {
    return child.parentId() == null ? null : table.snapshot(child.parentId());
  }

  private static void addAncestors(
      TableMetadata table, long head, String branch, Map<Long, String> branches) {
    Snapshot snapshot = table.snapshot(head);
    while (snapshot != null && branches.putIfAbsent(snapshot.snapshotId(), branch) == null) {
      snapshot = parent(table, snapshot);
    }
  }
}
