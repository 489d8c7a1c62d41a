package io.icewake.model.rows;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A column's values went into another, or it chose or arranged the rows of a table.
 *
 * @param targetColumn null where the source only chose or arranged rows
 * @param how the name of a {@code Derivation}, or without a target column that of a {@code Role}
 */
public record ColumnLineageRow(
    String id,
    Instant startTime,
    String sourceTable,
    @Nullable String sourceUuid,
    String sourceColumn,
    @Nullable String sourcePath,
    @Nullable Integer sourceFieldId,
    String targetTable,
    @Nullable String targetUuid,
    @Nullable String targetColumn,
    @Nullable Integer targetFieldId,
    String how) {}
