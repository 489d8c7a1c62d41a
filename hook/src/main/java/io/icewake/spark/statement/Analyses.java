package io.icewake.spark.statement;

import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.spark.iceberg.CommitEvent;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.metadata.ProcedureOutcome;
import io.icewake.spark.plan.Commands;
import io.icewake.spark.plan.Datasets;
import io.icewake.spark.plan.Names;
import io.icewake.spark.plan.Operations;
import io.icewake.spark.plan.PlanContext;
import io.icewake.spark.plan.ProcedureCall;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.support.Weak;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.ExtendedAnalysisException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Takes the analyzer's signals: its failures, and on Spark 4 the procedures that it runs. */
public final class Analyses {
  private final Statements statements;
  private final Map<QueryPlanningTracker, WeakReference<LogicalPlan>> analyzed = Weak.map();

  Analyses(Statements statements) {
    this.statements = statements;
  }

  public void begin(SparkSession session, LogicalPlan plan) {
    ThreadState thread = ThreadState.current();
    thread.analysis = new Analysis(plan, statements.submissions.takeParsed(plan), thread.analysis);
    statements.callers.noteIdentity(session);
  }

  public void succeeded(
      SparkSession session, LogicalPlan plan, LogicalPlan result, QueryPlanningTracker tracker) {
    Analysis analysis = end(plan);
    if (analysis == null) {
      return;
    }
    if (!session.sharedState().cacheManager().isEmpty()) {
      analyzed.put(tracker, new WeakReference<>(result));
    }
    Statement open = ThreadState.current().statement;
    if (analysis.call != null) {
      finishCall(analysis.call, analysis, result, null);
    } else if (open != null && open.explained == plan) {
      open.facts = statements.reader(open.datasets).readExplained(result, open.facts.operation());
    } else if (open != null && result instanceof LogicalRDD rdd && open.facts.traced() != null) {
      // `checkpoint` and `foreachBatch` wrap their rows in a new DataFrame while they run.
      if (open.hostsStatements ? CallSite.isIn("addBatch") : CallSite.isIn("checkpoint")) {
        statements.handOn(open, rdd.rdd());
      }
    } else if (analysis.parsed != null || plan instanceof Command) {
      remember(session, analysis, result);
    } else if (result instanceof LocalRelation && isReturnedRows(tracker)) {
      statements.submissions.echoes.add(result);
    }
  }

  public void failed(SparkSession session, LogicalPlan plan, Throwable error) {
    Analysis analysis = end(plan);
    if (analysis == null) {
      return;
    } else if (analysis.call != null) {
      finishCall(analysis.call, analysis, null, error);
      return;
    }
    ThreadState thread = ThreadState.current();
    boolean isInner =
        thread.insideStatement() || (analysis.outer != null && analysis.parsed == null);
    Statement open = thread.statement;
    LogicalPlan partial = partialPlan(error);
    if (Commands.isLookUp(plan)) {
      statements.markRecorded(error);
    } else if (open != null && open.explained == plan && partial != null) {
      open.facts = statements.reader(open.datasets).readExplained(partial, open.facts.operation());
    } else if (!isInner
        && !statements.isRecorded(error)
        && !statements.optimizations.isPlanningABatch()) {
      Statement statement = statements.create(session, statements.here);
      statement.nanos = analysis.nanosSoFar();
      statements.setSource(statement, analysis.sql(), plan, statements.here);
      readFailed(statement, plan, error, analysis);
      statements.finish(statement, error);
    }
  }

  /** Spark 4 has resolved a CALL and its arguments, and runs the procedure next. */
  public void procedureResolved(SparkSession session, LogicalPlan call) {
    ThreadState thread = ThreadState.current();
    Analysis analysis = thread.analysis;
    if (analysis != null && !thread.insideStatement()) {
      Statement statement = statements.create(session, statements.here);
      statements.setSource(statement, analysis.sql(), analysis.plan, statements.here);
      statements.read(statement, call, Operation.CALL);
      analysis.call = statement;
      statements.enter(statement);
      statements.prepare(statement);
    }
  }

  /** Without the analyzer's wrapper, a CALL on Spark 4 shows only once it has succeeded. */
  public void checked(SparkSession session, LogicalPlan result) {
    ThreadState thread = ThreadState.current();
    if (result instanceof CommandResult rows
        && Nodes.name(rows.commandLogicalPlan()).equals("Call")
        && statements.submissions.echoes.add(result)) {
      Statement statement = statements.create(session, statements.here);
      statements.setSource(statement, null, rows.commandLogicalPlan(), statements.here);
      statements.read(statement, rows.commandLogicalPlan(), Operation.CALL);
      for (CommitEvent commit :
          thread.strayCommits == null ? List.<CommitEvent>of() : thread.strayCommits) {
        statement.writes.committed(commit);
      }
      thread.strayCommits = null;
      statement.omissions.add(Part.SNAPSHOTS, "the hook saw the procedure only after it had run");
      noteOutcome(statement, rows);
      statements.finish(statement, null);
    }
  }

