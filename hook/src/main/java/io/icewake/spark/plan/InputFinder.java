package io.icewake.spark.plan;

import io.icewake.model.OmissionCode;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.spark.column.JdbcQuery;
import io.icewake.spark.command.ClassifiedPlan;
import io.icewake.spark.command.IdentifierClauses;
import io.icewake.spark.dataset.DatasetRef;
import io.icewake.spark.dataset.Names;
import io.icewake.spark.dataset.Relations;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.internals.SparkInternals;
import io.icewake.spark.internals.neighbour.Neighbours;
import io.icewake.spark.line.Line;
import io.icewake.spark.shape.CommandShape;
import io.icewake.spark.shape.RowChanges;
import io.icewake.spark.shape.Variable;
import io.icewake.spark.support.Omissions;
import io.icewake.spark.support.Origins;
import io.icewake.spark.support.Plans;
import io.icewake.spark.support.Scalas;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.connector.write.RowLevelOperationTable;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Finds the datasets that a plan reads. It does not recurse, so no plan is too deep for it. */
final class InputFinder {
  /** A node, with the views that led to it and the names of the CTEs that it can see. */
  private record Visit(LogicalPlan node, List<String> views, List<String> cteNames) {
    Visit to(LogicalPlan next) {
      return new Visit(IdentifierClauses.expand(next), views, cteNames);
    }
  }

  final Views views;

  private final Names names;
  private final Relations relations;
  private final PlanContext context;
  private final Omissions omissions;
  private final Map<String, Input> inputs = new LinkedHashMap<>();
  private final IdentityHashMap<LogicalPlan, List<DatasetRef>> leaves = new IdentityHashMap<>();
  private final IdentityHashMap<LogicalPlan, List<String>> visited = new IdentityHashMap<>();
  private final Deque<Visit> pending = new ArrayDeque<>();
  private final Set<String> aliases = new HashSet<>();
  private final Map<Long, LogicalPlan> outerCtes = new HashMap<>();

  InputFinder(Names names, Relations relations, PlanContext context, Omissions omissions) {
    this.names = names;
    this.views = new Views(names);
    this.relations = relations;
    this.context = context;
    this.omissions = omissions;
  }

  Map<String, Input> inputs() {
    return inputs;
  }

  List<DatasetRef> datasetsOf(LogicalPlan leaf) {
    return leaves.getOrDefault(leaf, List.of());
  }

  Input add(DatasetRef dataset) {
    Input input = inputs.get(dataset.name());
    if (input == null) {
      input = new Input(dataset);
      inputs.put(dataset.name(), input);
    }
    return input;
  }

  /** The maps are by the name of a dataset. */
  void addColumns(
      Map<String, Set<String>> used, Map<String, Set<String>> named, Set<String> starred) {
    for (Input input : inputs.values()) {
      String name = input.dataset().name();
      input.columns.addAll(used.getOrDefault(name, Set.of()));
      input.named.addAll(named.getOrDefault(name, Set.of()));
      input.named.removeAll(input.columns);
      input.star |= starred.contains(name);
    }
  }

  /** Walks what the commands of a statement read, and the CTEs that stand before them. */
  void walkAround(LogicalPlan root, List<CommandShape> commands) {
    List<String> cteNames = List.of();
    LogicalPlan top = Line.SPARK.withoutParameters(IdentifierClauses.expand(root));
    if (top instanceof UnresolvedWith with) {
      cteNames = visitCtes(with, new Visit(with, List.of(), cteNames));
    } else if (top instanceof WithCTE with && commands.get(0).operation() != Operation.QUERY) {
      Scalas.list(with.cteDefs()).forEach(cte -> walk(cte, List.of()));
    }
    Visit start = new Visit(top, List.of(), cteNames);
    for (CommandShape command : commands) {
      RowChanges changes = command.rowChanges();
      if (command.query() != null) {
        run(start.to(command.query()));
      } else if (changes != null) {
        run(start.to(changes.target()));
        if (changes.source() != null) {
          run(start.to(changes.source()));
        }
        changes.expressions().forEach(expression -> walkWithin(expression, start));
      }
    }
    drain();
  }

  /** Walks one query of a statement, and only those of the statement's CTEs that it uses. */
  void walkWithCtesOf(LogicalPlan root, LogicalPlan query) {
    if (root instanceof WithCTE with) {
      Scalas.list(with.cteDefs()).forEach(cte -> outerCtes.put(cte.id(), cte));
    }
    walk(query, List.of());
  }

