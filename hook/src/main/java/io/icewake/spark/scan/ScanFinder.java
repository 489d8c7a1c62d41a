package io.icewake.spark.scan;

import io.icewake.spark.dataset.Datasets;
import io.icewake.spark.iceberg.Iceberg;
import io.icewake.spark.iceberg.IcebergBinding;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.internals.neighbour.Neighbours;
import io.icewake.spark.line.Line;
import io.icewake.spark.scan.ScanFacts.Use;
import io.icewake.spark.support.Plans;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.support.WeakIdentityMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.DataSourceScanExec;
import org.apache.spark.sql.execution.ExternalRDDScanExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.ReusedSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanExecBase;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.MicroBatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Gathers the scans of all the executions of one statement. */
public final class ScanFinder {
  /** A scan's node; the source is its data source scan, stream or relation. */
  private record Node(SparkPlan plan, Object source, boolean cached, RowCounts counts) {}

  /** A scan of an optimized plan, and its use if no node turns up for it. */
  private record Planned(DataSourceV2ScanRelation relation, Use otherwise) {}

  private final IdentityHashMap<SparkPlan, Node> nodes = new IdentityHashMap<>();
  private final List<SparkPlan> order = new ArrayList<>();
  private final List<Planned> planned = new ArrayList<>();
  private int plans;
  private @Nullable String doubt;

  /** For an execution. */
  public synchronized void add(QueryExecution execution, RowCounts counts) {
    plans++;
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    walk(execution.executedPlan(), false, counts, seen);
    LogicalPlan optimized = execution.optimizedPlan();
    // A DELETE that drops whole files keeps its relation in the plan, but plans no scan.
    if (!(optimized instanceof DeleteFromTable)) {
      addPlanned(optimized, Use.SKIPPED);
    }
  }

  /** For a plan that is run as an RDD, and so has no execution. */
  public synchronized void add(LogicalPlan optimized) {
    plans++;
    addPlanned(optimized, Use.RAN);
  }

  /** How many plans have been added. */
  public synchronized int plans() {
    return plans;
  }

  /** Notes that there may be scans which the hook has not found. */
  public synchronized void doubt(String reason) {
    doubt = doubt == null ? reason : doubt;
  }

  /** Why a table for which no scan was found may still have been scanned; null if it was not. */
  public synchronized @Nullable String doubt() {
    return doubt;
  }

  /**
   * The facts of the scans found so far.
   *
   * @param answeredByMetadata the scans that Iceberg made to answer an aggregate while planning
   */
  public synchronized List<ScanFacts> facts(
      Datasets datasets, WeakIdentityMap<Object, List<Scan>> answeredByMetadata) {
    List<ScanFacts> facts = new ArrayList<>();
    Set<Object> sources = Collections.newSetFromMap(new IdentityHashMap<>());
    for (SparkPlan plan : order) {
      Node node = Objects.requireNonNull(nodes.get(plan));
      sources.add(node.source());
      Scan scan = describe(node, datasets);
      if (scan != null) {
        facts.add(new ScanFacts(scan, rows(node), node.cached() ? Use.CACHED : Use.RAN));
      }
    }
    // A v1 sink plans its query once more; of the two, the plan that it runs counts.
    if (planned.size() > 1) {
      planned.sort(Comparator.comparing(Planned::otherwise));
    }
    for (Planned each : planned) {
      if (sources.add(each.relation().scan())) {
        addWithoutNode(each, datasets, answeredByMetadata, facts);
      }
    }
    return facts;
  }

  static @Nullable Long metric(SparkPlan node, String name) {
    SQLMetric metric = Scalas.orNull(node.metrics().get(name));
    return metric == null ? null : Math.max(0, metric.value());
  }

  private void addPlanned(LogicalPlan optimized, Use otherwise) {
    for (DataSourceV2ScanRelation scan : Plans.find(optimized, DataSourceV2ScanRelation.class)) {
      planned.add(new Planned(scan, otherwise));
    }
  }

