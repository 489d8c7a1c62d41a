package io.icewake.spark.statement;

import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.spark.iceberg.CommitEvent;
import io.icewake.spark.metadata.ProcedureOutcome;
import io.icewake.spark.plan.Commands;
import io.icewake.spark.plan.Operations;
import io.icewake.spark.plan.ProcedureCall;
import io.icewake.spark.support.Scalas;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import org.jspecify.annotations.Nullable;

/** Takes the start and end of Spark's executions, and decides which of them are statements. */
public final class Executions {
  static final String RUNS_LATER = "the rows are read later, as the caller asks for them";
  private static final Set<String> LAZY_ACTIONS = Set.of("toLocalIterator", "rdd", "javaToPython");

  /** An execution that has begun: the whole of a statement, a part of one, or neither. */
  private record Open(@Nullable Statement statement, boolean isRoot) {}

  /** The end of an execution. The name is the action's, such as `collect`. */
  public record End(
      long id,
      QueryExecution execution,
      @Nullable String name,
      long nanos,
      @Nullable Throwable error) {}

  private final Statements statements;
  private final Map<Long, Open> open = new ConcurrentHashMap<>();

  Executions(Statements statements) {
    this.statements = statements;
  }

  /** Takes an execution that has a physical plan. One without has only its end. */
  public void started(long id, long rootId, QueryExecution execution, Surroundings where) {
    if (id == rootId) {
      closeAbandoned();
    }
    Statement parent = statements.enclosing(id == rootId ? null : rootId);
    if (parent != null && !parent.hostsStatements) {
      open.put(id, new Open(parent, false));
      statements.recorder.attempt(
          parent,
          Part.SNAPSHOTS,
          () -> PhysicalWrites.startNested(parent, execution, statements, where));
      return;
    }
    Statement statement = statementOf(execution, parent, where);
    open.put(id, new Open(statement, true));
    if (statement == null) {
      return;
    }
    statements.enter(statement);
    SparkPlan physical = execution.executedPlan();
    statement.running = physical;
    statements.recorder.attempt(
        statement, Part.SNAPSHOTS, () -> PhysicalWrites.start(statement, physical, where));
    if (where.isLive()) {
      statements.prepare(statement);
    } else if (!statement.facts.outputs().isEmpty()
        && !Operations.writesRows(statement.facts.operation())) {
      statement.omissions.add(Part.METADATA, "the target could not be seen before the statement");
    }
  }

  public void ended(End end, Surroundings where) {
    Open began = open.remove(end.id());
    Statement statement = began == null ? null : began.statement();
    if (began == null) {
      endWithoutStart(end, where);
    } else if (statement != null && !began.isRoot()) {
      addScans(statement, end);
    } else if (statement != null) {
      statements.leave(statement);
      addScans(statement, end);
      statement.running = null;
      statements.recorder.attempt(statement, Part.METADATA, () -> noteResult(statement, end));
      endPart(statement, end);
    }
  }

  public void committed(CommitEvent commit) {
    Statement statement = statements.enclosing(statements.executionId());
    if (statement == null) {
      keepStray(commit);
      return;
    }
    statement.writes.committed(commit);
    // Elsewhere the record follows at once; here more may be long in coming.
    if (statement.facts.operation() == Operation.CALL || statement.partsLeft > 1) {
      statements.recorder.begin(statement);
    }
  }

  /** A commit in no statement is from Iceberg's own API, or from a CALL that the hook missed. */
  public void keepStray(CommitEvent commit) {
    ThreadState thread = ThreadState.current();
    if (thread.strayCommits == null || thread.strayCommits.size() > 100) {
      thread.strayCommits = new ArrayList<>();
    }
    thread.strayCommits.add(commit);
  }

  @Nullable Statement statementOf(long executionId) {
    Open found = open.get(executionId);
    return found == null ? null : found.statement();
  }

