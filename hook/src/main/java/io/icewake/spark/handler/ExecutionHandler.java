package io.icewake.spark.handler;

import io.icewake.model.Api;
import io.icewake.model.OmissionCode;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.spark.command.ClassifiedPlan;
import io.icewake.spark.command.Commands;
import io.icewake.spark.command.Operations;
import io.icewake.spark.identity.Surroundings;
import io.icewake.spark.internals.SparkInternals;
import io.icewake.spark.internals.neighbour.Kyuubi;
import io.icewake.spark.line.Line;
import io.icewake.spark.line.SparkLine;
import io.icewake.spark.metadata.ProcedureOutcome;
import io.icewake.spark.plan.PlanFacts;
import io.icewake.spark.plan.ProcedureCall;
import io.icewake.spark.scan.RowCounts;
import io.icewake.spark.statement.Discard;
import io.icewake.spark.statement.PhysicalWrites;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.statement.StatementKind;
import io.icewake.spark.statement.StreamingQueryRun;
import io.icewake.spark.statement.Submission;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.tracker.StatementTracker;
import io.icewake.spark.tracker.StatementTracker.Execution;
import io.icewake.spark.tracker.ThreadState;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import org.jspecify.annotations.Nullable;

/** Takes the start and end of Spark's executions, and decides which of them are statements. */
public final class ExecutionHandler {
  /** The end of an execution. The name is the action's, such as `collect`. */
  public record End(
      long id,
      QueryExecution execution,
      @Nullable String name,
      long nanos,
      @Nullable Throwable error) {}

  private final Shared shared;
  private final StatementTracker tracker;

  public ExecutionHandler(Shared shared) {
    this.shared = shared;
    this.tracker = shared.tracker();
  }

  /**
   * Takes an execution that has a physical plan. One without has only its end.
   *
   * @param rootId that of the outermost execution around it, if Spark tells
   */
  public void started(
      long id, @Nullable Long rootId, QueryExecution execution, Surroundings where) {
    boolean isOutermost = rootId != null && rootId == id;
    if (isOutermost) {
      tracker.closeAbandoned();
    }
    Statement parent = tracker.enclosing(isOutermost ? null : rootId);
    if (parent != null && !parent.is(StatementKind.FOREACH_BATCH)) {
      tracker.started(id, new Execution(parent, false));
      startNested(parent, execution, where);
      return;
    }
    Statement statement = statementOf(execution, parent, where);
    tracker.started(id, new Execution(statement, true));
    if (statement == null) {
      return;
    }
    tracker.enter(statement);
    statement.runsAs(execution);
    statement.attempt(
        Part.SNAPSHOTS,
        () -> PhysicalWrites.start(statement, execution.executedPlan(), where.isLive()));
    if (where.isLive()) {
      tracker.prepare(statement);
    } else if (!statement.facts().outputs().isEmpty()
        && !Operations.writesRows(statement.facts().operation())) {
      statement.omissions.add(
          Part.METADATA,
          OmissionCode.CHANGES_NOT_SEEN,
          "the target could not be seen before the statement");
    }
  }

  public void ended(End end, Surroundings where) {
    Execution began = tracker.ended(end.id());
    Statement statement = began == null ? null : began.statement();
    if (began == null) {
      endWithoutStart(end, where);
    } else if (statement != null && !began.isRoot()) {
      addScans(statement, end, readsLater(statement, end, where));
    } else if (statement != null) {
      tracker.leave(statement);

      boolean readsLater = readsLater(statement, end, where);
      if (readsLater) {
        statement.noteThatRowsAreReadLater();
      }
      addScans(statement, end, readsLater);
      if (end.error() == null) {
        statement.attempt(Part.METADATA, () -> noteResult(statement, end));
      }
      endPart(statement, end);
    }
  }

