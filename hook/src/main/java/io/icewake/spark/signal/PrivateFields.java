package io.icewake.spark.signal;

import io.icewake.spark.support.Members;
import io.icewake.spark.support.SparkLine;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;

/** The private fields of Spark that synchronous capture relies on. */
final class PrivateFields {
  static final String QUEUES = "queues";
  static final String STATE = "sessionState";
  static final String PARSER = "sqlParser";
  static final String ANALYZER = "analyzer";
  static final String OPTIMIZER = "optimizer";

  /** Follows the name of a lazy field to give that of the function which fills it. */
  static final String BUILDER = "Builder";

  private PrivateFields() {}

  /** Says which field this build of Spark lacks, or returns null if it has them all. */
  static @Nullable String missing(SparkContext context) {
    if (!(Members.find(context.listenerBus(), QUEUES) instanceof List<?>)) {
      return "Spark has no field LiveListenerBus." + QUEUES;
    }
    String missing =
        missing(
            SessionState.class,
            PARSER,
            ANALYZER,
            ANALYZER + BUILDER,
            OPTIMIZER,
            OPTIMIZER + BUILDER);
    return missing != null ? missing : missing(SparkLine.sessionClass(), STATE);
  }

  private static @Nullable String missing(Class<?> owner, String... fields) {
    for (String field : fields) {
      if (!Members.has(owner, field)) {
        return "Spark has no field " + owner.getSimpleName() + "." + field;
      }
    }
    return null;
  }
}
