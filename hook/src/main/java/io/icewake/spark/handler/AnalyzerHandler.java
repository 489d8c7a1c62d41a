package io.icewake.spark.handler;

import io.icewake.model.OmissionCode;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.spark.column.SelectList;
import io.icewake.spark.command.ClassifiedPlan;
import io.icewake.spark.command.Commands;
import io.icewake.spark.internals.SparkInternals;
import io.icewake.spark.line.Line;
import io.icewake.spark.metadata.ProcedureOutcome;
import io.icewake.spark.plan.EarlierRows;
import io.icewake.spark.plan.ProcedureCall;
import io.icewake.spark.scan.RowCounts;
import io.icewake.spark.statement.Discard;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.statement.StatementKind;
import io.icewake.spark.statement.Submission;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.tracker.Analysis;
import io.icewake.spark.tracker.StatementTracker;
import io.icewake.spark.tracker.ThreadState;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.QueryExecution;
import org.jspecify.annotations.Nullable;

/** Takes the analyzer's signals: its results, its failures, and the procedures that it runs. */
public final class AnalyzerHandler {
  private final Shared shared;
  private final StatementTracker tracker;

  public AnalyzerHandler(Shared shared) {
    this.shared = shared;
    this.tracker = shared.tracker();
  }

  public void begin(SparkSession session, LogicalPlan plan) {
    ThreadState thread = ThreadState.current();
    thread.analysis = new Analysis(plan, shared.submissions().takeParsed(plan), thread.analysis);
    shared.here().callers().noteIdentity(session);
    if (Commands.isCommand(plan)) {
      tracker.stopAwaitingPlan();
    }
  }

