package io.icewake.spark.column;

import io.icewake.spark.internals.SparkInternals;
import io.icewake.spark.support.Plans;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.support.WeakIdentityMap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.NaturalJoin;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * The list of a SELECT as it was written, before the analyzer expanded its stars.
 *
 * @param names the columns that it lists by name alone, in lower case
 * @param hasStar whether it also passes on columns that it does not name
 * @param hasStarInExpression as in `struct(*)`, where a value depends on all the input's columns
 */
public record SelectList(Set<String> names, boolean hasStar, boolean hasStarInExpression) {
  private static final SelectList NATURAL_JOIN = new SelectList(Set.of(), true, true);

  /** A window function puts this many nodes in the place of one. */
  private static final int MAX_NODES = 4;

  /**
   * By a node's origin, which its copies share. A DataFrame's node has none, and is its own key.
   */
  private static final WeakIdentityMap<Object, SelectList> WRITTEN = new WeakIdentityMap<>();

  /** The texts whose lists have been noted, and whether each has an asterisk. */
  private static final WeakIdentityMap<String, Boolean> TEXTS = new WeakIdentityMap<>();

  /** Notes the lists in a plan that the analyzer was given, and has turned into the result. */
  public static void noteAll(LogicalPlan given, LogicalPlan result) {
    // `writeTo` hands the analyzer a DataFrame's last step again, as it was written.
    LogicalPlan query = given.origin().sqlText().isDefined() ? null : queryOf(given);
    LogicalPlan resolved = query == null || query.analyzed() ? null : queryOf(result);
    if (query != null && resolved != null) {
      noteAll(query, resolved);
      return;
    }
    if (given.origin().sqlText().isDefined()
        || given.children().size() != 1
        || !given.children().head().analyzed()) {
      noteAll(given);
      return;
    }
    SelectList list = read(given, null);
    if (list == null) {
      return;
    }
    WRITTEN.put(result, list);
    List<LogicalPlan> made = new ArrayList<>();
    LogicalPlan node = result;
    while (made.size() < MAX_NODES && node.children().size() == 1) {
      node = node.children().head();
      if (node == given.children().head()) {
        for (LogicalPlan each : made) {
          WRITTEN.put(each, list);
        }
        return;
      }
      made.add(node);
    }
  }

  private static @Nullable LogicalPlan queryOf(LogicalPlan plan) {
    if (plan instanceof V2WriteCommand write) {
      return write.query();
    } else if (plan instanceof CreateTableAsSelect create) {
      return create.query();
    }
    return plan instanceof ReplaceTableAsSelect replace ? replace.query() : null;
  }

  /** Notes the lists in parsed text, and returns the one that gives the node its columns. */
  public static @Nullable SelectList noteAll(LogicalPlan node) {
    if (node.analyzed()) {
      return null;
    }
    if (node instanceof UnresolvedWith with) {
      Plans.ctesOf(with).values().forEach(SelectList::noteAll);
    }
    for (LogicalPlan subquery : Plans.subqueriesOf(node)) {
      noteAll(subquery);
    }
    SelectList below = null;
    int children = 0;
    for (Iterator<LogicalPlan> each = node.children().iterator(); each.hasNext(); children++) {
      below = noteAll(each.next());
    }
    String text = Scalas.orNull(node.origin().sqlText());
    if (text == null) {
      return null;
    } else if (children == 0) {
      hasAsterisk(text);
    }
    SelectList list = read(node, text);
    if (node instanceof Join join && join.joinType() instanceof NaturalJoin) {
      WRITTEN.put(node.origin(), NATURAL_JOIN);
    } else if (list != null) {
      WRITTEN.put(node.origin(), list);
    } else if (below != null && children == 1 && !(node instanceof SubqueryAlias)) {
      // To resolve ORDER BY or HAVING, the analyzer builds the list anew, with that clause's
      // origin.
      WRITTEN.putIfAbsent(node.origin(), below);
      return below;
    }
    return list;
  }

  /** The list from which the analyzer made this node; null if there is none, or it was not seen. */
  static @Nullable SelectList of(LogicalPlan node) {
    return WRITTEN.get(node.origin().sqlText().isDefined() ? node.origin() : node);
  }

  /** For a node without a list: whether it is certain that no user wrote it. */
  static boolean isAnalyzersOwn(LogicalPlan node) {
    String text = Scalas.orNull(node.origin().sqlText());
    return text != null
        ? TEXTS.get(text) != null
        : node.getTagValue(Project.hiddenOutputTag()).isDefined();
  }

  private static @Nullable SelectList read(LogicalPlan node, @Nullable String text) {
    Iterator<NamedExpression> items;
    if (node instanceof Project project) {
      items = project.projectList().iterator();
    } else if (node instanceof Aggregate aggregate) {
      items = aggregate.aggregateExpressions().iterator();
    } else {
      return null;
    }
    Set<String> names = new HashSet<>();
    // Only a projection passes columns on that the user has not listed.
    boolean mayBeSparks = text == null && node instanceof Project;
    boolean mayHaveStars = text == null || hasAsterisk(text);
    boolean hasStar = false;
    boolean hasStarInExpression = false;
    while (items.hasNext()) {
      Expression item = (Expression) items.next();
      item = item instanceof UnresolvedAlias alias ? alias.child() : item;
      if (item instanceof Star
          || (mayBeSparks && item instanceof Attribute column && isListedBySpark(column))) {
        hasStar = true;
      } else if (item instanceof UnresolvedAttribute column) {
        names.add(column.nameParts().last().toLowerCase(Locale.ROOT));
      } else if (item instanceof Attribute column) {
        names.add(column.name().toLowerCase(Locale.ROOT));
      } else if (!item.children().isEmpty()) {
        // `toDF` renames each column, and `show` casts each.
        hasStar |= mayBeSparks && wrapsListedColumn(item);
        hasStarInExpression |= mayHaveStars && containsStar(item);
      }
    }
    return new SelectList(names, hasStar, hasStarInExpression);
  }

  /** This also notes the text as one that was seen. */
  private static boolean hasAsterisk(String text) {
    Boolean known = TEXTS.get(text);
    return known != null ? known : TEXTS.getOrPut(text, text.indexOf('*') >= 0);
  }

  /** `withColumn` and `drop` list the columns that they keep. One from `df("id")` is marked. */
  private static boolean isListedBySpark(Attribute column) {
    return column instanceof AttributeReference
        && !column.metadata().contains(SparkInternals.DATASET_ID);
  }

  private static boolean wrapsListedColumn(Expression item) {
    return item instanceof Attribute column
        ? isListedBySpark(column)
        : item.children().size() == 1 && wrapsListedColumn(item.children().head());
  }

  private static boolean containsStar(Expression value) {
    if (value instanceof UnresolvedFunction call
        && !call.isDistinct()
        && call.nameParts().last().equalsIgnoreCase("count")) {
      return false;
    }
    for (Iterator<Expression> each = value.children().iterator(); each.hasNext(); ) {
      if (containsStar(each.next())) {
        return true;
      }
    }
    return value instanceof Star;
  }
}
