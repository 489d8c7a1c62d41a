package io.icewake.spark.plan;

import io.icewake.spark.support.Members;
import io.icewake.spark.support.Scalas;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.PlanWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Function1;
import scala.Function2;

/**
 * Puts the name of an `IDENTIFIER('...')` in its place, where the analysis failed before it did.
 */
final class IdentifierClauses {
  private IdentifierClauses() {}

  /** The plan itself, unless it is such a clause with a constant name. */
  @SuppressWarnings("unchecked") // Spark's versions differ in whether the builder takes children.
  static LogicalPlan expand(LogicalPlan plan) {
    if (!(plan instanceof PlanWithUnresolvedIdentifier clause)) {
      return plan;
    }
    String name = Procedures.constant(clause.identifierExpr());
    List<String> parts = name == null ? List.of() : Procedures.parseName(name);
    if (parts.isEmpty()) {
      return plan;
    }
    Object identifier = Scalas.immutable(parts);
    Object builder = Members.get(clause, "planBuilder", Object.class);
    return builder instanceof Function1
        ? ((Function1<Object, LogicalPlan>) builder).apply(identifier)
        : ((Function2<Object, Object, LogicalPlan>) builder).apply(identifier, plan.children());
  }
}