  public void succeeded(
      SparkSession session, LogicalPlan plan, LogicalPlan result, QueryPlanningTracker planning) {
    Analysis analysis = end(plan);
    if (analysis == null) {
      return;
    }
    SelectList.noteAll(plan, result);
    if (!analysis.transposed.isEmpty()) {
      shared.earlier().noteTransposed(result, analysis.transposed);
      // Their values are now the names of columns, which the caller may take without any action.
      analysis.transposed.forEach(query -> tracker.close(query, null));
    }
    if (!session.sharedState().cacheManager().isEmpty()) {
      shared.submissions().keepAnalyzed(planning, result);
    }
    Statement open = ThreadState.current().statement();
    if (analysis.call != null) {
      finishCall(analysis.call, analysis, result, null);
    } else if (open != null && open.explains(plan)) {
      shared.reader().readExplained(open, result, analysis);
    } else if (open != null && result instanceof LogicalRDD rdd) {
      wrapped(open, rdd.rdd());
    } else if (analysis.parsed != null || plan instanceof Command) {
      remember(session, analysis, result);
    } else if (result instanceof LocalRelation && isReturnedRows(planning)) {
      tracker.accountFor(result);
    }
    // Text that was not just parsed is that of an EXPLAIN, which runs nothing.
    if (analysis.parsed != null || plan.origin().sqlText().isEmpty()) {
      recordIfStopped(session, result);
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
    analysis.transposed.forEach(query -> tracker.discard(query, Discard.SUPERSEDED));
    ThreadState thread = ThreadState.current();
    boolean isInner =
        thread.insideStatement() || (analysis.outer != null && analysis.parsed == null);
    Statement open = thread.statement();
    LogicalPlan partial = Line.SPARK.partialPlanOf(error);
    if (Commands.isName(plan)) {
      tracker.accountFor(error);
    } else if (open != null && open.explains(plan)) {
      shared.reader().readExplained(open, partial, analysis);
    } else if (!isInner && !thread.isPlanningABatch()) {
      Statement statement = tracker.openOnce(error, session, shared.here());
      if (statement != null) {
        LogicalPlan inner = parseImmediate(session, analysis);
        statement.submittedAs(analysis.submission(inner == null ? null : analysis.immediateSql()));
        shared
            .reader()
            .readFailed(statement, inner == null ? plan : inner, error, analysis, shared.here());
        tracker.close(statement, error);
      }
    }
  }

  public void schemaMayEvolve() {
    Analysis analysis = ThreadState.current().analysis;
    if (analysis != null) {
      analysis.beforeEvolution = AnalysisContext.get();
    }
  }

  /** Spark 4 has resolved a CALL and its arguments, and runs the procedure next. */
  public void procedureResolved(SparkSession session, LogicalPlan call) {
    ThreadState thread = ThreadState.current();
    Analysis analysis = thread.analysis;
    if (analysis != null && !thread.insideStatement()) {
      Statement statement = tracker.open(session, shared.here());
      statement.submittedAs(analysis.submission(analysis.immediateSql()));
      shared.reader().read(statement, analysis.plan, call, shared.here());
      analysis.call = statement;
      tracker.enter(statement);
      tracker.prepare(statement);
    }
  }

  /** Without the analyzer's wrapper, a CALL on Spark 4 shows only once it has succeeded. */
  public void checked(SparkSession session, LogicalPlan result) {
    recordIfStopped(session, result);
    if (!(result instanceof CommandResult rows) || !Line.SPARK.isCall(rows.commandLogicalPlan())) {
      return;
    }
    Statement call = tracker.openOnce(result, session, shared.here());
    if (call != null) {
      shared
          .reader()
          .read(call, rows.commandLogicalPlan(), rows.commandLogicalPlan(), shared.here());
      ThreadState.current().takeStrayCommits().forEach(call.writes::committed);
      call.omissions.add(
          Part.SNAPSHOTS,
          OmissionCode.WEAK_CAPTURE,
          "the hook saw the procedure only after it had run");
      noteOutcome(call, rows);
      tracker.close(call, null);
    }
  }

  /**
   * Null if the hook missed this analysis's beginning. It may have missed the end of inner ones.
   */
  private static @Nullable Analysis end(LogicalPlan plan) {
    ThreadState thread = ThreadState.current();
    Analysis analysis = thread.analysis;
    while (analysis != null && analysis.plan != plan) {
      analysis = analysis.outer;
    }
    thread.analysis = analysis == null ? thread.analysis : analysis.outer;
    return analysis;
  }

  /**
   * `checkpoint` and `foreachBatch` wrap their rows in a new DataFrame before any user's code runs,
   * so only the first RDD of a statement is theirs.
   */
  private void wrapped(Statement open, RDD<?> rdd) {
    QueryExecution running = open.execution();
    if (running != null && open.wrapped(rdd) && open.is(StatementKind.FOREACH_BATCH)) {
      open.attemptScans(() -> open.scans.add(running, RowCounts.UNFINISHED));
      shared.earlier().noteRdd(open, rdd);
    }
  }

  private void remember(SparkSession session, Analysis analysis, LogicalPlan result) {
    String sql = null;
    if (analysis.executesText()) {
      sql = analysis.immediateSql();
      sql = sql != null ? sql : Scalas.orNull(result.origin().sqlText());
    }
    Submission submission = analysis.submission(sql);
    // The text is kept first, as what follows may miss a field of another extension.
    submission.parsedPlan = new WeakReference<>(analysis.plan);
    shared.submissions().put(result, submission);
    submission.isMerge =
        Commands.isCommand(result)
            && ClassifiedPlan.of(analysis.plan).operation() == Operation.MERGE;

    submission.beforeSchemaMerge = SchemaMerges.fieldsBefore(session, analysis, result);
    submission.mayHaveEvolved =
        analysis.beforeEvolution != null && submission.beforeSchemaMerge == null;
    Analysis immediate = analysis.executesText() ? analysis : analysis.outer;
    submission.bindsVariable = immediate != null && bindsVariable(session, immediate);

    for (LogicalPlan part : Commands.parts(result)) {
      if (part != result && part instanceof Command) {
        submission.wholePlan = new WeakReference<>(result);
        shared.submissions().put(part, submission);
      }
    }
  }

  /** Spark 4.1 parses the text apart, with the values of the USING clause in it as literals. */
  private boolean bindsVariable(SparkSession session, Analysis immediate) {
    Submission parsed = immediate.parsed;
    String sql = parsed == null ? null : parsed.sql;
    if (parsed == null || sql == null || immediate.innerSql == null) {
      return false;
    }
    EarlierRows earlier = shared.earlier().inReachOf(session, parsed.place);
    String lower = sql.toLowerCase(Locale.ROOT);
    int using = lower.lastIndexOf("using");
    return using >= 0
        && Arrays.stream(lower.substring(using).split("\\W+", -1))
            .anyMatch(word -> !earlier.heldByAny(word).isEmpty());
  }

  /** After `spark.stop()`, Spark 3 still runs commands that need no job, but posts no event. */
  private void recordIfStopped(SparkSession session, LogicalPlan result) {
    if (tracker.isStopped() && Commands.isCommand(Commands.parts(result).get(0))) {
      Statement statement = tracker.open(session, shared.here());
      statement.submittedAs(shared.submissions().of(result));
      shared.reader().read(statement, result, result, shared.here());
      tracker.closeUnknown(statement, "Spark had stopped, and so reported no end of the statement");
    }
  }

  /** The statement inside an EXECUTE IMMEDIATE that failed; null if there is none to be had. */
  private static @Nullable LogicalPlan parseImmediate(SparkSession session, Analysis analysis) {
    String sql = analysis.immediateSql();
    try {
      LogicalPlan inner = sql == null ? null : session.sessionState().sqlParser().parsePlan(sql);
      // Spark 4.1 runs a command before it refuses an INTO, and that command has its own record.
      return inner != null && analysis.innerSql != null && Commands.isCommand(inner) ? null : inner;
    } catch (Exception refused) {
      return null;
    }
  }

  /** A script's result is analyzed under the script's tracker; `show` copies a command's rows. */
  private static boolean isReturnedRows(QueryPlanningTracker planning) {
    return planning.phases().contains(QueryPlanningTracker.PARSING())
        || SparkInternals.COPY_COMMAND_ROWS.isRunning();
  }

  private void finishCall(
      Statement call, Analysis analysis, @Nullable LogicalPlan result, @Nullable Throwable error) {
    tracker.leave(call);
    call.submittedAs(analysis.submission(null));
    if (result != null) {
      tracker.accountFor(result);
      call.attempt(Part.METADATA, () -> noteOutcome(call, result));
    }
    tracker.close(call, error);
  }

  private static void noteOutcome(Statement call, LogicalPlan result) {
    ProcedureCall procedure = call.facts().procedure();
    List<InternalRow> rows;
    if (result instanceof CommandResult returned) {
      rows = Scalas.list(returned.rows());
    } else if (result instanceof LocalRelation returned) {
      rows = Scalas.list(returned.data());
    } else {
      call.omissions.add(
          Part.METADATA, OmissionCode.CHANGES_NOT_SEEN, "the procedure's rows are not known");
      return;
    }
    if (procedure != null) {
      call.procedureReturned(
          ProcedureOutcome.of(procedure.name(), Scalas.list(result.output()), rows));
    }
  }
}