  /** Spark 3 inlines a command's CTEs, and so drops those that nothing uses. */
  void addUnusedCtes(ClassifiedPlan parsed) {
    LogicalPlan query = parsed.first().query();
    if (query != null && query.analyzed()) {
      return; // A DataFrame, whose CTEs were resolved when it was made.
    }
    List<UnresolvedWith> withs = new ArrayList<>();
    for (LogicalPlan plan : new LogicalPlan[] {parsed.root(), query}) {
      if (plan != null && plan.containsPattern(TreePattern.UNRESOLVED_WITH())) {
        withs.addAll(Plans.find(plan, UnresolvedWith.class));
      }
    }
    if (withs.isEmpty()) {
      return;
    }
    Map<String, LogicalPlan> ctes = new LinkedHashMap<>();
    withs.forEach(with -> ctes.putAll(Plans.ctesOf(with)));
    List<String> cteNames = List.copyOf(ctes.keySet());
    ctes.keySet().removeIf(name -> aliases.stream().anyMatch(name::equalsIgnoreCase));
    ctes.values().forEach(unused -> run(new Visit(unused, List.of(), cteNames)));
  }

  void walk(LogicalPlan root, List<String> through) {
    run(new Visit(IdentifierClauses.expand(root), through, List.of()));
  }

  private void walkWithin(Expression expression, Visit from) {
    Variable variable = Line.SPARK.variableOf(expression);
    if (expression instanceof SubqueryExpression subquery) {
      run(from.to(subquery.plan()));
    } else if (variable != null) {
      context.heldBy(variable).forEach(held -> inherit(held.query(), List.of()));
    }
    Scalas.list(expression.children()).forEach(child -> walkWithin(child, from));
  }

  private void run(Visit start) {
    pending.push(start);
    drain();
  }

  private void drain() {
    while (!pending.isEmpty()) {
      Visit visit = pending.pop();
      if (!visit.views().equals(visited.put(visit.node(), visit.views()))) {
        visit(visit);
      }
    }
  }

  private void visit(Visit visit) {
    LogicalPlan node = visit.node();
    if (node instanceof UnresolvedWith with) {
      pending.push(new Visit(with.child(), visit.views(), visitCtes(with, visit)));
      return;
    } else if (node instanceof SubqueryAlias alias) {
      aliases.add(alias.alias());
    }
    for (EarlierQuery.Column held : context.heldByVariablesIn(node)) {
      inherit(held.query(), visit.views());
    }
    String view = views.nameAt(node);
    Visit inner =
        view == null ? visit : new Visit(node, plus(visit.views(), view), visit.cteNames());
    pushAll(Plans.subqueriesOf(node), inner);
    List<LogicalPlan> children = Scalas.list(node.children());
    if (children.isEmpty()) {
      visitLeaf(visit);
    }
    pushAll(children, inner);
  }

  private void pushAll(List<LogicalPlan> nodes, Visit from) {
    for (int i = nodes.size() - 1; i >= 0; i--) {
      pending.push(from.to(nodes.get(i)));
    }
  }

  /**
   * Only a plan that failed in analysis still has these. Each CTE sees those before it, and the
   * rest of the query sees the names that this returns.
   */
  private List<String> visitCtes(UnresolvedWith with, Visit visit) {
    boolean recursive = Line.SPARK.allowsRecursion(with);
    List<String> visible = visit.cteNames();
    for (Map.Entry<String, LogicalPlan> cte : Plans.ctesOf(with).entrySet()) {
      List<String> withOwn = plus(visible, cte.getKey());
      pending.push(new Visit(cte.getValue(), visit.views(), recursive ? withOwn : visible));
      visible = withOwn;
    }
    return visible;
  }

