package io.icewake.spark.statement;

import io.icewake.model.UserSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who ran a statement, and the labels that they gave it. The description is not yet masked. */
public record Caller(
    String user,
    UserSource userSource,
    String session,
    @Nullable String statementId,
    @Nullable String jobGroup,
    @Nullable String jobDescription,
    Map<String, String> tags) {}