  private void walk(SparkPlan root, boolean cached, RowCounts counts, Set<Object> seen) {
    Deque<SparkPlan> pending = new ArrayDeque<>();
    pending.push(root);
    while (!pending.isEmpty()) {
      SparkPlan node = pending.pop();
      if (!seen.add(node)) {
        continue;
      }
      if (node instanceof AdaptiveSparkPlanExec adaptive) {
        pending.add(adaptive.executedPlan());
        if (seen.add(adaptive.context())) {
          // The final plan lacks the stages that turned out empty, though they ran.
          List<QueryStageExec> stages = Scalas.list(adaptive.context().stageCache().values());
          stages.stream().filter(QueryStageExec::isMaterialized).forEach(pending::add);
        }
      } else if (node instanceof QueryStageExec stage) {
        pending.add(stage.plan());
      } else {
        if (node.children().isEmpty()) {
          noteLeaf(node, cached, counts, seen);
        }
        pending.addAll(Scalas.list(node.subqueries()));
        pending.addAll(Scalas.list(node.children()));
      }
    }
  }

  private void noteLeaf(SparkPlan leaf, boolean cached, RowCounts counts, Set<Object> seen) {
    SparkPlan replaced = Neighbours.ask(neighbour -> neighbour.replacedBy(leaf));
    SparkPlan original = replaced != null ? replaced : leaf;
    Object source = sourceOf(original);
    if (original instanceof InMemoryTableScanExec cache) {
      walk(cache.relation().cachedPlan(), true, counts, seen);
    } else if (source != null) {
      if (nodes.put(leaf, new Node(leaf, source, cached, counts)) == null) {
        order.add(leaf);
      }
    } else if (original instanceof LocalTableScanExec && original.logicalLink().isDefined()) {
      addPlanned(original.logicalLink().get(), cached ? Use.CACHED : Use.RAN);
    } else if (!scansNothing(original)) {
      doubt("the physical plan has " + leaf.getClass().getName());
    }
  }

  private static @Nullable Object sourceOf(SparkPlan leaf) {
    if (leaf instanceof MicroBatchScanExec batch) {
      return batch.stream();
    } else if (leaf instanceof DataSourceV2ScanExecBase v2) {
      return v2.scan();
    } else if (leaf instanceof DataSourceScanExec v1) {
      return v1.relation();
    }
    return scansNothing(leaf) ? null : Neighbours.ask(neighbour -> neighbour.scannedBy(leaf));
  }

  private static boolean scansNothing(SparkPlan leaf) {
    return leaf instanceof LocalTableScanExec
        || leaf instanceof V2CommandExec
        || leaf instanceof ExecutedCommandExec
        || leaf instanceof ReusedExchangeExec
        || leaf instanceof ReusedSubqueryExec
        || leaf instanceof RDDScanExec
        || leaf instanceof RangeExec
        || leaf instanceof CommandResultExec
        || leaf instanceof ExternalRDDScanExec
        || Line.SPARK.scansNothing(leaf);
  }

  private static @Nullable Scan describe(Node node, Datasets datasets) {
    Iceberg iceberg = IcebergBinding.of(node.source());
    if (iceberg == null) {
      return FileScans.describe(node.plan(), node.source(), node.counts(), datasets);
    }
    return node.plan() instanceof MicroBatchScanExec batch
        ? iceberg.microBatch(node.source(), batch.start(), batch.end())
        : iceberg.scan(node.source());
  }

  private static @Nullable Long rows(Node node) {
    String name = Neighbours.ask(neighbour -> neighbour.rowsMetricOf(node.plan()));
    Long rows =
        node.counts() == RowCounts.UNFINISHED
            ? null
            : metric(node.plan(), name != null ? name : "numOutputRows");
    return rows != null && rows == 0 && node.counts() != RowCounts.FINAL ? null : rows;
  }

  private void addWithoutNode(
      Planned each,
      Datasets datasets,
      WeakIdentityMap<Object, List<Scan>> answeredByMetadata,
      List<ScanFacts> facts) {
    Object source = each.relation().scan();
    Iceberg iceberg = IcebergBinding.of(source);
    IcebergTable table = datasets.icebergOf(each.relation().relation().table(), Map.of());
    if (source instanceof LocalScan && table != null) {
      List<Scan> scans = Objects.requireNonNullElse(answeredByMetadata.get(source), List.of());
      scans.forEach(scan -> facts.add(new ScanFacts(scan, null, each.otherwise())));
      if (scans.isEmpty()) {
        facts.add(
            new ScanFacts(new Scan(table.name(), null, null, true, null, false), null, Use.RAN));
      }
      return;
    }
    Scan scan = iceberg == null ? null : iceberg.scan(source);
    Use use = each.otherwise() == Use.SKIPPED && doubt != null ? Use.NOT_FOUND : each.otherwise();
    if (scan != null && (use != Use.SKIPPED || scan.snapshotId() != null)) {
      facts.add(new ScanFacts(scan, null, use));
    }
  }
}
