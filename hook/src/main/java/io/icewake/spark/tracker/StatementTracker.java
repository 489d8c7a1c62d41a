package io.icewake.spark.tracker;

import io.icewake.model.OmissionCode;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.spark.command.Operations;
import io.icewake.spark.dataset.Datasets;
import io.icewake.spark.dataset.Names;
import io.icewake.spark.identity.Surroundings;
import io.icewake.spark.internals.SparkInternals;
import io.icewake.spark.record.Outcome;
import io.icewake.spark.record.Recorder;
import io.icewake.spark.statement.Discard;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.statement.Submission;
import io.icewake.spark.support.Causes;
import io.icewake.spark.support.Faults;
import io.icewake.spark.support.WeakIdentityMap;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/**
 * Opens and closes every statement of a driver, and sees to it that each gets one record.
 *
 * <p>Spark shows one statement several times: an exception passes through each of its layers, a
 * failed plan is planned again, and a command's rows are handed back by a query. Each time it shows
 * the same object, the <em>evidence</em>, and the tracker keeps the evidence that is accounted for.
 */
public final class StatementTracker {
  /** Threads that a procedure starts inherit this. Keys that begin with `spark` can be SET. */
  private static final String CALL_PROPERTY = "icewake.call";

  /** An execution that has begun: the whole of a statement, a part of one, or neither. */
  public record Execution(@Nullable Statement statement, boolean isRoot) {}

  private final SparkContext context;
  private final Recorder recorder;
  private final EarlierQueries earlier;
  private final Faults faults;

  /** By evidence: the statement that is still waiting for more of it, if one is. */
  private final WeakIdentityMap<Object, Optional<Statement>> accounted = new WeakIdentityMap<>();

  private final Map<Long, Execution> executions = new ConcurrentHashMap<>();
  private final Map<String, Statement> calls = new ConcurrentHashMap<>();
  private final Map<Thread, Statement> withoutPlan = new ConcurrentHashMap<>();
  private final Map<Discard, LongAdder> discarded = new EnumMap<>(Discard.class);
  private volatile boolean stopped;

  public StatementTracker(
      SparkContext context, Recorder recorder, EarlierQueries earlier, Faults faults) {
    this.context = context;
    this.recorder = recorder;
    this.earlier = earlier;
    this.faults = faults;
    for (Discard reason : Discard.values()) {
      discarded.put(reason, new LongAdder());
    }
  }

  // Opening.

  /** A new statement, which must be closed or discarded. */
  public Statement open(SparkSession session, Surroundings where) {
    closeUnplannedWrite();
    earlier.noteThatThreadMovedOn();
    Statement statement = new Statement(new Datasets(new Names(session)), faults);
    statement.attempt(Part.CAPTURE, () -> statement.calledBy(where.caller(session)));
    statement.runsInside(ThreadState.current().statement());
    return statement;
  }

  /** The same, unless the evidence, or a cause of an exception, belongs to another statement. */
  public @Nullable Statement openOnce(Object evidence, SparkSession session, Surroundings where) {
    if (isAccountedFor(evidence)) {
      return null;
    }
    accountFor(evidence);
    return open(session, where);
  }

  public void accountFor(Object evidence) {
    accounted.put(evidence, Optional.empty());
  }

  public boolean isAccountedFor(Object evidence) {
    return evidence instanceof Throwable thrown
        ? Causes.of(thrown).stream().anyMatch(cause -> accounted.get(cause) != null)
        : accounted.get(evidence) != null;
  }

  /** Returns whether it was accounted for. When it shows again, that is a new statement. */
  public boolean release(Object evidence) {
    return accounted.remove(evidence) != null;
  }

  /** The multi-table INSERT that has run some of the parts of this submission. */
  public @Nullable Statement waitingFor(Submission submission) {
    Optional<Statement> waiting = accounted.get(submission);
    return waiting == null ? null : waiting.orElse(null);
  }

  // Running.

  /** Makes the statement the one that this thread's signals belong to. */
  public void enter(Statement statement) {
    statement.life.enter();
    ThreadState.current().enter(statement);
    if (statement.facts().operation() == Operation.CALL) {
      calls.put(statement.id, statement);
      context.setLocalProperty(CALL_PROPERTY, statement.id);
    }
  }

  public void leave(Statement statement) {
    ThreadState.current().leave(statement);
    statement.runsAs(null);
    statement.life.leave();
    if (statement.facts().operation() == Operation.CALL) {
      calls.remove(statement.id);
      context.setLocalProperty(CALL_PROPERTY, null);
    }
  }

  /** Looks at the targets of DDL or a CALL, and notes in the journal that a write is under way. */
  public void prepare(Statement statement) {
    if (!Operations.writesRows(statement.facts().operation())) {
      statement.attempt(Part.METADATA, () -> CatalogTargets.load(statement));
    }
    noteProgress(statement);
  }