  private void startNested(Statement parent, QueryExecution execution, Surroundings where) {
    if (parent.is(StatementKind.UNKNOWN_COMMAND)
        && NonStatements.reasonFor(execution, tracker) != Discard.COMMAND_RESULT) {
      parent.attempt(
          Part.TABLES,
          () -> {
            PlanFacts nested =
                shared.reader().readerFor(parent).read(ClassifiedPlan.of(execution.analyzed()));
            parent.learn(parent.facts().plus(nested));
          });
    }
    parent.attempt(
        Part.SNAPSHOTS, () -> PhysicalWrites.startNested(parent, execution, where.isLive()));
  }

  /** The statement that a root execution begins or goes on with; null if it is none. */
  private @Nullable Statement statementOf(
      QueryExecution execution, @Nullable Statement host, Surroundings where) {
    SparkLine.Batch batch = Line.SPARK.batchOf(execution);
    if (batch != null) {
      return batchOf(batch, execution, where);
    }
    Discard reason = NonStatements.reasonFor(execution, tracker);
    if (reason != null) {
      tracker.discard(null, reason);
      return null;
    }
    Submission submission = shared.submissions().of(execution.analyzed());
    Statement waiting = submission == null ? null : tracker.waitingFor(submission);
    if (waiting != null) {
      return waiting;
    }
    LogicalPlan whole =
        submission == null || submission.wholePlan == null ? null : submission.wholePlan.get();
    LogicalPlan plan = whole != null ? whole : execution.analyzed();
    Statement statement = tracker.open(execution.sparkSession(), where);
    statement.runsInside(host);
    statement.submittedAs(submission);
    shared.reader().read(statement, execution.logical(), plan, where);
    reason = NonStatements.reasonFor(statement, plan);
    if (reason != null) {
      tracker.discard(statement, reason);
      return null;
    }
    List<LogicalPlan> parts = Commands.parts(plan);
    statement.life.decide(
        kindOf(statement, parts.get(0)), plan != execution.analyzed() ? parts.size() : 1);
    if (submission != null && submission.beforeSchemaMerge != null) {
      statement
          .writes
          .list()
          .forEach(each -> each.beforeSchemaMerge = submission.beforeSchemaMerge);
    }
    return statement;
  }

  private static StatementKind kindOf(Statement statement, LogicalPlan command) {
    Operation operation = statement.facts().operation();
    try {
      if (command instanceof RunnableCommand && Operations.writesRows(operation)) {
        return StatementKind.V1_WRITE;
      } else if (operation == Operation.EXPLAIN || operation == Operation.DESCRIBE) {
        statement.willAnalyze(Commands.shapeOf(command).explained());
      } else if (operation == Operation.OTHER
          && command instanceof Command
          && Commands.shapeOf(command).isUnknown()) {
        return StatementKind.UNKNOWN_COMMAND;
      }
    } catch (RuntimeException | LinkageError fault) {
      statement.noteFault(Part.TABLES, fault);
    }
    return StatementKind.PLAIN;
  }

  private Statement batchOf(SparkLine.Batch batch, QueryExecution execution, Surroundings where) {
    Statement statement = tracker.open(execution.sparkSession(), where);
    StreamingQueryRun run = shared.streams().get(batch.runId());
    if (run == null) {
      statement.isBatchOf(null, null);
      statement.learn(PlanFacts.none(Operation.QUERY));
      statement.omissions.add(
          Part.TABLES, OmissionCode.FAULT, "the hook could not read the streaming query's plan");
    } else {
      run.describe(statement, batch.id());
      statement.life.decide(
          run.runsUserCode ? StatementKind.FOREACH_BATCH : StatementKind.PLAIN, 1);
    }
    return statement;
  }

  /** A fault at an execution's start leads here too. Whatever happens, it gets a record. */
  private void endWithoutStart(End end, Surroundings where) {
    try {
      endedUnplanned(end, where);
    } catch (Throwable fault) {
      Statement bare = tracker.open(end.execution().sparkSession(), where);
      bare.noteFault(Part.TABLES, fault);
      endPart(bare, end);
    }
  }

