package io.icewake.model.rows;

import io.icewake.model.Application;
import io.icewake.model.Commit;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot, as its statement or the watcher recorded it.
 *
 * @param startTime when its statement began, or if it is {@code observed}, when it was made
 * @param observed whether the record is the watcher's, whose engine, user and ids are claims
 */
public record SnapshotRow(
    String id,
    Instant startTime,
    boolean observed,
    @Nullable String engine,
    @Nullable String userName,
    @Nullable String applicationId,
    @Nullable String statementId,
    String tableName,
    @Nullable String tableUuid,
    String snapshotId,
    @Nullable String ref,
    String operation,
    long rowCount,
    long fileCount,
    long byteCount,
    long removedRowCount) {

  /** Those of a record of any kind. */
  public static List<SnapshotRow> of(IcewakeRecord record) {
    boolean observed = record.kind() == Kind.OBSERVED;
    Application application = record.application();
    List<SnapshotRow> rows = new ArrayList<>();
    for (Write write : record.writes()) {
      for (Commit commit : write.commits()) {
        rows.add(
            new SnapshotRow(
                record.id(),
                record.made() == null ? record.startTime() : record.made().latest(),
                observed,
                record.engine() == null && !observed ? "spark" : record.engine(),
                record.user(),
                application == null ? null : application.id(),
                record.statementId(),
                write.name(),
                write.uuid(),
                commit.snapshotId(),
                commit.ref(),
                commit.operation(),
                commit.addedRows(),
                commit.addedFiles(),
                commit.addedBytes(),
                commit.removedRows()));
      }
    }
    return rows;
  }
}
