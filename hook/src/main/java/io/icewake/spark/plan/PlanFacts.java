package io.icewake.spark.plan;

import io.icewake.model.Influence;
import io.icewake.model.Omission;
import io.icewake.model.Operation;
import io.icewake.model.OutputColumn;
import io.icewake.spark.column.Traced;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a statement's plan tells, as values that do not hold on to the plan.
 *
 * @param replaces whether it puts a new table, view or function in the place of one that exists
 * @param traced the flows of the query's columns, for a later statement that reads its rows
 * @param ref the branch or tag that DDL names
 */
public record PlanFacts(
    Operation operation,
    boolean replaces,
    List<Input> inputs,
    List<Output> outputs,
    List<OutputColumn> resultColumns,
    List<Influence> influences,
    @Nullable Traced traced,
    @Nullable ProcedureCall procedure,
    @Nullable String ref,
    List<Omission> omissions) {

  /** For a statement without a plan that can be read. */
  public static PlanFacts none(Operation operation) {
    return new PlanFacts(
        operation, false, List.of(), List.of(), List.of(), List.of(), null, null, null, List.of());
  }
}
