package io.icewake.spark.command;

import io.icewake.model.Operation;
import io.icewake.spark.internals.neighbour.Neighbours;
import io.icewake.spark.line.Line;
import io.icewake.spark.shape.CommandShape;
import io.icewake.spark.shape.ObjectName;
import io.icewake.spark.support.Plans;
import io.icewake.spark.support.Scalas;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.ResolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.ResolvedNonPersistentFunc;
import org.apache.spark.sql.catalyst.analysis.ResolvedPersistentFunc;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.analysis.UnresolvedView;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.jspecify.annotations.Nullable;

/** Takes a statement's plan apart into its commands, and finds the rule for each. */
public final class Commands {
  private Commands() {}

  /** For a command that no rule knows, the shape says so and names no table. */
  public static CommandShape shapeOf(LogicalPlan plan) {
    CommandShape shape = knownShapeOf(plan);
    if (shape != null) {
      return shape;
    } else if (Line.SPARK.immediateTextOf(plan) != null) {
      return CommandShape.unknown("the text to execute was not worked out");
    }
    return isCommand(plan)
        ? CommandShape.unknown("unknown command " + plan.getClass().getName())
        : CommandShape.of(Operation.QUERY).from(plan);
  }

  /** The node below those that only carry parameters or CTEs. */
  public static LogicalPlan unwrap(LogicalPlan root) {
    LogicalPlan plan = IdentifierClauses.expand(root);
    LogicalPlan inner = Line.SPARK.withoutParameters(plan);
    if (plan instanceof WithCTE with) {
      inner = with.plan();
    } else if (plan instanceof UnresolvedWith with) {
      inner = with.child();
    }
    return inner == plan ? plan : unwrap(inner);
  }

  /** The inserts of a multi-table INSERT; else the one command or query. */
  public static List<LogicalPlan> parts(LogicalPlan root) {
    LogicalPlan plan = unwrap(root);
    if (!(plan instanceof Union) || !isCommand(unwrap(plan.children().last()))) {
      return List.of(plan);
    }
    List<LogicalPlan> parts = new ArrayList<>();
    for (LogicalPlan child : Scalas.list(plan.children())) {
      parts.addAll(parts(child));
    }
    return parts;
  }

  /** Whether the plan only looks a name up, as Spark's catalog API does. */
  public static boolean isName(LogicalPlan plan) {
    return plan instanceof ResolvedTable || nameIn(plan) != null;
  }

  /** The name in a leaf that stands for an object without reading it. */
  public static @Nullable ObjectName nameIn(LogicalPlan leaf) {
    if (leaf instanceof ResolvedNamespace namespace) {
      return new ObjectName(namespace.catalog().name(), Scalas.list(namespace.namespace()), false);
    } else if (leaf instanceof UnresolvedTable name) {
      return ObjectName.typed(name.multipartIdentifier());
    } else if (leaf instanceof UnresolvedView name) {
      return ObjectName.typed(name.multipartIdentifier());
    } else if (leaf instanceof UnresolvedTableOrView name) {
      return ObjectName.typed(name.multipartIdentifier());
    } else if (leaf instanceof UnresolvedNamespace name) {
      return ObjectName.typed(name.multipartIdentifier());
    } else if (leaf instanceof ResolvedPersistentFunc function) {
      return ObjectName.in(function.catalog(), function.identifier());
    } else if (leaf instanceof ResolvedNonPersistentFunc) {
      return ObjectName.TEMPORARY;
    }
    ObjectName name = Line.SPARK.nameIn(leaf);
    return name != null ? name : Neighbours.ask(neighbour -> neighbour.nameIn(leaf));
  }

  /** Spark has a few commands that it only parses, or runs in the analyzer, as plain nodes. */
  public static boolean isCommand(LogicalPlan plan) {
    return plan instanceof Command
        || plan instanceof ParsedStatement
        || plan instanceof InsertIntoDir
        || plan instanceof org.apache.spark.sql.execution.datasources.CreateTable
        || Line.SPARK.isCall(plan);
  }

  private static @Nullable CommandShape knownShapeOf(LogicalPlan plan) {
    if (!isCommand(plan)) {
      // While it resolves an UPDATE or a DELETE, Delta has a plain node for it.
      return Plans.isResolved(plan) ? null : Neighbours.ask(neighbour -> neighbour.shapeOf(plan));
    }
    CommandShape shape = WriteCommands.shapeOf(plan);
    shape = shape != null ? shape : SessionCommands.shapeOf(plan);
    shape = shape != null ? shape : TableCommands.shapeOf(plan);
    shape = shape != null ? shape : CatalogCommands.shapeOf(plan);
    shape = shape != null ? shape : InspectingCommands.shapeOf(plan);
    shape = shape != null ? shape : Line.SPARK.newerCommand(plan);
    shape = shape != null ? shape : Line.SPARK.olderCommand(plan);
    shape = shape != null ? shape : Neighbours.ask(neighbour -> neighbour.shapeOf(plan));
    LogicalPlan original = shape == null ? null : shape.original();
    return original != null ? shapeOf(original) : shape;
  }
}
