package io.icewake.spark.testing;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.security.AccessControlException;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** An authorization extension that refuses to read two tables, in the ways that Ranger's do. */
public final class Refusals extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  public static final String IN_CHECK = "refused_in_check";
  public static final String IN_OPTIMIZER = "refused_in_optimizer";
  public static final AtomicInteger REFUSED = new AtomicInteger();

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectCheckRule(
        session ->
            plan -> {
              refuse(plan, IN_CHECK);
              return BoxedUnit.UNIT;
            });
    extensions.injectOptimizerRule(
        session ->
            new Rule<LogicalPlan>() {
              @Override
              public LogicalPlan apply(LogicalPlan plan) {
                refuse(plan, IN_OPTIMIZER);
                return plan;
              }
            });
    return BoxedUnit.UNIT;
  }

  private static void refuse(LogicalPlan plan, String table) {
    if (plan.exists(
        node -> node instanceof DataSourceV2Relation read && read.name().endsWith(table))) {
      REFUSED.incrementAndGet();
      ExceptionUtils.rethrow(
          new AccessControlException("user [analyst] may not [select] on [" + table + "]"));
    }
  }
}
