package io.icewake.spark.column;

import static io.icewake.model.Derivation.AGGREGATED;
import static io.icewake.model.Derivation.COPIED;
import static io.icewake.model.Derivation.TRANSFORMED;
import static io.icewake.spark.column.Flow.strongest;

import io.icewake.model.Derivation;
import io.icewake.model.Role;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Scalas;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.TaggingExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * Follows values through the expressions of one node. The general rule is that all of a function's
 * arguments flow into its result; the rest keeps struct fields apart, and conditions out.
 */
final class ExpressionTracer {
  /** These check or label their first child's value and give it back unchanged. */
  private static final Set<String> PASS_THROUGH =
      Set.of("AssertNotNull", "PipeExpression", "Collate", "CheckOverflowInTableInsert");

  /** Aggregates that give back whole values of their first child. */
  private static final Set<String> PICKS =
      Set.of("First", "Last", "Max", "Min", "CollectList", "CollectSet");

  private final PlanTracer plans;
  private final Scope input;
  private boolean sawUpdateCondition;

  ExpressionTracer(PlanTracer plans, Scope input) {
    this.plans = plans;
    this.input = input;
  }

  Flow flowOf(Expression expression) {
    Expression value = expression instanceof Alias alias ? alias.child() : expression;
    if (value instanceof Attribute attribute) {
      return plans.lookUp(attribute, input);
    } else if (value instanceof Literal) {
      return Flow.NONE;
    }
    FlowBuilder flow = plans.newFlow();
    carry(value, flow, COPIED);
    return flow.build();
  }

  Flow[] flowsOf(List<? extends Expression> expressions) {
    Flow[] flows = new Flow[expressions.size()];
    for (int i = 0; i < flows.length; i++) {
      flows[i] = flowOf(expressions.get(i));
    }
    return flows;
  }

  void influence(Expression expression, Role role) {
    FlowBuilder flow = plans.newFlow();
    mix(expression instanceof SortOrder order ? order.child() : expression, flow, TRANSFORMED);
    plans.influences.add(flow.build(), role);
  }

  void influence(scala.collection.Iterable<? extends Expression> expressions, Role role) {
    for (Expression expression : Scalas.<Expression>list(expressions)) {
      influence(expression, role);
    }
  }

  /** Adds an expression whose value becomes the flow's, or an element of it. */
  void carry(Expression value, FlowBuilder flow, Derivation how) {
    if (value instanceof Attribute attribute) {
      flow.carry(plans.lookUp(attribute, input), how);
    } else if (value instanceof OuterReference outer) {
      flow.carry(plans.lookUp(outer.toAttribute(), Scope.EMPTY), how);
    } else if (value instanceof Cast cast) {
      carryCast(cast, flow, how);
    } else if (value instanceof GetStructField field) {
      flow.carryField(flowOf(field.child()), field.ordinal(), how);
    } else if (value instanceof CreateNamedStruct struct) {
      List<Expression> fields = Scalas.list(struct.valExprs());
      for (int i = 0; i < fields.size(); i++) {
        carry(fields.get(i), flow.field(i), how);
      }
    } else if (value instanceof If choice) {
      carryIf(choice, flow, how);
    } else if (value instanceof AggregateExpression aggregate) {
      influence(aggregate.filter().toList(), Role.FILTER);
      carryAggregate(aggregate.aggregateFunction(), flow, strongest(how, AGGREGATED));
    } else if (value instanceof WindowExpression window) {
      influence(window.windowSpec().partitionSpec(), Role.WINDOW);
      influence(window.windowSpec().orderSpec(), Role.WINDOW);
      if (!(window.windowFunction() instanceof RankLike)) {
        carry(window.windowFunction(), flow, strongest(how, TRANSFORMED));
      }
    } else if (value instanceof SubqueryExpression subquery) {
      Scope result = plans.subquery(subquery.plan(), input);
      for (Flow column : subquery instanceof Exists ? new Flow[0] : result.flows) {
        flow.carry(column, how);
      }
    } else if (value instanceof Alias
        || value instanceof TaggingExpression
        || PASS_THROUGH.contains(Nodes.name(value))) {
      carry(value.children().head(), flow, how);
    } else {
      carryFunction(value, flow, strongest(how, TRANSFORMED));
    }
  }

