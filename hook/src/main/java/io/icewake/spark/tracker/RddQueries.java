package io.icewake.spark.tracker;

import io.icewake.model.DatasetType;
import io.icewake.model.Part;
import io.icewake.spark.dataset.DatasetRef;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.internals.SparkInternals;
import io.icewake.spark.plan.EarlierQuery;
import io.icewake.spark.plan.RddSources;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.support.WeakIdentityMap;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.spark.Dependency;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SQLExecutionRDD;
import org.jspecify.annotations.Nullable;

/** Remembers which queries' rows are in which RDDs. */
final class RddQueries {
  private static final int MAX_WINDOWS = 64;

  /**
   * Spark 3 makes a query's RDD after the last signal, and the RDD does not know its query. So the
   * hook notes the ids that RDDs got from then until the thread's next statement.
   */
  static final class Window {
    private final EarlierQuery query;
    private final int first;
    private volatile int end = Integer.MAX_VALUE;

    private Window(EarlierQuery query, int first) {
      this.query = query;
      this.first = first;
    }

    /** A query that was planned earlier gives no signal either, but its scans name their tables. */
    private boolean mayHaveMade(RDD<?> rdd) {
      String node = rdd.scope().isDefined() ? rdd.scope().get().name() : "";
      return rdd.id() >= first
          && (!node.startsWith(SparkInternals.BATCH_SCAN)
              || query.omissions().stream().anyMatch(omission -> omission.part() == Part.TABLES)
              || query.datasets().values().stream().anyMatch(dataset -> mayScan(node, dataset)));
    }

    private static boolean mayScan(String node, DatasetRef dataset) {
      IcebergTable table = dataset.iceberg();
      return table == null
          ? dataset.type() != DatasetType.VIEW
          : (node + ".").contains(table.name() + ".");
    }
  }

  private final SparkContext context;
  private final WeakIdentityMap<RDD<?>, EarlierQuery> byRdd = new WeakIdentityMap<>();
  private final Deque<Window> windows = new ArrayDeque<>();

  /** An RDD with a lower id may lie in a window that was dropped. */
  private int oldestKnown;

  RddQueries(SparkContext context) {
    this.context = context;
  }

  void note(RDD<?> rdd, EarlierQuery query) {
    byRdd.put(rdd, query);
  }

  /** This thread makes the query's RDD next. */
  synchronized void openWindow(EarlierQuery query) {
    Window window = new Window(query, nextId());
    ThreadState.current().rddWindow = new WeakReference<>(window);
    windows.add(window);
    if (windows.size() > MAX_WINDOWS) {
      oldestKnown = Math.max(oldestKnown, Math.min(windows.pop().end, window.first));
    }
  }

  void closeWindow() {
    ThreadState thread = ThreadState.current();
    Window window = thread.rddWindow == null ? null : thread.rddWindow.get();
    thread.rddWindow = null;
    if (window != null) {
      window.end = nextId();
    }
  }

  RddSources behind(RDD<?> rdd) {
    EarlierQuery same = byRdd.get(rdd);
    if (same != null) {
      return new RddSources(List.of(same), true, true);
    }
    List<EarlierQuery> queries = new ArrayList<>();
    List<RDD<?>> unknown = new ArrayList<>();
    walk(
        rdd,
        each -> {
          EarlierQuery query = queryOf(each);
          if (query != null) {
            queries.add(query);
          } else if (each instanceof SQLExecutionRDD || each.dependencies().isEmpty()) {
            unknown.add(each);
          }
          return query == null && !(each instanceof SQLExecutionRDD);
        });
    return new RddSources(queries, false, unknown.isEmpty());
  }

  private synchronized @Nullable EarlierQuery queryOf(RDD<?> rdd) {
    EarlierQuery known = byRdd.get(rdd);
    if (known != null || !(rdd instanceof SQLExecutionRDD) || rdd.id() < oldestKnown) {
      return known;
    }
    List<Window> around =
        windows.stream().filter(each -> each.first <= rdd.id() && rdd.id() < each.end).toList();
    // A query that was planned before gives no signal. Its RDD is built on older ones if it has
    // run, and else on ones after the window's first, which the window's own query has made.
    if (around.size() != 1
        || !walk(rdd, around.get(0)::mayHaveMade)
        || walk(rdd, each -> each.id() != around.get(0).first)) {
      return null;
    }
    byRdd.put(rdd, around.get(0).query);
    return around.get(0).query;
  }

  /** Visits the parents of each RDD that passes the test, and returns whether all did. */
  private static boolean walk(RDD<?> root, Predicate<RDD<?>> test) {
    Set<Integer> seen = new HashSet<>();
    Deque<RDD<?>> pending = new ArrayDeque<>();
    pending.add(root);
    boolean all = true;
    while (!pending.isEmpty()) {
      RDD<?> rdd = pending.pop();
      if (!seen.add(rdd.id())) {
        continue;
      } else if (!test.test(rdd)) {
        all = false;
        continue;
      }
      for (Dependency<?> parent : Scalas.list(rdd.dependencies())) {
        pending.add(parent.rdd());
      }
    }
    return all;
  }

  private int nextId() {
    return SparkInternals.NEXT_RDD_ID.get(context, AtomicInteger.class).get();
  }
}