  private void visitLeaf(Visit visit) {
    LogicalPlan leaf = visit.node();
    if (leaf instanceof RelationTimeTravel travel) {
      pending.push(visit.to(travel.relation()));
      return;
    } else if (leaf instanceof CTERelationRef cte && outerCtes.containsKey(cte.cteId())) {
      pending.push(visit.to(outerCtes.get(cte.cteId())));
      return;
    } else if (leaf instanceof UnresolvedRelation relation && isNoTable(relation, visit)) {
      return;
    }
    RddSources origin = context.behind(leaf);
    List<DatasetRef> datasets = origin == null ? relations.of(leaf) : null;
    if (origin != null) {
      origin.queries().forEach(query -> inherit(query, visit.views()));
      if (!origin.isWhole()) {
        omissions.add(
            Part.TABLES,
            OmissionCode.ROWS_FROM_RDD,
            "rows come from an RDD, whose sources are not in the plan");
      }
    } else if (datasets != null && !datasets.isEmpty()) {
      leaves.put(leaf, datasets);
      JdbcQuery query = JdbcQuery.of(leaf);
      if (query != null && query.tables() == null) {
        omissions.add(
            Part.TABLES,
            OmissionCode.JDBC_QUERY,
            "the tables of a JDBC query are not known: it does not parse");
      }
      for (DatasetRef dataset : datasets) {
        Input input = add(dataset);
        input.reachedThrough(visit.views());
        if (!(leaf instanceof DataSourceV2Relation v2
            && v2.table() instanceof RowLevelOperationTable)) {
          input.plainUses++;
        }
        IcebergTable table = dataset.iceberg();
        if (table != null) {
          input.addressed(table);
          addTag(input, table, leaf.origin());
        }
      }
    } else if (leaf instanceof LocalRelation rows
        && leaf.origin().sqlText().isEmpty()
        && !rows.data().isEmpty()) {
      omissions.add(
          Part.TABLES,
          OmissionCode.ROWS_FROM_DRIVER,
          "rows come from the driver's memory, and their sources are not in the plan");
    } else if (!holdsNoData(leaf)) {
      LogicalPlan hidden = Neighbours.ask(neighbour -> neighbour.hiddenIn(leaf));
      if (hidden != null) {
        pending.push(visit.to(hidden));
      } else {
        omissions.add(Part.TABLES, OmissionCode.UNKNOWN_SOURCE, whyUnread(leaf));
      }
    }
  }

  /** A name that did not resolve may still be a CTE's or a view's. */
  private boolean isNoTable(UnresolvedRelation relation, Visit visit) {
    List<String> parts = Scalas.list(relation.multipartIdentifier());
    if (parts.size() == 1 && visit.cteNames().contains(parts.get(0).toLowerCase(Locale.ROOT))) {
      return true;
    }
    String name = String.join(".", parts);
    if (visit.views().contains(name)) {
      return false;
    }
    LogicalPlan temporary = views.temporary(relation);
    if (temporary != null) {
      pending.push(new Visit(temporary, plus(visit.views(), name), List.of()));
      return true;
    }
    return context.isOpenedView(name) || context.isOpenedView(names.nameOf(names.qualify(parts)));
  }

  private void inherit(EarlierQuery origin, List<String> through) {
    omissions.addAll(origin.omissions());
    for (Read read : origin.reads()) {
      Input input = add(Objects.requireNonNull(origin.datasets().get(read.name())));
      input.earlierReads.add(read);
      input.reachedThrough(Stream.concat(through.stream(), read.views().stream()).toList());
      if (read.severalRoutes()) {
        input.reachedThrough(List.of());
      }
      input.named.addAll(read.columns());
      input.named.addAll(read.named());
      input.star |= read.star();
      input.refs.addAll(read.refs());
      input.metadataTables.addAll(read.metadataTables());
    }
  }

  /** Iceberg turns a tag into a snapshot id at once; the clause that named it is in the origin. */
  private static void addTag(Input input, IcebergTable table, Origin origin) {
    if (table.ref() != null) {
      return;
    }
    String clause = Origins.fragment(origin);
    for (String word : clause == null ? new String[0] : clause.split("['\"`]|\\.tag_|\\s", -1)) {
      if (!word.isEmpty() && Objects.equals(table.snapshotIdOf(word), table.snapshotId())) {
        input.refs.add(word);
      }
    }
  }

  private static boolean holdsNoData(LogicalPlan leaf) {
    return leaf instanceof LocalRelation
        || leaf instanceof OneRowRelation
        || leaf instanceof CTERelationRef
        || leaf instanceof Range
        || leaf instanceof CommandResult
        || leaf instanceof UnresolvedInlineTable
        || leaf instanceof UnresolvedTableValuedFunction
        || SparkInternals.RESOLVED_INLINE_TABLE.is(leaf)
        || Line.SPARK.holdsNoData(leaf);
  }

  private static String whyUnread(LogicalPlan leaf) {
    Object source = leaf;
    if (leaf instanceof LogicalRelation v1) {
      source = v1.relation();
    } else if (leaf instanceof DataSourceV2Relation v2) {
      source = v2.table();
    }
    return "cannot name the source behind " + source.getClass().getName();
  }

  private static List<String> plus(List<String> list, String item) {
    List<String> longer = new ArrayList<>(list);
    longer.add(item);
    return longer;
  }
}
