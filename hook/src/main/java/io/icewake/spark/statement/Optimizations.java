package io.icewake.spark.statement;

import io.icewake.model.Part;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.plan.Datasets;
import io.icewake.spark.plan.Names;
import io.icewake.spark.plan.Operations;
import io.icewake.spark.plan.ScanFinder;
import io.icewake.spark.support.Weak;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/** Takes the optimizer's signals, which tell of failures and reads that no execution shows. */
public final class Optimizations {
  private final Statements statements;

  /** Spark 3.5 optimizes a plan again each time it is asked for one that failed. */
  private final Set<QueryPlanningTracker> failed = Weak.set();

  Optimizations(Statements statements) {
    this.statements = statements;
  }

  public void begin() {
    ThreadState.current().plannedScans = new ArrayList<>();
  }

  public void scanned(String table, long snapshotId) {
    List<Scan> planned = ThreadState.current().plannedScans;
    if (planned != null) {
      planned.add(new Scan(table, snapshotId, null, null, false));
    }
  }

  public void succeeded(
      SparkSession session, LogicalPlan plan, LogicalPlan optimized, QueryPlanningTracker tracker) {
    ThreadState thread = ThreadState.current();
    List<Scan> planned = thread.plannedScans;
    thread.plannedScans = null;
    if (planned != null && !planned.isEmpty() && plan.containsPattern(TreePattern.AGGREGATE())) {
      fileUnderLocalScans(session, optimized, planned);
    }
    Statement open = thread.statement;
    boolean mayBeRdd = open == null ? !statements.inExecution() : open.takesRowsAsRdd;
    if (!mayBeRdd || thread.inAnalysis() || !CallSite.isIn("toRdd")) {
      return;
    } else if (open != null) {
      open.scans.add(optimized); // A v1 sink, such as JDBC, takes its rows as an RDD.
    } else if (!isPlanningABatch()) {
      Statement statement = describe(session, plan, tracker);
      statement.scans.add(optimized);
      statement.omissions.add(Part.OUTCOME, Executions.RUNS_LATER);
      if (!statement.onlySamplesFiles()) {
        statements.finish(statement, null);
      }
    }
  }

  /** Spark's servers plan a query before they execute it, so no execution has this failure. */
  public void failed(
      SparkSession session, LogicalPlan plan, QueryPlanningTracker tracker, Throwable error) {
    ThreadState thread = ThreadState.current();
    thread.plannedScans = null;
    boolean isOwn = thread.statement == null && !thread.inAnalysis() && !statements.inExecution();
    if (isOwn && !isPlanningABatch() && failed.add(tracker)) {
      statements.finish(describe(session, plan, tracker), error);
    }
  }

  /** Whether this failed execution only repeats a failure that has its record. */
  boolean takeFailure(QueryPlanningTracker tracker) {
    return failed.remove(tracker);
  }

  /** A failure between batches ends the streaming query, and is recorded as that. */
  boolean isPlanningABatch() {
    return ThreadState.current().statement == null
        && Thread.currentThread().getName().startsWith("stream execution thread");
  }

  private Statement describe(
      SparkSession session, LogicalPlan given, QueryPlanningTracker tracker) {
    LogicalPlan plan = statements.analyses.withoutCaches(given, tracker);
    Statement statement = statements.create(session, statements.here);
    statements.setSource(statement, null, plan, statements.here);
    statements.read(statement, plan, Operations.of(plan));
    return statement;
  }

  private void fileUnderLocalScans(
      SparkSession session, LogicalPlan optimized, List<Scan> planned) {
    Datasets datasets = new Datasets(new Names(session));
    for (DataSourceV2ScanRelation relation : ScanFinder.scansIn(optimized)) {
      IcebergTable table =
          relation.scan() instanceof LocalScan
              ? datasets.icebergOf(relation.relation().table(), Map.of())
              : null;
      if (table != null) {
        statements.recorder.answeredByMetadata.put(
            relation.scan(),
            planned.stream().filter(scan -> scan.table().equals(table.name())).toList());
      }
    }
  }
}
