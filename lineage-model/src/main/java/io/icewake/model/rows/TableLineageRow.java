package io.icewake.model.rows;

import io.icewake.model.Operation;
import io.icewake.model.Status;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows went from one table to another; with status {@code UNKNOWN}, they may have. */
public record TableLineageRow(
    String id,
    Instant startTime,
    @Nullable String userName,
    @Nullable Operation operation,
    @Nullable Status status,
    String sourceTable,
    @Nullable String sourceUuid,
    List<String> sourceSnapshotIds,
    String targetTable,
    @Nullable String targetUuid,
    List<String> targetSnapshotIds) {}
