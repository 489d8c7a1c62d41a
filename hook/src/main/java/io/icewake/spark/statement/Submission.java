package io.icewake.spark.statement;

import io.icewake.metadata.Definition;
import java.lang.ref.WeakReference;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** What was known of a statement before it ran, and its plan no longer tells. */
public final class Submission {
  public final @Nullable String sql;

  /** Its place in a script. */
  public final @Nullable ScriptPlace place;

  private long nanos;

  public boolean isMerge;

  /** Whether EXECUTE IMMEDIATE has bound a variable that holds a value from a table. */
  public boolean bindsVariable;

  // A submission is kept under a plan for as long as that plan lives, so it holds plans weakly.

  public @Nullable WeakReference<LogicalPlan> parsedPlan;

  /** Spark 3 runs the parts of a multi-table INSERT one by one. */
  public @Nullable WeakReference<LogicalPlan> wholePlan;

  /** The target's columns, if the write may widen its schema. */
  public @Nullable List<Definition.Field> beforeSchemaMerge;

  /** Whether the analyzer may have widened a target whose earlier columns were not found. */
  public boolean mayHaveEvolved;

  public Submission(@Nullable String sql, @Nullable ScriptPlace place, long nanos) {
    this.sql = sql;
    this.place = place;
    this.nanos = nanos;
  }

  /** The time that parsing and analysis took. Only a DataFrame's first action counts it. */
  public synchronized long takeNanos() {
    long taken = nanos;
    nanos = 0;
    return taken;
  }
}