  private void carryFunction(Expression value, FlowBuilder flow, Derivation how) {
    if (value instanceof GetArrayStructFields fields) {
      flow.carryField(flowOf(fields.child()), fields.ordinal(), how);
    } else if (value instanceof GetArrayItem
        || value instanceof GetMapValue
        || value instanceof ElementAt) {
      carry(value.children().head(), flow, how);
      mix(value.children().last(), flow, how);
    } else if (value instanceof Coalesce || value instanceof CreateArray) {
      for (Expression choice : Scalas.list(value.children())) {
        carry(choice, flow, how);
      }
    } else if (value instanceof CaseWhen cases) {
      for (Tuple2<Expression, Expression> branch : Scalas.list(cases.branches())) {
        mix(branch._1(), flow, how);
        carry(branch._2(), flow, how);
      }
      if (cases.elseValue().isDefined()) {
        carry(cases.elseValue().get(), flow, how);
      }
    } else {
      mixChildren(value, flow, how);
    }
  }

  private void carryCast(Cast cast, FlowBuilder flow, Derivation how) {
    if (DataType.equalsStructurally(cast.child().dataType(), cast.dataType(), true)) {
      carry(cast.child(), flow, how);
    } else if (cast.dataType() instanceof StringType) {
      mix(cast.child(), flow, strongest(how, TRANSFORMED));
    } else {
      carry(cast.child(), flow, strongest(how, TRANSFORMED));
    }
  }

  private void carryIf(If choice, FlowBuilder flow, Derivation how) {
    if (plans.untouchedRows.contains(choice)) {
      // Each column of an UPDATE repeats the same condition.
      if (!sawUpdateCondition) {
        influence(choice.predicate(), Role.FILTER);
        sawUpdateCondition = true;
      }
      carry(choice.trueValue(), flow, how);
    } else if (isStructRebuild(choice)) {
      carry(choice.falseValue(), flow, how);
    } else if (how == AGGREGATED && isPivotCell(choice)) {
      influence(choice.predicate(), Role.GROUP);
      carry(choice.trueValue(), flow, how);
    } else {
      Derivation chosen = strongest(how, TRANSFORMED);
      mix(choice.predicate(), flow, chosen);
      carry(choice.trueValue(), flow, chosen);
      carry(choice.falseValue(), flow, chosen);
    }
  }

  private void carryAggregate(Expression function, FlowBuilder flow, Derivation how) {
    if (function instanceof PivotFirst pivot) {
      carry(pivot.valueColumn(), flow, how);
    } else if (PICKS.contains(Nodes.name(function))) {
      carry(function.children().head(), flow, how);
    } else {
      mixChildren(function, flow, how);
    }
  }

  /** Adds an expression of which any part may reach any part of the flow's value. */
  void mix(Expression value, FlowBuilder flow, Derivation how) {
    if (value instanceof Attribute attribute) {
      flow.mix(plans.lookUp(attribute, input), how);
    } else if (value instanceof SortOrder order) {
      influence(order, Role.SORT);
    } else if (needsItsRule(value)) {
      FlowBuilder own = plans.newFlow();
      carry(value, own, how);
      flow.mix(own.build(), how);
    } else if (!(value instanceof Literal)) {
      mixChildren(value, flow, how);
    }
  }

  private void mixChildren(Expression value, FlowBuilder flow, Derivation how) {
    for (Iterator<Expression> each = value.children().iterator(); each.hasNext(); ) {
      mix(each.next(), flow, how);
    }
  }

  /** Whether the general rule would add a source that does not belong, or miss one. */
  private static boolean needsItsRule(Expression value) {
    return value instanceof GetStructField
        || value instanceof GetArrayStructFields
        || value instanceof OuterReference
        || value instanceof If
        || value instanceof AggregateExpression
        || value instanceof WindowExpression
        || value instanceof SubqueryExpression;
  }

  /** To fit a struct to a table's, Spark writes `if(s IS NULL, NULL, struct(s.a, s.b))`. */
  private static boolean isStructRebuild(If choice) {
    return choice.predicate() instanceof IsNull test
        && choice.trueValue() instanceof Literal
        && choice.falseValue() instanceof CreateNamedStruct struct
        && test.references().subsetOf(struct.references());
  }

  /** PIVOT over some types becomes `aggregate(if(key <=> CAST(constant), value, NULL))`. */
  private static boolean isPivotCell(If choice) {
    return choice.predicate() instanceof EqualNullSafe test
        && test.right() instanceof Cast
        && test.right().foldable()
        && choice.falseValue().foldable();
  }
}
