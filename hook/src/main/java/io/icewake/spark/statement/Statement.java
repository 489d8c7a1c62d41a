package io.icewake.spark.statement;

import io.icewake.model.Api;
import io.icewake.model.DatasetType;
import io.icewake.model.MicroBatch;
import io.icewake.model.Operation;
import io.icewake.model.RecordIds;
import io.icewake.spark.mask.MaskedSql;
import io.icewake.spark.plan.Datasets;
import io.icewake.spark.plan.Input;
import io.icewake.spark.plan.PlanFacts;
import io.icewake.spark.plan.ScanFinder;
import io.icewake.spark.support.Omissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** A statement that is under way: all that its record will be made of. */
final class Statement {
  final String id = RecordIds.next(Instant.now());
  final Datasets datasets;
  final Omissions omissions = new Omissions();
  final ScanFinder scans = new ScanFinder();
  final Writes writes = new Writes();

  Caller caller = Caller.UNKNOWN;
  Api api = Api.SQL;
  CallSite callSite = CallSite.UNKNOWN;
  @Nullable MaskedSql sql;

  /** Not masked, and never published. */
  String text = "";

  PlanFacts facts = PlanFacts.none(Operation.OTHER);
  Map<String, String> procedureOutcome = Map.of();

  /** The tables that a procedure's arguments name as sources. */
  final List<Input> procedureInputs = new ArrayList<>();

  /** The time spent in parsing, analysis and the executions that have ended. */
  long nanos;

  /** The executions yet to end; more than one for a multi-table INSERT on Spark 3.5. */
  int partsLeft = 1;

  /** What leads the later parts to this statement. */
  @Nullable Submission inParts;

  /** The physical plan of the execution that is running. */
  @Nullable SparkPlan running;

  /** Whether its sink is one of Spark's first API, which may run the query as an RDD. */
  boolean takesRowsAsRdd;

  /** The plan that an EXPLAIN will analyze. */
  @Nullable LogicalPlan explained;

  /** A `foreachBatch` batch: what runs inside it are statements of their own. */
  boolean hostsStatements;

  @Nullable StreamRun stream;
  @Nullable MicroBatch batch;

  /** The statement that was open on the thread when this one began. */
  @Nullable Statement outer;

  Statement(Datasets datasets) {
    this.datasets = datasets;
  }

  /**
   * A reader that infers a schema is no action of the user's, unless it was given a table's rows.
   */
  boolean onlySamplesFiles() {
    return callSite.inReader()
        && facts.operation() == Operation.QUERY
        && facts.inputs().stream().allMatch(input -> input.dataset().type() == DatasetType.PATH);
  }

  void joinBatchOf(@Nullable Statement host) {
    if (host != null) {
      stream = host.stream;
      batch = host.batch;
    }
  }
}
