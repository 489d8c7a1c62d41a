package io.icewake.spark.statement;

import io.icewake.spark.iceberg.IcebergTable;
import java.lang.ref.WeakReference;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** What was known of a statement before it ran, and its plan no longer tells. */
final class Submission {
  final @Nullable String sql;
  final boolean isMerge;
  private long nanos;

  /** Spark 3.5 runs the parts of a multi-table INSERT one by one. Weak, as the parts are keys. */
  @Nullable WeakReference<LogicalPlan> wholePlan;

  /** The target as analyzed, if the write may widen its schema. */
  @Nullable IcebergTable beforeSchemaMerge;

  /** The statement that the earlier parts began. */
  @Nullable Statement begun;

  Submission(@Nullable String sql, boolean isMerge, long nanos) {
    this.sql = sql;
    this.isMerge = isMerge;
    this.nanos = nanos;
  }

  /** The time that parsing and analysis took. Only a DataFrame's first action counts it. */
  synchronized long takeNanos() {
    long taken = nanos;
    nanos = 0;
    return taken;
  }
}
