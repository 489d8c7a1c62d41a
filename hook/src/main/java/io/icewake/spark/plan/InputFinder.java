package io.icewake.spark.plan;

import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Omissions;
import io.icewake.spark.support.Scalas;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.LogicalRDD;
import org.jspecify.annotations.Nullable;
import scala.Product;

/** Finds the datasets that a plan reads. It does not recurse, so no plan is too deep for it. */
final class InputFinder {
  /** Leaves that read no stored data. */
  private static final Set<String> WITHOUT_DATA =
      Set.of(
          "LocalRelation",
          "OneRowRelation",
          "Range",
          "CommandResult",
          "CTERelationRef",
          "UnionLoopRef",
          "UnresolvedCteRelationRef",
          "ResolvedInlineTable",
          "UnresolvedInlineTable",
          "UnresolvedTableValuedFunction",
          "UnresolvedProcedure",
          "ResolvedProcedure");

  /** A node, with the views that led to it and the names of the CTEs that it can see. */
  private record Visit(LogicalPlan node, List<String> views, List<String> cteNames) {
    Visit to(LogicalPlan next) {
      return new Visit(IdentifierClauses.expand(next), views, cteNames);
    }
  }

  private final Names names;
  private final Relations relations;
  private final PlanContext context;
  private final Omissions omissions;
  private final Map<String, Input> inputs = new LinkedHashMap<>();
  private final IdentityHashMap<LogicalPlan, List<DatasetRef>> leaves = new IdentityHashMap<>();
  private final IdentityHashMap<LogicalPlan, List<String>> visited = new IdentityHashMap<>();
  private final Deque<Visit> pending = new ArrayDeque<>();

  InputFinder(Names names, Relations relations, PlanContext context, Omissions omissions) {
    this.names = names;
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

  void walk(LogicalPlan root, List<String> views) {
    pending.push(new Visit(IdentifierClauses.expand(root), views, List.of()));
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
      visitWith(with, visit);
      return;
    }
    String view = viewName(node);
    Visit inner =
        view == null ? visit : new Visit(node, plus(visit.views(), view), visit.cteNames());
    if (node.containsPattern(TreePattern.PLAN_EXPRESSION())) {
      pushAll(Scalas.list(node.subqueries()), inner);
    }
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

  /** Only a plan that failed in analysis still has these. Each CTE sees those before it. */
  private void visitWith(UnresolvedWith with, Visit visit) {
    boolean recursive = Boolean.TRUE.equals(Members.find(with, "allowRecursion"));
    List<String> visible = visit.cteNames();
    for (Product cte : Scalas.list(with.cteRelations(), Product.class)) {
      List<String> withOwn =
          plus(visible, cte.productElement(0).toString().toLowerCase(Locale.ROOT));
      LogicalPlan definition = (LogicalPlan) cte.productElement(1);
      pending.push(new Visit(definition, visit.views(), recursive ? withOwn : visible));
      visible = withOwn;
    }
    pending.push(new Visit(with.child(), visit.views(), visible));
  }

  private void visitLeaf(Visit visit) {
    LogicalPlan leaf = visit.node();
    if (leaf instanceof RelationTimeTravel travel) {
      pending.push(visit.to(travel.relation()));
      return;
    } else if (leaf instanceof UnresolvedRelation relation && isNoTable(relation, visit)) {
      return;
    }
    RddOrigin origin = leaf instanceof LogicalRDD rdd ? context.originOf(rdd) : null;
    List<DatasetRef> datasets = origin == null ? relations.of(leaf) : null;
    if (origin != null) {
      inherit(origin, visit.views());
    } else if (datasets != null && !datasets.isEmpty()) {
      leaves.put(leaf, datasets);
      for (DatasetRef dataset : datasets) {
        Input input = add(dataset);
        input.views.addAll(visit.views());
        IcebergTable table = dataset.iceberg();
        if (table != null) {
          input.addressed(table);
          addTag(input, table, leaf.origin());
        }
      }
    } else if (!WITHOUT_DATA.contains(Nodes.name(leaf)) && !Targets.isName(leaf)) {
      omissions.add(Part.TABLES, whyUnread(leaf));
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
    LogicalPlan temporary = context.temporaryView(names.session(), relation);
    if (temporary != null) {
      pending.push(new Visit(temporary, plus(visit.views(), name), List.of()));
      return true;
    }
    return context.isOpenedView(name) || context.isOpenedView(names.nameOf(names.qualify(parts)));
  }

  private void inherit(RddOrigin origin, List<String> views) {
    omissions.addAll(origin.omissions());
    for (Read read : origin.reads()) {
      Input input = add(Objects.requireNonNull(origin.datasets().get(read.name())));
      input.earlierReads.add(read);
      input.views.addAll(views);
      input.views.addAll(read.views());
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

  private @Nullable String viewName(LogicalPlan node) {
    if (node instanceof View view) {
      return view.isTempView()
          ? view.desc().identifier().unquotedString()
          : names.nameOf(names.qualify(view.desc().identifier()));
    }
    // Iceberg expands its views to an alias over a projection of text that it parsed as a view's.
    if (node instanceof SubqueryAlias alias && alias.child() instanceof Project project) {
      String parsedAs = Scalas.orNull(project.child().origin().objectName());
      if (parsedAs != null && !parsedAs.equals(Scalas.orNull(node.origin().objectName()))) {
        List<String> parts = Scalas.list(alias.identifier().qualifier());
        parts.add(alias.identifier().name());
        boolean same = parsedAs.replace("`", "").equals(String.join(".", parts));
        return same ? names.nameOf(names.qualify(parts)) : null;
      }
    }
    return null;
  }

  private static String whyUnread(LogicalPlan leaf) {
    if (Nodes.name(leaf).endsWith("RDD")) {
      return "rows come from an RDD, whose sources are not in the plan";
    }
    Object source = Members.find(leaf, "relation");
    source = source != null ? source : Members.find(leaf, "table");
    return "cannot name the source behind " + (source != null ? source : leaf).getClass().getName();
  }

  private static List<String> plus(List<String> list, String item) {
    List<String> longer = new ArrayList<>(list);
    longer.add(item);
    return longer;
  }
}
