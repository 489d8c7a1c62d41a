import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Refuses as Ranger's Spark plug-ins do: reads of {@code salaries} from an optimizer rule, and
 * reads of {@code passports} from a check rule.
 */
public class Refuser extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  static class AccessControlException extends RuntimeException {
    AccessControlException(String table) {
      super("Permission denied: no [select] privilege on [" + table + "]");
    }
  }

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectOptimizerRule(
        session ->
            new Rule<LogicalPlan>() {
              @Override
              public LogicalPlan apply(LogicalPlan plan) {
                refuse(plan, "salaries");
                return plan;
              }
            });
    extensions.injectCheckRule(
        session ->
            plan -> {
              refuse(plan, "passports");
              return BoxedUnit.UNIT;
            });
    return BoxedUnit.UNIT;
  }

  private static void refuse(LogicalPlan plan, String table) {
    if (plan.toString().matches("(?s).*RelationV2[^\\n]*\\." + table + ".*")) {
      System.out.println("[refused " + table + "]");
      throw new AccessControlException(table);
    }
  }
}
