package io.icewake.spark.statement;

import io.icewake.model.Failure;
import io.icewake.model.Status;
import io.icewake.spark.mask.ErrorMasker;
import io.icewake.spark.mask.HiddenWords;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkThrowable;
import org.jspecify.annotations.Nullable;

/** How a statement ended. */
record Outcome(Status status, @Nullable Failure error) {
  static final Outcome SUCCEEDED = new Outcome(Status.SUCCEEDED, null);
  static final Outcome UNKNOWN = new Outcome(Status.UNKNOWN, null);
  static final Outcome FAILED = new Outcome(Status.FAILED, null);

  /** Parts of the names of the exceptions by which Ranger, Hive, Hadoop and catalogs refuse. */
  private static final List<String> REFUSALS =
      List.of(
          "AccessControl",
          "AccessDenied",
          "Authoriz",
          "Unauthorized",
          "Forbidden",
          "PermissionDenied",
          "SecurityException");

  /** Error classes that only wrap another error. */
  private static final List<String> WRAPPERS =
      List.of("_LEGACY", "INTERNAL_ERROR", "STREAM_FAILED", "TASK_WRITE_FAILED", "FOREACH_BATCH");

  static Outcome of(Throwable thrown, HiddenWords hidden) {
    List<Throwable> chain = causes(thrown);
    Throwable telling = chain.get(chain.size() - 1);
    for (Throwable cause : chain) {
      if (isRefusal(cause)) {
        return new Outcome(Status.DENIED, ErrorMasker.describeRefusal(cause, hidden));
      } else if (isCancellation(cause)) {
        return new Outcome(Status.CANCELLED, ErrorMasker.describe(cause, hidden));
      } else if (cause instanceof SparkThrowable spark && spark.getErrorClass() != null) {
        telling = WRAPPERS.stream().anyMatch(spark.getErrorClass()::startsWith) ? telling : cause;
      }
    }
    return new Outcome(Status.FAILED, ErrorMasker.describe(telling, hidden));
  }

  /** The exception and its causes, outermost first. */
  static List<Throwable> causes(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable each = thrown; each != null && chain.size() < 20; each = each.getCause()) {
      chain.add(each);
    }
    return chain;
  }

  boolean succeeded() {
    return status == Status.SUCCEEDED;
  }

  private static boolean isRefusal(Throwable error) {
    for (Class<?> type = error.getClass(); type != null; type = type.getSuperclass()) {
      if (REFUSALS.stream().anyMatch(type.getSimpleName()::contains)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isCancellation(Throwable error) {
    if (error instanceof InterruptedException || error instanceof ClosedByInterruptException) {
      return true;
    }
    // Spark 3.5 has no error class for it.
    return error instanceof SparkThrowable spark
        && ("SPARK_JOB_CANCELLED".equals(spark.getErrorClass())
            || String.valueOf(error.getMessage()).matches("(?s)Job \\d+ cancelled.*"));
  }
}
