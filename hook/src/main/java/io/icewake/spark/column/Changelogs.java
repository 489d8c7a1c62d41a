package io.icewake.spark.column;

import io.icewake.spark.support.Members;
import org.apache.spark.sql.catalyst.plans.logical.DeserializeToObject;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MapPartitions;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;

/**
 * Iceberg's changelog views drop carried-over rows in a `mapPartitions`. That code is known: it
 * keeps each column where it is.
 */
final class Changelogs {
  private static final String PROCEDURE =
      "org.apache.iceberg.spark.procedures.CreateChangelogViewProcedure";

  private Changelogs() {}

  static boolean isCleanUp(LogicalPlan node) {
    if (!(node instanceof SerializeFromObject rows
        && rows.child() instanceof MapPartitions map
        && map.child() instanceof DeserializeToObject)) {
      return false;
    }
    // Spark's lambda has Iceberg's as the value that it captured.
    Object function = Members.find(map.func(), "arg$1");
    return function != null && function.getClass().getName().startsWith(PROCEDURE);
  }

  static LogicalPlan inputOf(LogicalPlan cleanUp) {
    return cleanUp.children().head().children().head().children().head();
  }
}
