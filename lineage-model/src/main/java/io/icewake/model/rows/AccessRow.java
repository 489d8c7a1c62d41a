package io.icewake.model.rows;

import io.icewake.model.DatasetType;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table that a statement read or wrote, or meant to.
 *
 * @param snapshotIds those read, or those made
 * @param refs the branches and tags read, or for each snapshot made its branch, empty if staged
 * @param partitions those scanned or written; null if they are not all known
 * @param rowCount rows scanned or added, as with files and bytes
 */
public record AccessRow(
    String id,
    Instant startTime,
    @Nullable String userName,
    @Nullable Operation operation,
    @Nullable Status status,
    Access access,
    String tableName,
    DatasetType tableType,
    @Nullable String tableUuid,
    List<String> columns,
    List<String> views,
    List<String> snapshotIds,
    @Nullable String fromSnapshotId,
    List<String> refs,
    @Nullable List<String> partitions,
    @Nullable Long rowCount,
    @Nullable Long fileCount,
    @Nullable Long byteCount,
    @Nullable Long removedRowCount) {

  /** What a statement did with a table. Stored by position, so new ones go last. */
  public enum Access {
    /** It used the rows. */
    READ,
    /** It scanned the table that it also wrote, as UPDATE, DELETE and MERGE do. */
    READ_TARGET,
    /** It looked at metadata only. */
    INSPECT,
    /** It changed rows or metadata. */
    WRITE;
  }
}
