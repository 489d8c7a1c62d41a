package io.icewake.spark.statement;

import io.icewake.model.UserSource;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.QueryExecution;
import scala.collection.Iterator;

/** Tells the executions that only hand back the rows of a command which has its record already. */
final class Echoes {
  private Echoes() {}

  static boolean isEcho(QueryExecution execution, Set<LogicalPlan> returnedRows) {
    return Submissions.isScript(execution.logical())
        || onlyReturns(execution.commandExecuted(), returnedRows, 0);
  }

  /** Spark Connect gives its client a command's rows, and gets them back as a local relation. */
  static boolean isClientEcho(Statement statement, LogicalPlan plan) {
    LogicalPlan leaf = plan;
    while (leaf.children().size() == 1) {
      leaf = leaf.children().head();
    }
    return statement.caller.userSource() == UserSource.CONNECT
        && statement.sql == null
        && !(plan instanceof Command)
        && statement.facts.inputs().isEmpty()
        && leaf instanceof LocalRelation;
  }

  private static boolean onlyReturns(LogicalPlan plan, Set<LogicalPlan> returnedRows, int depth) {
    if (plan instanceof CommandResult
        || (plan instanceof LocalRelation && returnedRows.contains(plan))) {
      return true;
    } else if (depth > 20
        || plan instanceof Command
        || plan.children().isEmpty()
        || (plan.containsPattern(TreePattern.PLAN_EXPRESSION()) && !plan.subqueries().isEmpty())) {
      return false;
    }
    for (Iterator<LogicalPlan> children = plan.children().iterator(); children.hasNext(); ) {
      if (!onlyReturns(children.next(), returnedRows, depth + 1)) {
        return false;
      }
    }
    return true;
  }
}
