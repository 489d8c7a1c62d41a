package io.icewake.spark.handler;

import io.icewake.model.Part;
import io.icewake.spark.dataset.Datasets;
import io.icewake.spark.dataset.Names;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.internals.SparkConnect;
import io.icewake.spark.internals.SparkInternals;
import io.icewake.spark.line.Line;
import io.icewake.spark.record.Recorder;
import io.icewake.spark.statement.Discard;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.statement.StatementKind;
import io.icewake.spark.support.Plans;
import io.icewake.spark.tracker.Analysis;
import io.icewake.spark.tracker.OptimizedQuery;
import io.icewake.spark.tracker.StatementTracker;
import io.icewake.spark.tracker.ThreadState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.jspecify.annotations.Nullable;

/** Takes the optimizer's signals, which tell of failures and reads that no execution shows. */
public final class OptimizerHandler {
  private final Shared shared;
  private final StatementTracker tracker;
  private final Recorder recorder;

  public OptimizerHandler(Shared shared, Recorder recorder) {
    this.shared = shared;
    this.tracker = shared.tracker();
    this.recorder = recorder;
  }

  public void begin() {
    shared.earlier().noteThatThreadMovedOn();
    ThreadState.current().plannedScans = new ArrayList<>();
  }

  public void scanned(String table, long snapshotId) {
    List<Scan> planned = ThreadState.current().plannedScans;
    if (planned != null) {
      planned.add(Scan.ofSnapshot(table, snapshotId));
    }
  }

  public void succeeded(
      SparkSession session,
      LogicalPlan plan,
      LogicalPlan optimized,
      QueryPlanningTracker planning) {
    ThreadState thread = ThreadState.current();
    List<Scan> planned = thread.plannedScans;
    thread.plannedScans = null;
    if (planned != null && !planned.isEmpty() && plan.containsPattern(TreePattern.AGGREGATE())) {
      fileUnderLocalScans(session, optimized, planned);
    }
    Analysis analysis = thread.analysis;
    if (analysis != null && Line.SPARK.transposes(analysis.plan)) {
      Statement inner = open(new OptimizedQuery(session, plan, optimized, planning));
      Discard reason = NonStatements.reasonForRead(inner);
      if (reason == null) {
        analysis.transposed.add(inner);
      } else {
        tracker.discard(inner, reason);
      }
    }
    Statement open = thread.statement();
    if (open == null && analysis == null && shared.here().callers().inConnectOperation()) {
      thread.unexecuted = new OptimizedQuery(session, plan, optimized, planning);
    }
    boolean mayBeRdd =
        open == null
            ? tracker.executionId() == null
            : open.is(StatementKind.V1_WRITE) || open.is(StatementKind.FOREACH_BATCH);
    if (!mayBeRdd || thread.inAnalysis() || !SparkInternals.TO_RDD.isRunning()) {
      return;
    } else if (open != null && !open.is(StatementKind.FOREACH_BATCH)) {
      open.scans.add(optimized); // A v1 sink, such as JDBC, takes its rows as an RDD.
    } else if (!thread.isPlanningABatch()) {
      Statement statement = open(new OptimizedQuery(session, plan, optimized, planning));
      statement.noteThatRowsAreReadLater();
      // A reader that is given rows makes its DataFrame of this RDD, so it is noted in any case.
      statement.attempt(Part.CAPTURE, () -> shared.earlier().noteNextRdd(statement));
      closeUnless(NonStatements.reasonForRead(statement), statement);
    }
  }

  /**
   * Spark Connect starts no execution for a query that the optimizer has turned into local rows.
   */
  public void connectOperationFinished() {
    ThreadState thread = ThreadState.current();
    OptimizedQuery query = thread.unexecuted;
    thread.unexecuted = null;
    if (query != null && SparkConnect.isSendingRows()) {
      Discard reason = NonStatements.reasonFor(query.plan(), true, tracker);
      if (reason != null) {
        tracker.discard(null, reason);
      } else {
        Statement statement = open(query);
        closeUnless(NonStatements.reasonFor(statement, query.plan()), statement);
      }
    }
  }

  private Statement open(OptimizedQuery query) {
    Statement statement = tracker.open(query.session(), shared.here());
    read(statement, query.plan(), query.planning());
    statement.attemptScans(() -> statement.scans.add(query.optimized()));
    return statement;
  }

  private void closeUnless(@Nullable Discard reason, Statement statement) {
    if (reason == null) {
      tracker.close(statement, null);
    } else {
      tracker.discard(statement, reason);
    }
  }

  /** Spark's servers plan a query before they execute it, so no execution has this failure. */
  public void failed(
      SparkSession session, LogicalPlan plan, QueryPlanningTracker planning, Throwable error) {
    ThreadState thread = ThreadState.current();
    thread.plannedScans = null;
    if (thread.statement() != null
        || thread.inAnalysis()
        || thread.isPlanningABatch()
        || tracker.executionId() != null) {
      return;
    }
    // Spark 3 optimizes a plan again each time it is asked for one that failed.
    Statement statement = tracker.openOnce(planning, session, shared.here());
    if (statement != null) {
      read(statement, plan, planning);
      tracker.close(statement, error);
    }
  }

  private void read(Statement statement, LogicalPlan given, QueryPlanningTracker planning) {
    LogicalPlan plan = shared.submissions().withoutCaches(given, planning);
    shared.reader().read(statement, plan, plan, shared.here());
  }

  private void fileUnderLocalScans(
      SparkSession session, LogicalPlan optimized, List<Scan> planned) {
    Datasets datasets = new Datasets(new Names(session));
    for (DataSourceV2ScanRelation relation :
        Plans.find(optimized, DataSourceV2ScanRelation.class)) {
      if (relation.scan() instanceof LocalScan local) {
        IcebergTable table = datasets.icebergOf(relation.relation().table(), Map.of());
        if (table != null) {
          recorder.noteAnsweredByMetadata(
              local, planned.stream().filter(scan -> scan.table().equals(table.name())).toList());
        }
      }
    }
  }
}
