package io.icewake.spark.signal;

import io.icewake.spark.support.Members;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;

/** The private fields of Spark that synchronous capture relies on. */
final class PrivateFields {
  static final String QUEUES = "queues";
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
    for (String field :
        List.of(PARSER, ANALYZER, ANALYZER + BUILDER, OPTIMIZER, OPTIMIZER + BUILDER)) {
      if (!Members.has(SessionState.class, field)) {
        return "Spark has no field SessionState." + field;
      }
    }
    return null;
  }
}
