package io.icewake.spark.plan;

import io.icewake.model.Operation;
import io.icewake.spark.command.ClassifiedPlan;
import io.icewake.spark.command.Commands;
import io.icewake.spark.shape.CommandShape;
import io.icewake.spark.shape.WriteOption;
import io.icewake.spark.support.Scalas;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.InsertStarAction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.UpdateStarAction;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a write said before the analyzer matched its columns. Without that, it assumes the
 * worst.
 */
final class AsSubmitted {
  private AsSubmitted() {}

  /** The options of one of a statement's steps. */
  static Set<WriteOption> optionsOf(List<Step> steps, int step, @Nullable ClassifiedPlan parsed) {
    CommandShape analyzed = steps.get(step).shape();
    Operation operation = analyzed.operation();
    if (operation != Operation.INSERT && operation != Operation.INSERT_OVERWRITE) {
      return analyzed.options();
    }
    List<CommandShape> given = parsed == null ? List.of() : parsed.shapes();
    Set<WriteOption> options = EnumSet.noneOf(WriteOption.class);
    options.addAll(analyzed.options());
    if (given.size() == steps.size()) {
      options.remove(WriteOption.BY_POSITION);
      if (given.get(step).options().contains(WriteOption.BY_POSITION)) {
        options.add(WriteOption.BY_POSITION);
      }
    } else if (!(steps.get(step).command() instanceof V2WriteCommand)) {
      options.add(WriteOption.BY_POSITION);
    }
    return options;
  }

  /** Whether a MERGE may have `UPDATE SET *` or `INSERT *`, which list its target's columns. */
  static boolean mayAssignAll(@Nullable LogicalPlan parsed) {
    if (parsed == null) {
      return true;
    }
    boolean showsActions = false;
    for (Expression part : Scalas.list(Commands.unwrap(parsed).expressions())) {
      if (part instanceof UpdateStarAction || part instanceof InsertStarAction) {
        return true;
      }
      showsActions |= part instanceof MergeAction;
    }
    return !showsActions;
  }
}
