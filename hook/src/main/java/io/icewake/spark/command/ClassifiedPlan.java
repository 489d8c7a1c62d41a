package io.icewake.spark.command;

import io.icewake.model.Operation;
import io.icewake.spark.shape.CommandShape;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * A statement's plan, parsed or analyzed, with the rule for each of its commands applied once.
 *
 * @param commands the inserts of a multi-table INSERT; else the one command or query
 * @param shapes those of the commands, in their order
 */
public record ClassifiedPlan(
    LogicalPlan root, List<LogicalPlan> commands, List<CommandShape> shapes, Operation operation) {

  public static ClassifiedPlan of(LogicalPlan root) {
    List<LogicalPlan> commands = Commands.parts(root);
    List<CommandShape> shapes = new ArrayList<>(commands.size());
    Operation operation = Operation.OTHER;
    for (int i = 0; i < commands.size(); i++) {
      shapes.add(Commands.shapeOf(commands.get(i)));
      // A multi-table INSERT is an overwrite only if all its branches are.
      operation = operation == Operation.INSERT ? operation : shapes.get(i).operation();
    }
    return new ClassifiedPlan(root, commands, shapes, operation);
  }

  /** For a plan that no longer shows its kind, as a MERGE that only inserts becomes an append. */
  public ClassifiedPlan as(Operation submitted) {
    return new ClassifiedPlan(root, commands, shapes, submitted);
  }

  public CommandShape first() {
    return shapes.get(0);
  }

  /** Whether it is a command that a rule knows, and whose names say all that it touches. */
  public boolean onlyNames() {
    CommandShape shape = first();
    return !shape.isUnknown()
        && shape.query() == null
        && shape.rowChanges() == null
        && shape.call() == null;
  }
}
