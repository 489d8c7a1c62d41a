package io.icewake.spark.column;

import static io.icewake.model.Derivation.TRANSFORMED;

import io.icewake.model.Role;
import io.icewake.spark.support.Scalas;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExplodeBase;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.Stack;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.types.MapType;

/** Follows values through the functions that make several rows of one. */
final class Generators {
  private Generators() {}

  static Scope trace(Generate generate, ExpressionTracer input, PlanTracer plans) {
    Expression generator = (Expression) generate.generator();
    List<Expression> arguments = Scalas.list(generator.children());
    List<Attribute> output = Scalas.list(generate.generatorOutput());
    Flow[] flows = new Flow[output.size()];
    for (int i = 0; i < flows.length; i++) {
      FlowBuilder flow = plans.newFlow();
      if (generator instanceof Stack) {
        for (int cell = 1 + i; cell < arguments.size(); cell += flows.length) {
          input.carry(arguments.get(cell), flow, TRANSFORMED);
        }
      } else if (generator instanceof Inline) {
        flow.carryField(input.flowOf(arguments.get(0)), i, TRANSFORMED);
      } else if (generator instanceof ExplodeBase && i == flows.length - 1) {
        flow.carry(input.flowOf(arguments.get(0)).values(), TRANSFORMED);
      } else if (generator instanceof ExplodeBase && isMapKey(arguments.get(0), flows.length - i)) {
        flow.mix(input.flowOf(arguments.get(0)).keysOrWhole(), TRANSFORMED);
      } else {
        input.mix(generator, flow, TRANSFORMED);
      }
      flows[i] = flow.build();
    }
    // The size of a collection decides how often its row appears, as a join does.
    if (!(generator instanceof Stack)) {
      input.influence(generator, Role.JOIN);
    }
    return Scope.of(output, flows);
  }

  private static boolean isMapKey(Expression collection, int placeFromEnd) {
    return placeFromEnd == 2 && collection.dataType() instanceof MapType;
  }
}
