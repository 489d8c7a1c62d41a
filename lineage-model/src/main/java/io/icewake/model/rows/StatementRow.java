package io.icewake.model.rows;

import io.icewake.model.Api;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import io.icewake.model.UserSource;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One statement. The record's fields of the same names say what these mean. */
public record StatementRow(
    String id,
    Instant startTime,
    @Nullable Long durationMillis,
    @Nullable String userName,
    @Nullable UserSource userSource,
    @Nullable Operation operation,
    @Nullable Status status,
    @Nullable String errorClass,
    @Nullable String sqlState,
    @Nullable String errorMessage,
    @Nullable String sql,
    @Nullable String fingerprint,
    @Nullable Api api,
    @Nullable String callSite,
    @Nullable String applicationId,
    @Nullable String applicationName,
    @Nullable String session,
    @Nullable String statementId,
    @Nullable String jobGroup,
    Map<String, String> tags,
    @Nullable String lineageRecord,
    List<String> incomplete,
    @Nullable String stream,
    long sequence,
    @Nullable String hash) {}
