package io.icewake.spark.plan;

import io.icewake.spark.dataset.Names;
import io.icewake.spark.support.Scalas;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.TemporaryViewRelation;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;

/** Tells the views in a plan, with no call to a catalog. */
record Views(Names names) {
  /** The name of the view that the node stands for, if it stands for one. */
  @Nullable String nameAt(LogicalPlan node) {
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

  /** The definition of the temporary view of that name, which the session has in memory. */
  @Nullable LogicalPlan temporary(UnresolvedRelation name) {
    SessionState state = names.session().sessionState();
    if (!state.catalog().isTempView(name.multipartIdentifier())) {
      return null;
    }
    String last = name.multipartIdentifier().last();
    TemporaryViewRelation view =
        Scalas.orNull(
            name.multipartIdentifier().size() == 1
                ? state.catalog().getRawTempView(last)
                : state.catalog().getRawGlobalTempView(last));
    if (view == null || view.plan().isDefined()) {
      return view == null ? null : view.plan().get();
    }
    try {
      return state.sqlParser().parseQuery(view.tableMeta().viewText().get());
    } catch (ParseException e) {
      return null;
    }
  }
}
