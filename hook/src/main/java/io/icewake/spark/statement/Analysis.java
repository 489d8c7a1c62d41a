package io.icewake.spark.statement;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** One run of the analyzer. */
public final class Analysis {
  final LogicalPlan plan;
  final @Nullable Submission parsed;
  final @Nullable Analysis outer;
  final long startNanos = System.nanoTime();
  final List<String> openedViews = new ArrayList<>();

  /** Has the relations loaded so far, which is all that is left when a rule throws. */
  @Nullable AnalysisContext context;

  /** On Spark 4 a procedure runs inside the analyzer. */
  @Nullable Statement call;

  Analysis(LogicalPlan plan, @Nullable Submission parsed, @Nullable Analysis outer) {
    this.plan = plan;
    this.parsed = parsed;
    this.outer = outer;
  }

  @Nullable String sql() {
    return parsed == null ? null : parsed.sql;
  }

  long nanosSoFar() {
    return System.nanoTime() - startNanos + (parsed == null ? 0 : parsed.takeNanos());
  }
}
