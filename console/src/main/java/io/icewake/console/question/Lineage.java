package io.icewake.console.question;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import io.icewake.console.index.Database;
import io.icewake.console.question.Flows.Flow;
import io.icewake.console.question.Flows.Point;
import io.icewake.console.question.Graph.Edge;
import io.icewake.console.question.Graph.Node;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Walks the graph from a table or a column, one level and one query at a time. Downstream of a
 * column, a table whose rows it only chose or arranged ends a path.
 */
public final class Lineage {
  private static final Comparator<Edge> EDGE_ORDER =
      comparing(Edge::source)
          .thenComparing(Edge::sourceColumn, nullsFirst(naturalOrder()))
          .thenComparing(Edge::target)
          .thenComparing(Edge::targetColumn, nullsFirst(naturalOrder()));

  /** A way to walk. */
  public enum Direction {
    UPSTREAM,
    DOWNSTREAM;

    private Point near(Flow flow) {
      return this == UPSTREAM ? flow.target : flow.source;
    }

    private Point far(Flow flow) {
      return this == UPSTREAM ? flow.source : flow.target;
    }
  }

  /**
   * How far to go.
   *
   * @param width the most nodes on one level; those with the latest flows are kept
   */
  public record Reach(Set<Direction> directions, int depth, int width) {}

  private final Database database;
  private final Tables tables;
  private final Flows flows;

  public Lineage(Database database, Tables tables, Instant asOf) {
    this.database = database;
    this.tables = tables;
    this.flows = new Flows(database, tables, asOf);
  }

  public Graph of(Table table, @Nullable String column, Reach reach) throws SQLException {
    Point root = new Point(table, column == null ? null : column(table, column));
    Walk walk = new Walk(root, reach);
    for (Direction direction : new TreeSet<>(reach.directions)) {
      walk.go(direction);
    }
    return walk.graph();
  }

  /**
   * Every table that exists or has a flow; a level counts the steps from a table without source.
   */
  public Graph whole() throws SQLException {
    Collection<Flow> all = flows.ofTables("true");
    Map<Table, List<Table>> targets = new HashMap<>();
    Set<Table> fed = new HashSet<>();
    for (Flow flow : all) {
      targets.computeIfAbsent(flow.source.table(), t -> new ArrayList<>()).add(flow.target.table());
      fed.add(flow.target.table());
    }
    List<Table> shown =
        tables.all().stream()
            .filter(table -> table.exists() || fed.contains(table) || targets.containsKey(table))
            .sorted(comparing((Table table) -> fed.contains(table)).thenComparing(Table::name))
            .toList();
    Map<Table, Integer> levels = new LinkedHashMap<>();
    for (Table start : shown) {
      List<Table> queue = new ArrayList<>();
      if (levels.putIfAbsent(start, 0) == null) {
        queue.add(start);
      }
      for (int i = 0; i < queue.size(); i++) {
        int level = levels.getOrDefault(queue.get(i), 0) + 1;
        for (Table target : targets.getOrDefault(queue.get(i), List.of())) {
          if (levels.putIfAbsent(target, level) == null) {
            queue.add(target);
          }
        }
      }
    }
    List<Node> nodes = new ArrayList<>();
    levels.forEach((table, level) -> nodes.add(node(new Point(table, null), level, 0)));
    return new Graph(nodes, edges(all));
  }

  /** The flows between the columns of a graph's tables. */
  public List<Edge> columnEdges(Graph graph) throws SQLException {
    String ids = Tables.idSet(graph.nodes().stream().map(n -> tables.exactly(n.table())).toList());
    return edges(flows.ofColumns("source IN " + ids + " AND target IN " + ids));
  }

  private List<Edge> edges(Collection<Flow> found) {
    return found.stream().map(flows::edge).sorted(EDGE_ORDER).toList();
  }

  private String column(Table table, String typed) throws SQLException {
    return new Schemas(database, tables).column(table, typed, flows.names());
  }

  private static Node node(Point point, int level, int more) {
    Table table = point.table();
    return new Node(table.name(), point.column(), table.type(), table.dropped(), level, more);
  }

  private final class Walk {
    private final Point root;
    private final Reach reach;
    private final Map<Point, Integer> levels = new LinkedHashMap<>();
    private final Map<List<Point>, Flow> met = new HashMap<>();
    private final Map<Point, Set<Point>> neighbours = new HashMap<>();

    Walk(Point root, Reach reach) {
      this.root = root;
      this.reach = reach;
      levels.put(root, 0);
    }

    void go(Direction direction) throws SQLException {
      Set<Point> visited = new HashSet<>(Set.of(root));
      Map<Point, List<Flow>> outward = new HashMap<>();
      Set<Table> fetched = new HashSet<>();
      Set<Point> frontier = Set.of(root);
      for (int step = 1; !frontier.isEmpty(); step++) {
        List<Table> due = frontier.stream().map(Point::table).filter(fetched::add).toList();
        for (Flow flow : fetch(direction, due)) {
          outward.computeIfAbsent(direction.near(flow), point -> new ArrayList<>()).add(flow);
        }
        List<Flow> level = new ArrayList<>();
        frontier.forEach(point -> level.addAll(outward.getOrDefault(point, List.of())));
        level.sort(
            comparing((Flow flow) -> flow.last)
                .reversed()
                .thenComparing(flow -> direction.far(flow).table().name()));
        frontier = advance(direction, step, level, visited);
      }
    }

    private Set<Point> advance(
        Direction direction, int step, List<Flow> level, Set<Point> visited) {
      Set<Point> next = new LinkedHashSet<>();
      for (Flow flow : level) {
        Point far = direction.far(flow);
        neighbours.computeIfAbsent(direction.near(flow), point -> new HashSet<>()).add(far);
        if (step > reach.depth) {
          continue;
        }
        met.put(List.of(flow.source, flow.target), flow);
        if (next.size() < reach.width && visited.add(far)) {
          next.add(far);
          levels.putIfAbsent(far, direction == Direction.UPSTREAM ? -step : step);
        }
      }
      return next;
    }

    private Collection<Flow> fetch(Direction direction, List<Table> due) throws SQLException {
      if (due.isEmpty()) {
        return List.of();
      }
      String end = direction == Direction.UPSTREAM ? "target" : "source";
      String condition = end + " IN " + Tables.idSet(due);
      return root.column() == null ? flows.ofTables(condition) : flows.ofColumns(condition);
    }

    Graph graph() {
      List<Node> nodes = new ArrayList<>();
      levels.forEach(
          (point, level) -> {
            Set<Point> around = neighbours.getOrDefault(point, Set.of());
            nodes.add(
                node(
                    point,
                    level,
                    (int) around.stream().filter(p -> !levels.containsKey(p)).count()));
          });
      met.keySet().removeIf(ends -> !levels.keySet().containsAll(ends));
      return new Graph(nodes, edges(met.values()));
    }
  }
}
