package io.icewake.spark.column;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.jspecify.annotations.Nullable;

/**
 * The flows of a node's output. It is kept for each node, since Spark gives one attribute id
 * different values below and above a union. It has its own list of ids, since asking a node for its
 * output walks the plan below it.
 */
final class Scope {
  static final Scope EMPTY = new Scope(new long[0], new Flow[0]);

  final long[] ids;
  final Flow[] flows;
  private @Nullable Map<Long, Flow> index;

  Scope(long[] ids, Flow[] flows) {
    this.ids = ids;
    this.flows = flows;
  }

  static Scope of(List<? extends NamedExpression> columns, Flow[] flows) {
    long[] ids = new long[columns.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = columns.get(i).exprId().id();
    }
    return new Scope(ids, flows);
  }

  @Nullable Flow find(long id) {
    if (ids.length <= 32) {
      for (int i = 0; i < ids.length; i++) {
        if (ids[i] == id) {
          return flows[i];
        }
      }
      return null;
    }
    if (index == null) {
      index = new HashMap<>(ids.length * 2);
      for (int i = 0; i < ids.length; i++) {
        index.putIfAbsent(ids[i], flows[i]);
      }
    }
    return index.get(id);
  }

  Scope plus(Scope other) {
    if (ids.length == 0) {
      return other;
    }
    long[] allIds = Arrays.copyOf(ids, ids.length + other.ids.length);
    Flow[] allFlows = Arrays.copyOf(flows, allIds.length);
    System.arraycopy(other.ids, 0, allIds, ids.length, other.ids.length);
    System.arraycopy(other.flows, 0, allFlows, ids.length, other.ids.length);
    return new Scope(allIds, allFlows);
  }
}
