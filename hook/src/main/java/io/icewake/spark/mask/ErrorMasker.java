package io.icewake.spark.mask;

import io.icewake.model.Failure;
import io.icewake.spark.support.Scalas;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.SparkThrowable;
import org.apache.spark.SparkThrowableHelper;
import org.jspecify.annotations.Nullable;

/**
 * Describes an exception without the row values in its message. Values are not always quoted, so
 * only what is known to hold none is kept.
 */
public final class ErrorMasker {
  private static final int MAX_LENGTH = 2000;

  /** The parameters of Spark's message templates that hold names, types and settings. */
  private static final Set<String> NAME_PARAMETERS =
      Set.of(
          "relationName",
          "objectName",
          "tableName",
          "table",
          "viewName",
          "schemaName",
          "namespace",
          "catalogName",
          "columnName",
          "colName",
          "fieldName",
          "name",
          "tableColumns",
          "variableName",
          "routineName",
          "functionName",
          "funcName",
          "searchPath",
          "referenceNames",
          "sourceType",
          "targetType",
          "srcType",
          "dataType",
          "requiredType",
          "inputType",
          "paramIndex",
          "config",
          "ansiConfig",
          "alternative",
          "operation",
          "docroot",
          "path",
          "expectedNum",
          "actualNum");

  /** Their messages begin with fixed words; values follow a colon or stand in quotes. */
  private static final List<String> TIDY_PACKAGES =
      List.of("org.apache.iceberg.", "org.apache.spark.", "org.apache.hadoop.");

  /** These evaluate rows or relay users' code, and may put a value anywhere. */
  private static final List<String> UNTIDY_PACKAGES =
      List.of(
          "org.apache.spark.sql.catalyst.expressions.",
          "org.apache.spark.sql.catalyst.util.",
          "org.apache.spark.sql.errors.QueryExecutionErrors",
          "org.apache.spark.unsafe.",
          "org.apache.spark.api.",
          "org.apache.spark.sql.execution.python.",
          "org.apache.hadoop.hive.ql.udf.");

  private ErrorMasker() {}

  public static Failure describe(Throwable error, HiddenWords hidden) {
    Failure.Builder failure = Failure.builder().exception(error.getClass().getName());
    if (error instanceof SparkThrowable spark && spark.getErrorClass() != null) {
      failure.errorClass(spark.getErrorClass()).sqlState(spark.getSqlState());
      return failure.message(fromTemplate(spark, hidden)).build();
    }
    String message = error.getMessage();
    if (message != null && hasTidyMessage(error)) {
      failure.message(hidden.mask(FreeText.maskValues(fixedStart(message))));
    }
    return failure.build();
  }

  /** A refusal names users, privileges and objects, and auditors need all three. */
  public static Failure describeRefusal(Throwable error, HiddenWords hidden) {
    String message = String.valueOf(error.getMessage()).lines().findFirst().orElse("");
    return describe(error, hidden).toBuilder()
        .message(hidden.mask(FreeText.maskValues(cut(message))))
        .build();
  }

  private static @Nullable String fromTemplate(SparkThrowable error, HiddenWords hidden) {
    Map<String, String> parameters = new HashMap<>();
    error
        .getMessageParameters()
        .forEach(
            (key, value) ->
                parameters.put(
                    key,
                    NAME_PARAMETERS.contains(key) && value != null
                        ? hidden.mask(Credentials.mask(value))
                        : Credentials.MASK));
    try {
      return cut(
          SparkThrowableHelper.getMessage(error.getErrorClass(), Scalas.immutable(parameters)));
    } catch (Exception unknownTemplate) {
      return null; // Other libraries bring error classes of their own.
    }
  }

  private static boolean hasTidyMessage(Throwable error) {
    for (StackTraceElement frame : error.getStackTrace()) {
      String thrower = frame.getClassName();
      if (!thrower.contains(".Preconditions") && !thrower.equals("scala.Predef$")) {
        return startsWithAny(thrower, TIDY_PACKAGES) && !startsWithAny(thrower, UNTIDY_PACKAGES);
      }
    }
    return false;
  }

  private static String fixedStart(String message) {
    String line = cut(message).lines().findFirst().orElse("");
    int colon = line.indexOf(": ");
    return colon < 0 ? line : line.substring(0, colon) + ": " + Credentials.MASK;
  }

  private static String cut(String message) {
    return message.length() > MAX_LENGTH ? message.substring(0, MAX_LENGTH) : message;
  }

  private static boolean startsWithAny(String text, List<String> prefixes) {
    return prefixes.stream().anyMatch(text::startsWith);
  }
}