  public void noteProgress(Statement statement) {
    if (!statement.facts().outputs().isEmpty()) {
      recorder.begin(statement);
    }
  }

  public void started(long executionId, Execution execution) {
    ThreadState.current().unexecuted = null;
    executions.put(executionId, execution);
  }

  /** Null if the hook did not see the execution start. */
  public @Nullable Execution ended(long executionId) {
    return executions.remove(executionId);
  }

  public @Nullable Statement statementOf(long executionId) {
    Execution execution = executions.get(executionId);
    return execution == null ? null : execution.statement();
  }

  /** The statement that this thread works for. Pool threads may name one that ended long ago. */
  public @Nullable Statement enclosing(@Nullable Long executionId) {
    Statement own = ThreadState.current().statement();
    if (own != null) {
      return own;
    }
    String call = calls.isEmpty() ? null : context.getLocalProperty(CALL_PROPERTY);
    Statement inherited = call == null ? null : calls.get(call);
    Execution execution = executionId == null ? null : executions.get(executionId);
    return inherited != null || execution == null ? inherited : execution.statement();
  }

  /** The execution that this thread is in, or that the thread which started it was in. */
  public @Nullable Long executionId() {
    long id = NumberUtils.toLong(context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()), -1);
    return id < 0 ? null : id;
  }

  // Closing.

  public void close(Statement statement, @Nullable Throwable thrown) {
    if (thrown != null) {
      accountFor(thrown);
    }
    finish(statement, Outcome.of(statement, thrown));
  }

  /** Ends one of the statement's root executions, and with the last or a failed one, itself. */
  public void closePart(Statement statement, @Nullable Throwable thrown) {
    Submission submission = statement.submission();
    if (!statement.life.endPart(thrown != null) && submission != null) {
      accounted.put(submission, Optional.of(statement));
      return;
    } else if (submission != null && submission.wholePlan != null) {
      accounted.remove(submission);
    }
    close(statement, thrown);
  }

  /** The statement is null if the reason was plain before one was opened. */
  public void discard(@Nullable Statement statement, Discard reason) {
    if (statement != null) {
      statement.life.discard();
    }
    Objects.requireNonNull(discarded.get(reason)).increment();
  }

  public long discarded(Discard reason) {
    return Objects.requireNonNull(discarded.get(reason)).sum();
  }

  /** For a statement whose end the hook cannot see. */
  public void closeUnknown(Statement statement, String reason) {
    statement.omissions.add(Part.OUTCOME, OmissionCode.END_NOT_SEEN, reason);
    finish(statement, Outcome.UNKNOWN);
  }

  /** If Spark ever fails to end an execution, the thread's later statements must not join it. */
  public void closeAbandoned() {
    Statement left = ThreadState.current().statement();
    if (left != null && left.execution() != null) {
      leave(left);
      executions.values().removeIf(each -> each.statement() == left);
      closeUnknown(left, "Spark reported no end of the statement");
    }
  }

  /**
   * `insertInto` loads its table before it has a plan, and no signal tells if that fails. The
   * statement waits here until the writer has a plan, or the thread is seen to have left it.
   */
  public void awaitPlan(Statement write) {
    write.life.lastSeenAt(Instant.now());
    Statement earlierWrite = withoutPlan.put(Thread.currentThread(), write);
    if (earlierWrite != null) {
      closeWithoutPlan(earlierWrite);
    }
  }

  /** The writer has a plan, which takes the usual way to its record. */
  public void stopAwaitingPlan() {
    if (isAwaitingPlan() && SparkInternals.INSERT_INTO.isRunning()) {
      discard(withoutPlan.remove(Thread.currentThread()), Discard.SUPERSEDED);
    }
  }

  public boolean isStopped() {
    return stopped;
  }

  public void stop() {
    stopped = true;
    withoutPlan.values().forEach(this::closeWithoutPlan);
    withoutPlan.clear();
  }

  private boolean isAwaitingPlan() {
    return !withoutPlan.isEmpty() && withoutPlan.containsKey(Thread.currentThread());
  }

  private void closeUnplannedWrite() {
    if (isAwaitingPlan() && !SparkInternals.INSERT_INTO.isRunning()) {
      closeWithoutPlan(Objects.requireNonNull(withoutPlan.remove(Thread.currentThread())));
    }
  }

  private void closeWithoutPlan(Statement write) {
    write.omissions.add(
        Part.TABLES,
        OmissionCode.UNRESOLVED,
        "the writer failed before it had a plan, so its sources and error are unknown");
    finish(write, Outcome.FAILED);
  }

  private void finish(Statement statement, Outcome outcome) {
    statement.life.close();
    if (outcome.succeeded()) {
      statement.attempt(Part.CAPTURE, () -> earlier.noteVariables(statement));
    }
    recorder.finish(statement, outcome);
  }
}
