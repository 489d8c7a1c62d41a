package io.icewake.spark.tracker;

import io.icewake.spark.command.Commands;
import io.icewake.spark.internals.neighbour.IcebergExtensions;
import io.icewake.spark.line.Line;
import io.icewake.spark.plan.EarlierQuery;
import io.icewake.spark.shape.ScriptStatement;
import io.icewake.spark.shape.Variable;
import io.icewake.spark.statement.ScriptPlace;
import io.icewake.spark.statement.Submission;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.support.WeakIdentityMap;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.jspecify.annotations.Nullable;

/** Remembers how each plan was submitted, for as long as the plan lives. */
public final class Submissions {
  /** How far below an action's plan the plan of `sql()` may be, as after `show` or `write`. */
  private static final int MAX_DEPTH = 8;

  private final WeakIdentityMap<LogicalPlan, Submission> byPlan = new WeakIdentityMap<>();
  private final WeakIdentityMap<QueryPlanningTracker, WeakReference<LogicalPlan>> analyzed =
      new WeakIdentityMap<>();

  public void put(LogicalPlan plan, Submission submission) {
    byPlan.put(plan, submission);
  }

  public @Nullable Submission of(LogicalPlan plan) {
    return byPlan.get(plan);
  }

  /** Notes the text that this thread has just parsed. */
  public void parsed(String sql, LogicalPlan plan, long nanos) {
    ThreadState thread = ThreadState.current();
    // The text of an EXECUTE IMMEDIATE stands at that statement's place in a script.
    Submission outer = thread.analysis == null ? null : thread.analysis.parsed;
    thread.parsedPlan = new WeakReference<>(plan);
    thread.parsed = new Submission(sql, outer == null ? null : outer.place, nanos);
    if (IcebergExtensions.isOwnSyntax(plan)) {
      byPlan.put(plan, thread.parsed); // Where no wrapper takes it, its text is nowhere else.
    }
    if (Line.SPARK.isScript(Commands.unwrap(plan))) {
      Map<Variable, List<EarlierQuery.Column>> locals = new HashMap<>();
      Map<ScriptStatement.Loop, EarlierQuery> loopQueries = new HashMap<>();
      // Each statement of a script gets a record, with its own part of the text.
      for (ScriptStatement each : Line.SPARK.statementsOf(plan)) {
        ScriptPlace place = new ScriptPlace(each.loops(), each.opens(), locals, loopQueries);
        byPlan.put(each.plan(), new Submission(each.text(), place, 0));
      }
    }
  }

  /** The submission of a plan that is about to be analyzed, which as a rule was just parsed. */
  public @Nullable Submission takeParsed(LogicalPlan plan) {
    ThreadState thread = ThreadState.current();
    LogicalPlan bare = Line.SPARK.withoutParameters(plan);
    if (thread.parsedPlan == null || thread.parsedPlan.get() != bare) {
      return bare.origin().sqlText().isDefined() ? byPlan.get(bare) : null;
    }
    Submission parsed = thread.parsed;
    thread.parsedPlan = null;
    thread.parsed = null;
    return parsed;
  }

  /** Keeps an analyzed plan, since the optimizer gets a copy in which caches hide their tables. */
  public void keepAnalyzed(QueryPlanningTracker tracker, LogicalPlan plan) {
    analyzed.put(tracker, new WeakReference<>(plan));
  }

  public LogicalPlan withoutCaches(LogicalPlan copy, QueryPlanningTracker tracker) {
    WeakReference<LogicalPlan> known = analyzed.get(tracker);
    LogicalPlan plan = known == null ? null : known.get();
    return plan != null ? plan : copy;
  }

  /** The text of a plan whose parsing the hook did not see. */
  public @Nullable String textOf(LogicalPlan plan) {
    Submission submission = of(plan);
    return submission != null && submission.sql != null
        ? submission.sql
        : Scalas.orNull(plan.origin().sqlText());
  }

  /** The text that a DataFrame was built from. */
  @Nullable String textBelow(LogicalPlan plan) {
    LogicalPlan node = plan;
    for (int depth = 0; node != null && !(node instanceof View) && depth < MAX_DEPTH; depth++) {
      Submission submission = byPlan.get(node);
      if (submission != null && submission.sql != null) {
        return submission.sql;
      } else if (node.children().size() == 1) {
        node = node.children().head();
      } else {
        node = node instanceof Command ? Commands.shapeOf(node).query() : null;
      }
    }
    return null;
  }
}