  /** The exception has the plan as far as it resolved, unless a rule threw it. */
  void readFailed(
      Statement statement, LogicalPlan plan, Throwable error, @Nullable Analysis analysis) {
    LogicalPlan partial = partialPlan(error);
    Operation operation = Operations.of(plan);
    if (partial != null) {
      // The text of IDENTIFIER() and EXECUTE IMMEDIATE hides the kind of statement from the parser.
      boolean hidden = operation == Operation.QUERY || operation == Operation.OTHER;
      statements.read(statement, partial, hidden ? Operations.of(partial) : operation);
      return;
    }
    List<LogicalPlan> loaded = new ArrayList<>();
    if (analysis != null && analysis.context != null) {
      for (Tuple2<?, ?> entry : Scalas.list(analysis.context.relationCache(), Tuple2.class)) {
        loaded.add((LogicalPlan) entry._2());
      }
    }
    List<String> views =
        analysis == null ? List.of() : analysis.openedViews.stream().distinct().toList();
    statements.read(
        statement, plan, operation, new PlanContext(statements.rddOrigins, views, loaded));
  }

  /**
   * The optimizer is given a copy of a plan in which caches hide their tables. This undoes that.
   */
  LogicalPlan withoutCaches(LogicalPlan copy, QueryPlanningTracker tracker) {
    WeakReference<LogicalPlan> known = analyzed.get(tracker);
    LogicalPlan plan = known == null ? null : known.get();
    return plan != null ? plan : copy;
  }

  private static @Nullable LogicalPlan partialPlan(Throwable error) {
    return error instanceof ExtendedAnalysisException extended
        ? Scalas.orNull(extended.plan())
        : null;
  }

  /** Null if the hook missed this analysis's beginning. */
  private static @Nullable Analysis end(LogicalPlan plan) {
    ThreadState thread = ThreadState.current();
    Analysis analysis = thread.analysis;
    if (analysis == null || analysis.plan != plan) {
      return null;
    }
    thread.analysis = analysis.outer;
    return analysis;
  }

  private void remember(SparkSession session, Analysis analysis, LogicalPlan result) {
    boolean isMerge = Commands.unwrap(analysis.plan) instanceof MergeIntoTable;
    Submission submission = new Submission(analysis.sql(), isMerge, analysis.nanosSoFar());
    submission.beforeSchemaMerge = targetOfAnySchema(session, result);
    statements.submissions.put(result, submission);
    for (LogicalPlan part : Commands.parts(result)) {
      if (part != result && part instanceof Command) {
        submission.wholePlan = new WeakReference<>(result);
        statements.submissions.put(part, submission);
      }
    }
  }

  private static @Nullable IcebergTable targetOfAnySchema(SparkSession session, LogicalPlan plan) {
    return plan instanceof V2WriteCommand write
            && write.table() instanceof DataSourceV2Relation target
            && target.skipSchemaResolution()
        ? new Datasets(new Names(session)).icebergOf(target.table(), Map.of())
        : null;
  }

  /** A script's result is analyzed under the script's tracker; `show` copies a command's rows. */
  private static boolean isReturnedRows(QueryPlanningTracker tracker) {
    return tracker.phases().contains(QueryPlanningTracker.PARSING())
        || CallSite.isIn("commandResultOptimized", "getRows", "isEmpty");
  }

  private void finishCall(
      Statement call, Analysis analysis, @Nullable LogicalPlan result, @Nullable Throwable error) {
    statements.leave(call);
    call.nanos = analysis.nanosSoFar();
    if (result != null) {
      statements.submissions.echoes.add(result);
      statements.recorder.attempt(call, Part.METADATA, () -> noteOutcome(call, result));
    }
    statements.finish(call, error);
  }

  private static void noteOutcome(Statement call, LogicalPlan result) {
    ProcedureCall procedure = call.facts.procedure();
    Object rows = Members.find(result, result instanceof CommandResult ? "rows" : "data");
    if (procedure != null) {
      call.procedureOutcome =
          ProcedureOutcome.of(
              procedure.name(), Scalas.list(result.output()), Scalas.list(rows, InternalRow.class));
    }
  }
}
