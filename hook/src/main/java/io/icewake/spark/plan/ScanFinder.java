package io.icewake.spark.plan;

import io.icewake.spark.iceberg.Iceberg;
import io.icewake.spark.iceberg.Icebergs;
import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Scalas;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.DataSourceScanExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.MicroBatchScanExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Gathers the scans of a statement's physical plans. */
public final class ScanFinder {
  /** Adaptive execution copies a scan's node; only the copy that ran has counted rows. */
  private static final class Found {
    final Object scan;
    final boolean cached;
    @Nullable SparkPlan node;

    Found(Object scan, boolean cached) {
      this.scan = scan;
      this.cached = cached;
    }
  }

  private final IdentityHashMap<Object, Found> byScan = new IdentityHashMap<>();
  private final List<Found> found = new ArrayList<>();

  public synchronized void add(SparkPlan root) {
    walk(root, false, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  /** For a plan that is run as an RDD, and so has no execution. */
  public synchronized void add(LogicalPlan optimized) {
    for (DataSourceV2ScanRelation relation : scansIn(optimized)) {
      note(relation.scan(), null, false);
    }
  }

  /**
   * The facts of the scans found so far.
   *
   * @param answeredByMetadata the scans that Iceberg made to answer an aggregate while planning
   */
  public synchronized List<ScanFacts> facts(
      Datasets datasets, Map<Object, List<Scan>> answeredByMetadata) {
    List<ScanFacts> facts = new ArrayList<>();
    for (Found each : found) {
      SparkPlan node = each.node;
      Scan scan = describe(each.scan, node, datasets);
      if (scan != null) {
        facts.add(
            new ScanFacts(scan, node == null ? null : metric(node, "numOutputRows"), each.cached));
      }
      for (Scan planned : answeredByMetadata.getOrDefault(each.scan, List.of())) {
        facts.add(new ScanFacts(planned, 0L, each.cached));
      }
    }
    return facts;
  }

  public static List<DataSourceV2ScanRelation> scansIn(LogicalPlan optimized) {
    List<DataSourceV2ScanRelation> scans = new ArrayList<>();
    Deque<LogicalPlan> pending = new ArrayDeque<>(List.of(optimized));
    while (!pending.isEmpty()) {
      LogicalPlan node = pending.pop();
      if (node instanceof DataSourceV2ScanRelation scan) {
        scans.add(scan);
      } else if (node.containsPattern(TreePattern.PLAN_EXPRESSION())) {
        pending.addAll(Scalas.list(node.subqueries()));
      }
      pending.addAll(Scalas.list(node.children()));
    }
    return scans;
  }

  static @Nullable Long metric(SparkPlan node, String name) {
    SQLMetric metric = Scalas.orNull(node.metrics().get(name));
    return metric == null ? null : Math.max(0, metric.value());
  }

  private void walk(SparkPlan root, boolean cached, Set<SparkPlan> seen) {
    Deque<SparkPlan> pending = new ArrayDeque<>();
    pending.push(root);
    while (!pending.isEmpty()) {
      SparkPlan node = pending.pop();
      if (!seen.add(node)) {
        continue;
      }
      if (node instanceof AdaptiveSparkPlanExec adaptive) {
        // The final plan lacks the stages that turned out empty, though they were read.
        pending.add(adaptive.executedPlan());
        pending.add(adaptive.inputPlan());
      } else if (node instanceof QueryStageExec stage) {
        pending.add(stage.plan());
      } else if (node instanceof InMemoryTableScanExec cache) {
        walk(cache.relation().cachedPlan(), true, seen);
      } else {
        noteLeaf(node, cached);
        pending.addAll(Scalas.list(node.subqueries()));
        pending.addAll(Scalas.list(node.children()));
      }
    }
  }

  private void noteLeaf(SparkPlan node, boolean cached) {
    if (node instanceof BatchScanExec batch) {
      note(batch.scan(), node, cached);
    } else if (node instanceof MicroBatchScanExec batch) {
      note(batch.stream(), node, cached);
    } else if (node instanceof DataSourceScanExec || Nodes.name(node).equals("HiveTableScanExec")) {
      note(node.productElement(node instanceof DataSourceScanExec ? 1 : 0), node, cached);
    } else if (node instanceof LocalTableScanExec && node.logicalLink().isDefined()) {
      for (DataSourceV2ScanRelation relation : scansIn(node.logicalLink().get())) {
        note(relation.scan(), null, cached);
      }
    }
  }

  private void note(Object scan, @Nullable SparkPlan node, boolean cached) {
    Found known = byScan.get(scan);
    if (known == null) {
      known = new Found(scan, cached);
      byScan.put(scan, known);
      found.add(known);
    }
    if (known.node == null || (node != null && rows(node) > rows(known.node))) {
      known.node = node;
    }
  }

  private static long rows(SparkPlan node) {
    Long rows = metric(node, "numOutputRows");
    return rows == null ? 0 : rows;
  }

  private static @Nullable Scan describe(Object scan, @Nullable SparkPlan node, Datasets datasets) {
    Iceberg iceberg = Icebergs.of(scan);
    if (iceberg == null) {
      return node == null ? null : OtherScans.describe(node, datasets);
    }
    return node instanceof MicroBatchScanExec batch
        ? iceberg.microBatch(scan, batch.start(), batch.end())
        : iceberg.scan(scan);
  }
}
