package io.icewake.model.rows;

import io.icewake.model.ChangeType;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One change of metadata; {@code position} orders those of one statement. */
public record ChangeRow(
    String id,
    Instant startTime,
    @Nullable String userName,
    int position,
    ChangeType changeType,
    String target,
    @Nullable String targetUuid,
    @Nullable String subject,
    @Nullable Integer fieldId,
    @Nullable String oldValue,
    @Nullable String newValue) {}
