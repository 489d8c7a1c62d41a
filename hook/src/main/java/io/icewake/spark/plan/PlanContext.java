package io.icewake.spark.plan;

import io.icewake.spark.support.Scalas;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.TemporaryViewRelation;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.LogicalRDD;
import org.jspecify.annotations.Nullable;

/**
 * What is known beyond the plan itself.
 *
 * @param openedViews for an analysis that failed and left no plan, the views that it had opened
 * @param loadedRelations and the relations that it had loaded, those in the views included
 */
public record PlanContext(
    Map<RDD<?>, RddOrigin> rddOrigins,
    List<String> openedViews,
    List<LogicalPlan> loadedRelations) {

  public PlanContext(Map<RDD<?>, RddOrigin> rddOrigins) {
    this(rddOrigins, List.of(), List.of());
  }

  @Nullable RddOrigin originOf(LogicalRDD leaf) {
    return rddOrigins.get(leaf.rdd());
  }

  boolean isOpenedView(String name) {
    return openedViews.stream().anyMatch(view -> view.replace("`", "").equalsIgnoreCase(name));
  }

  /** The definition of the temporary view of that name, which the session has in memory. */
  @Nullable LogicalPlan temporaryView(SparkSession session, UnresolvedRelation name) {
    TemporaryViewRelation view =
        Scalas.orNull(
            session
                .sessionState()
                .catalog()
                .getRawLocalOrGlobalTempView(name.multipartIdentifier()));
    if (view == null || view.plan().isDefined()) {
      return view == null ? null : view.plan().get();
    }
    try {
      return session.sessionState().sqlParser().parseQuery(view.tableMeta().viewText().get());
    } catch (ParseException e) {
      return null;
    }
  }
}
