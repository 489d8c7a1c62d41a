package io.icewake.spark.tracker;

import io.icewake.spark.line.Line;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.statement.Submission;
import io.icewake.spark.support.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** One run of the analyzer. */
public final class Analysis {
  public final LogicalPlan plan;
  public final @Nullable Submission parsed;
  public final @Nullable Analysis outer;
  private long startNanos = System.nanoTime();
  final List<String> openedViews = new ArrayList<>();

  /** Has the relations loaded so far, which is all that is left when a rule throws. */
  @Nullable AnalysisContext context;

  /** On Spark 4 a procedure runs inside the analyzer. */
  public @Nullable Statement call;

  /** For an EXECUTE IMMEDIATE, the text that it has had parsed. */
  public @Nullable String innerSql;

  /** For a MERGE that widens its target while it is analyzed: has the target as first loaded. */
  public @Nullable AnalysisContext beforeEvolution;

  /** The queries that it has run to transpose their rows. */
  public final List<Statement> transposed = new ArrayList<>(0);

  public Analysis(LogicalPlan plan, @Nullable Submission parsed, @Nullable Analysis outer) {
    this.plan = plan;
    this.parsed = parsed;
    this.outer = outer;
  }

  public void openedView(String name) {
    openedViews.add(name);
    context = AnalysisContext.get();
  }

  /** The text after EXECUTE IMMEDIATE, if this is one and that is known. */
  public @Nullable String immediateSql() {
    Expression text = Line.SPARK.immediateTextOf(Line.SPARK.withoutParameters(plan));
    return text == null || innerSql != null ? innerSql : Plans.constantText(text);
  }

  public boolean executesText() {
    return Line.SPARK.immediateTextOf(Line.SPARK.withoutParameters(plan)) != null;
  }

  /** What has been submitted, with the time that has been taken since it was last asked for. */
  public Submission submission(@Nullable String ownSql) {
    String sql = ownSql != null || parsed == null ? ownSql : parsed.sql;
    long now = System.nanoTime();
    long nanos = now - startNanos + (parsed == null ? 0 : parsed.takeNanos());
    startNanos = now;
    return new Submission(sql, parsed == null ? null : parsed.place, nanos);
  }
}
