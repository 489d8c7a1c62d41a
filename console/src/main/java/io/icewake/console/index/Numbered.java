package io.icewake.console.index;

import io.icewake.model.Commit;
import io.icewake.model.Dataset;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import io.icewake.model.Write;
import io.icewake.model.rows.Rows;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A statement on its way into the index, with its number and those of its datasets. */
record Numbered(
    long n, IcewakeRecord record, Rows rows, Instant end, Map<String, Integer> datasets) {

  static Numbered of(long n, IcewakeRecord record, Datasets datasets) {
    Rows rows = Rows.of(record);
    Map<String, Integer> ids = new HashMap<>();
    for (Dataset read : rows.reads()) {
      ids.put(read.name(), datasets.id(read));
    }
    for (Dataset write : record.writes()) {
      ids.put(write.name(), datasets.id(write));
    }
    long duration = Objects.requireNonNullElse(record.durationMillis(), 0L);
    return new Numbered(n, record, rows, record.startTime().plusMillis(duration), ids);
  }

  int id(String name) {
    return Objects.requireNonNull(datasets.get(name), name);
  }

  /** Whether the write changed what a plain query of the table gives. */
  boolean changedRows(Write write) {
    for (Commit commit : write.commits()) {
      if ("main".equals(commit.ref()) && !commit.operation().equals("replace")) {
        return true;
      }
    }
    return wroteWithoutSnapshot(write);
  }

  /** Whether rows were, or may have been, written that no snapshot id stands for. */
  boolean wroteWithoutSnapshot(Write write) {
    boolean hasSnapshots = write.type() == DatasetType.ICEBERG && record.status() != Status.UNKNOWN;
    Operation operation = record.operation();
    if (hasSnapshots
        || !write.commits().isEmpty()
        || !rows.tookEffect(write)
        || operation == null) {
      return false;
    }
    return switch (operation) {
      case INSERT,
          INSERT_OVERWRITE,
          UPDATE,
          DELETE,
          MERGE,
          TRUNCATE,
          CREATE_TABLE_AS_SELECT,
          REPLACE_TABLE_AS_SELECT ->
          true;
      default -> false;
    };
  }
}
