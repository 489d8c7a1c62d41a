package io.icewake.spark.statement;

import io.icewake.model.Api;
import io.icewake.model.Cost;
import io.icewake.model.MicroBatch;
import io.icewake.model.OmissionCode;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.model.RecordIds;
import io.icewake.model.mask.MaskedSql;
import io.icewake.spark.dataset.Datasets;
import io.icewake.spark.identity.CallSite;
import io.icewake.spark.identity.Caller;
import io.icewake.spark.plan.PlanFacts;
import io.icewake.spark.scan.ScanFinder;
import io.icewake.spark.support.Faults;
import io.icewake.spark.support.Omissions;
import java.time.Instant;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is under way: all that its record will be made of. Only the tracker creates one,
 * and moves it through its {@link LifeCycle}.
 */
public final class Statement {
  public final String id = RecordIds.next(Instant.now());
  public final Datasets datasets;
  public final LifeCycle life = new LifeCycle();
  public final Omissions omissions = new Omissions();
  public final ScanFinder scans = new ScanFinder();
  public final TargetWrites writes = new TargetWrites();

  private final Faults faults;

  private Caller caller = Caller.UNKNOWN;
  private Api api = Api.SQL;
  private CallSite callSite = CallSite.UNKNOWN;
  private String text = "";
  private @Nullable MaskedSql sql;
  private @Nullable Submission submission;
  private @Nullable StreamingQueryRun stream;
  private @Nullable MicroBatch batch;
  private PlanFacts facts = PlanFacts.none(Operation.OTHER);
  private @Nullable LogicalPlan explained;
  private Map<String, String> procedureOutcome = Map.of();
  private volatile @Nullable Cost cost;
  private @Nullable QueryExecution execution;
  private @Nullable RDD<?> wrappedRdd;

  public Statement(Datasets datasets, Faults faults) {
    this.datasets = datasets;
    this.faults = faults;
  }

  // Who ran it, and how.

  public void calledBy(Caller known) {
    caller = known;
  }

  /** Takes what was known of it before it ran, with the time that had passed by then. */
  public void submittedAs(@Nullable Submission known) {
    submission = known;
    life.spend(known == null ? 0 : known.takeNanos());
  }

  public void isActionAt(CallSite site) {
    api = Api.DATAFRAME;
    callSite = site;
  }

  /** The run is null if the hook could not read its streaming query. */
  public void isBatchOf(@Nullable StreamingQueryRun run, @Nullable MicroBatch own) {
    api = Api.STREAMING;
    stream = run;
    batch = own;
  }

  /** A statement inside `foreachBatch` belongs to the host's micro-batch. */
  public void runsInside(@Nullable Statement host) {
    if (host != null) {
      stream = host.stream;
      batch = host.batch;
    }
  }

  /** The masked text is null if masking failed. */
  public void hasText(String given, @Nullable MaskedSql masked) {
    text = given;
    sql = masked;
  }

  // What it does.

  /** Takes facts whose outputs begin with those that it has already. */
  public void learn(PlanFacts newFacts) {
    writes.expect(newFacts.outputs().subList(facts.outputs().size(), newFacts.outputs().size()));
    facts = newFacts;
  }

  /** Takes the plan that an EXPLAIN will analyze. */
  public void willAnalyze(@Nullable LogicalPlan plan) {
    explained = plan;
  }

  /** Takes its root execution, and null once that has ended. */
  public void runsAs(@Nullable QueryExecution root) {
    execution = root;
  }

  /** Takes an RDD that Spark wrapped in a new DataFrame, and returns whether it is the first. */
  public boolean wrapped(RDD<?> rdd) {
    boolean isFirst = wrappedRdd == null;
    wrappedRdd = isFirst ? rdd : wrappedRdd;
    return isFirst;
  }

  public void procedureReturned(Map<String, String> outcome) {
    procedureOutcome = outcome;
  }

  /** Only the scheduler's thread calls this. */
  public void addCost(Cost stage) {
    Cost before = cost;
    cost =
        before == null
            ? stage
            : new Cost(
                before.cpuMillis() + stage.cpuMillis(),
                before.shuffledBytes() + stage.shuffledBytes(),
                before.spilledBytes() + stage.spilledBytes());
  }

  // What its record will lack.

  /**
   * Runs one step of the capture, and returns whether it succeeded. If not, the record says that
   * this part is affected, and the other steps still run.
   */
  public boolean attempt(Part part, Runnable step) {
    try {
      step.run();
      return true;
    } catch (Throwable fault) {
      noteFault(part, fault);
      return false;
    }
  }

  /** The same for a step that finds scans: if it fails, no table counts as not scanned. */
  public void attemptScans(Runnable step) {
    if (!attempt(Part.SNAPSHOTS, step)) {
      scans.doubt("the hook had a fault");
    }
  }

  public void noteFault(Part part, Throwable fault) {
    omissions.add(part, OmissionCode.FAULT, faults.note(fault));
  }

  public void noteThatRowsAreReadLater() {
    omissions.add(
        Part.OUTCOME,
        OmissionCode.READ_LATER,
        "the rows are read later, as the caller asks for them");
  }

  /** Spark widens the target of a MERGE while it analyzes it, even if nothing runs after that. */
  public void noteThatSchemaMayHaveEvolved() {
    omissions.add(
        Part.METADATA,
        OmissionCode.CHANGES_NOT_SEEN,
        "schema evolution may have changed the target's columns");
  }

  // What is known so far.

  public boolean is(StatementKind kind) {
    return life.kind() == kind;
  }

  public boolean explains(LogicalPlan plan) {
    return explained == plan;
  }

  /** Not masked, and never published. */
  public String text() {
    return text;
  }

  public @Nullable MaskedSql sql() {
    return sql;
  }

  public Caller caller() {
    return caller;
  }

  public Api api() {
    return api;
  }

  public CallSite callSite() {
    return callSite;
  }

  public @Nullable Submission submission() {
    return submission;
  }

  public @Nullable StreamingQueryRun stream() {
    return stream;
  }

  public @Nullable MicroBatch batch() {
    return batch;
  }

  public PlanFacts facts() {
    return facts;
  }

  public Map<String, String> procedureOutcome() {
    return procedureOutcome;
  }

  public @Nullable Cost cost() {
    return cost;
  }

  public @Nullable QueryExecution execution() {
    return execution;
  }

  public @Nullable RDD<?> wrappedRdd() {
    return wrappedRdd;
  }
}
