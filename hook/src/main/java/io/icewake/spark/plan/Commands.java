package io.icewake.spark.plan;

import io.icewake.spark.support.Scalas;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.ParameterizedQuery;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.execution.command.DescribeQueryCommand;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.execution.datasources.CreateTable;
import org.jspecify.annotations.Nullable;

/** Takes a statement's plan apart into its commands and their queries. */
public final class Commands {
  private Commands() {}

  /** The node below those that only carry parameters or CTEs. */
  public static LogicalPlan unwrap(LogicalPlan root) {
    LogicalPlan plan = root;
    while (true) {
      plan = IdentifierClauses.expand(plan);
      if (plan instanceof WithCTE with) {
        plan = with.plan();
      } else if (plan instanceof UnresolvedWith || plan instanceof ParameterizedQuery) {
        plan = plan.children().head();
      } else {
        return plan;
      }
    }
  }

  /** The inserts of a multi-table INSERT; else the one command or query. */
  public static List<LogicalPlan> parts(LogicalPlan root) {
    LogicalPlan plan = unwrap(root);
    if (!(plan instanceof Union) || !isMultiInsert(plan)) {
      return List.of(plan);
    }
    List<LogicalPlan> parts = new ArrayList<>();
    for (LogicalPlan child : Scalas.list(plan.children())) {
      parts.addAll(parts(child));
    }
    return parts;
  }

  /** Whether the plan only looks a name up, as Spark's catalog API does. */
  public static boolean isLookUp(LogicalPlan plan) {
    return Targets.isName(plan);
  }

  /** The plan that an EXPLAIN or a DESCRIBE QUERY analyzes while it runs. */
  public static @Nullable LogicalPlan explained(LogicalPlan command) {
    return command instanceof ExplainCommand || command instanceof DescribeQueryCommand
        ? query(command)
        : null;
  }

  /** Null for a plan that is no command. */
  public static @Nullable LogicalPlan queryOfCommand(LogicalPlan plan) {
    return plan instanceof Command ? query(plan) : null;
  }

  static boolean isMultiInsert(LogicalPlan union) {
    LogicalPlan last = unwrap(union.children().last());
    return last instanceof Command
        || last instanceof ParsedStatement
        || last instanceof InsertIntoDir;
  }

  /** The query whose rows a command writes, caches or defines as a view. */
  static @Nullable LogicalPlan query(LogicalPlan command) {
    if (command instanceof V2WriteCommand write) {
      return write.query();
    } else if (command instanceof CreateTable create) {
      return Scalas.orNull(create.query());
    }
    // Elsewhere it is the last plan among the command's arguments; the target comes first.
    for (int i = command.productArity() - 1; i >= 0; i--) {
      if (command.productElement(i) instanceof LogicalPlan plan && !Targets.isName(plan)) {
        return plan;
      }
    }
    return null;
  }
}