  /** It failed in planning, or it is how Spark 4 reports a failed analysis. */
  private void endedUnplanned(End end, Surroundings where) {
    Throwable error = end.error();
    QueryExecution execution = end.execution();
    Statement parent = tracker.enclosing(null);
    if ((parent != null && !parent.is(StatementKind.FOREACH_BATCH))
        || tracker.release(execution.tracker())) {
      tracker.discard(null, Discard.SUPERSEDED);
    } else if (error == null || !SparkInternals.FAILED_ANALYSIS.equals(end.name())) {
      // Asking for a plan that failed in analysis would have Spark 3 analyze it again.
      boolean failedEarlier =
          error != null
              && !execution.tracker().phases().contains(QueryPlanningTracker.OPTIMIZATION())
              && tracker.isAccountedFor(error);
      Statement statement = failedEarlier ? null : statementOf(execution, parent, where);
      if (failedEarlier) {
        tracker.discard(null, Discard.SUPERSEDED);
      } else if (statement != null) {
        if (error == null) {
          statement.scans.doubt("the hook did not see the statement start");
          statement.omissions.add(
              Part.CAPTURE, OmissionCode.FAULT, "the hook did not see the statement start");
        }
        endPart(statement, end);
      }
    } else if (!ThreadState.current().inAnalysis() && !Commands.isName(execution.logical())) {
      Statement statement = tracker.openOnce(error, execution.sparkSession(), where);
      if (statement != null) {
        shared.reader().readFailed(statement, execution.logical(), error, null, where);
        tracker.close(statement, error);
      }
    }
  }

  private void endPart(Statement statement, End end) {
    statement.life.spend(end.nanos());
    tracker.closePart(statement, end.error());
  }

  /** PySpark's `toLocalIterator` has no name of its own, and Kyuubi's has that of its `collect`. */
  private static boolean readsLater(Statement statement, End end, Surroundings where) {
    if (end.name() != null) {
      return SparkInternals.LAZY_ACTIONS.contains(end.name())
          || (where.isLive() && Kyuubi.collectsLater(end.name()));
    }
    try {
      return where.isLive()
          && statement.batch() == null
          && SparkInternals.PYTHON_ITERATOR.isRunning();
    } catch (LinkageError missing) {
      statement.noteFault(Part.OUTCOME, missing);
      return false;
    }
  }

  private static void addScans(Statement statement, End end, boolean readsLater) {
    if (statement.facts().inputs().isEmpty() || statement.facts().procedure() != null) {
      return;
    }
    RowCounts counts;
    if (readsLater || end.error() != null) {
      counts = RowCounts.UNFINISHED;
    } else if (end.name() == null) {
      boolean ranBatch =
          statement.api() == Api.STREAMING && !statement.is(StatementKind.FOREACH_BATCH);
      counts = ranBatch ? RowCounts.FINAL : RowCounts.FINAL_UNLESS_ZERO;
    } else {
      // A checkpoint that is not eager runs no job either.
      boolean mayBeLazy = SparkInternals.CHECKPOINT_ACTIONS.contains(end.name());
      counts = mayBeLazy ? RowCounts.FINAL_UNLESS_ZERO : RowCounts.FINAL;
    }
    statement.attemptScans(() -> statement.scans.add(end.execution(), counts));
  }

  /** Takes what a statement that succeeded has returned: a procedure's rows, or a checkpoint. */
  private void noteResult(Statement statement, End end) {
    ProcedureCall procedure = statement.facts().procedure();
    RDD<?> wrapped = statement.wrappedRdd();
    // A command keeps its rows, so collecting them does not run it again.
    if (procedure != null && end.execution().executedPlan() instanceof V2CommandExec call) {
      statement.procedureReturned(
          ProcedureOutcome.of(
              procedure.name(), Scalas.list(call.output()), List.of(call.executeCollect())));
    } else if (wrapped != null
        && end.name() != null
        && SparkInternals.CHECKPOINT_ACTIONS.contains(end.name())) {
      shared.earlier().noteRdd(statement, wrapped);
    } else if (end.name() != null && SparkInternals.RDD_ACTIONS.contains(end.name())) {
      shared.earlier().noteRdd(statement, end.execution().toRdd());
    }
  }
}