  /** The statement that a root execution begins or goes on with; null if it is none. */
  private @Nullable Statement statementOf(
      QueryExecution execution, @Nullable Statement host, Surroundings where) {
    if (Streams.isBatch(execution)) {
      Statement batch = statements.create(execution.sparkSession(), where);
      statements.streams.startBatch(batch, execution);
      return batch;
    } else if (Echoes.isEcho(execution, statements.submissions.echoes)) {
      return null;
    }
    Submission submission = statements.submissions.of(execution.analyzed());
    if (submission != null && submission.begun != null) {
      return submission.begun;
    }
    LogicalPlan whole =
        submission == null || submission.wholePlan == null ? null : submission.wholePlan.get();
    LogicalPlan plan = whole != null ? whole : execution.analyzed();
    Operation operation =
        submission != null && submission.isMerge ? Operation.MERGE : Operations.of(plan);
    if (operation == Operation.QUERY && ThreadState.current().inAnalysis()) {
      return null; // The analyzer is sampling a file for its schema.
    }
    Statement statement = statements.create(execution.sparkSession(), where);
    statement.joinBatchOf(host);
    statements.setSource(
        statement, submission == null ? null : submission.sql, execution.logical(), where);
    statements.read(statement, plan, operation);
    if (statement.onlySamplesFiles() || Echoes.isClientEcho(statement, plan)) {
      return null;
    }
    statement.explained = Commands.explained(plan);
    statement.takesRowsAsRdd = plan instanceof RunnableCommand && Operations.writesRows(operation);
    if (submission != null) {
      adopt(statement, submission, plan != execution.analyzed() ? Commands.parts(plan).size() : 1);
    }
    return statement;
  }

  private static void adopt(Statement statement, Submission submission, int parts) {
    statement.nanos = submission.takeNanos();
    statement.partsLeft = parts;
    if (parts > 1) {
      submission.begun = statement;
      statement.inParts = submission;
    }
    for (Written written : statement.writes.list()) {
      written.beforeSchemaMerge = submission.beforeSchemaMerge;
    }
  }

  /** A fault at an execution's start leads here too. Whatever happens, it gets a record. */
  private void endWithoutStart(End end, Surroundings where) {
    try {
      endedUnplanned(end, where);
    } catch (Throwable fault) {
      Statement bare = statements.create(end.execution().sparkSession(), where);
      statements.recorder.noteFault(bare, Part.TABLES, fault);
      endPart(bare, end);
    }
  }

  /** It failed in planning, or it is how Spark 4 reports a failed analysis. */
  private void endedUnplanned(End end, Surroundings where) {
    ThreadState thread = ThreadState.current();
    Throwable error = end.error();
    QueryExecution execution = end.execution();
    Statement parent = statements.enclosing(null);
    if ((parent != null && !parent.hostsStatements)
        || statements.optimizations.takeFailure(execution.tracker())) {
      return;
    } else if (error == null || !"analyze".equals(end.name())) {
      Statement statement = statementOf(execution, parent, where);
      if (statement != null) {
        endPart(statement, end);
      }
    } else if (!statements.isRecorded(error)
        && !thread.inAnalysis()
        && !Commands.isLookUp(execution.logical())) {
      Statement statement = statements.create(execution.sparkSession(), where);
      statements.setSource(statement, null, execution.logical(), where);
      statements.analyses.readFailed(statement, execution.logical(), error, null);
      statements.finish(statement, error);
    }
  }

  private void endPart(Statement statement, End end) {
    statement.nanos += end.nanos();
    if (--statement.partsLeft > 0 && end.error() == null) {
      return;
    }
    if (statement.inParts != null) {
      statement.inParts.begun = null;
    }
    if (end.name() != null && LAZY_ACTIONS.contains(end.name())) {
      statement.omissions.add(Part.OUTCOME, RUNS_LATER);
    }
    statements.finish(statement, end.error());
  }

  private void addScans(Statement statement, End end) {
    if (!statement.facts.inputs().isEmpty()) {
      statements.recorder.attempt(
          statement, Part.SNAPSHOTS, () -> statement.scans.add(end.execution().executedPlan()));
    }
  }

  private static void noteResult(Statement statement, End end) {
    ProcedureCall procedure = statement.facts.procedure();
    // A command keeps its rows, so collecting them does not run it again.
    if (procedure != null
        && end.error() == null
        && end.execution().executedPlan() instanceof V2CommandExec call) {
      statement.procedureOutcome =
          ProcedureOutcome.of(
              procedure.name(), Scalas.list(call.output()), List.of(call.executeCollect()));
    }
  }

  /** If Spark ever fails to end an execution, the thread's later statements must not join it. */
  private void closeAbandoned() {
    Statement left = ThreadState.current().statement;
    if (left != null && left.running != null) {
      statements.leave(left);
      open.values().removeIf(each -> each.statement() == left);
      left.omissions.add(Part.OUTCOME, "Spark reported no end of the statement");
      statements.recorder.finish(left, Outcome.UNKNOWN);
    }
  }
}
