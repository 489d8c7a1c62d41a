package io.icewake.spark.plan;

import io.icewake.model.Column;
import io.icewake.model.Influence;
import io.icewake.model.OmissionCode;
import io.icewake.model.Operation;
import io.icewake.model.OutputColumn;
import io.icewake.model.Part;
import io.icewake.spark.command.ClassifiedPlan;
import io.icewake.spark.command.Commands;
import io.icewake.spark.command.Operations;
import io.icewake.spark.dataset.DatasetRef;
import io.icewake.spark.dataset.Datasets;
import io.icewake.spark.dataset.Relations;
import io.icewake.spark.dataset.Target;
import io.icewake.spark.dataset.Targets;
import io.icewake.spark.shape.CommandShape;
import io.icewake.spark.shape.ObjectName;
import io.icewake.spark.support.Omissions;
import io.icewake.spark.support.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.jspecify.annotations.Nullable;

/** Reads one plan, resolved or not. It calls no catalog, opens no file and changes nothing. */
public final class PlanReader {
  private final Datasets datasets;
  private final PlanContext context;
  private final Omissions omissions = new Omissions();
  private final Relations relations;
  private final Targets targets;
  private final InputFinder inputs;

  public PlanReader(Datasets datasets, PlanContext context) {
    this.datasets = datasets;
    this.context = context;
    this.relations = new Relations(datasets);
    this.targets = new Targets(datasets, relations);
    this.inputs = new InputFinder(datasets.names(), relations, context, omissions);
  }

  public PlanFacts read(ClassifiedPlan plan) {
    LogicalPlan root = plan.root();
    Operation operation = plan.operation();
    List<Step> steps = new ArrayList<>();
    List<CommandShape> shapes = new ArrayList<>();
    for (int i = 0; i < plan.commands().size(); i++) {
      LogicalPlan command = plan.commands().get(i);
      CommandShape shape = plan.shapes().get(i);
      if (shape.call() != null) {
        return Procedures.read(shape.call(), targets, datasets);
      } else if (shape.explained() != null) {
        return readExplained(shape.explained(), operation);
      }
      if (operation == Operation.MERGE && command instanceof AppendData append) {
        shape = CommandShape.of(operation, append.table()).from(append.query());
      }
      steps.add(step(command, shape.operation() == Operation.QUERY ? shape.from(root) : shape));
      shapes.add(shape);
    }
    inputs.walkAround(root, shapes);
    for (Step step : steps) {
      Object source = step.shape().source();
      if (source != null) {
        targets.sourcesOf(source).forEach(inputs::add);
      }
    }
    for (LogicalPlan loaded : context.loadedRelations()) {
      findInputsOfViews(loaded, steps);
    }
    LogicalPlan parsed = operation == Operation.QUERY ? null : context.parsed();
    ClassifiedPlan submitted = parsed == null ? null : ClassifiedPlan.of(parsed);
    if (submitted != null) {
      inputs.addUnusedCtes(submitted);
    }
    return facts(root, operation, steps, submitted);
  }

  /** Reads a streaming query as it was started; its batches' plans leave out idle sources. */
  public PlanFacts readStream(WriteToStream stream, Map<String, String> options) {
    Target sink = targets.ofSink(stream, options);
    boolean overwrites = stream.outputMode().toString().equals("Complete");
    Operation operation =
        sink == null ? Operation.QUERY : overwrites ? Operation.INSERT_OVERWRITE : Operation.INSERT;
    LogicalPlan query = stream.inputQuery();
    inputs.walk(query, List.of());
    Step step = new Step(stream, CommandShape.of(operation).from(query), sink);
    return facts(query, operation, List.of(step), null);
  }

  /** A statement that is only explained names its sources, but touches no row. */
  public PlanFacts readExplained(LogicalPlan explained, Operation operation) {
    List<CommandShape> shapes = ClassifiedPlan.of(explained).shapes();
    inputs.walkAround(explained, shapes);
    for (CommandShape shape : shapes) {
      Target target = Operations.changesRows(shape.operation()) ? targets.of(shape) : null;
      if (target != null) {
        inputs.inputs().remove(target.dataset().name());
      }
    }
    return facts(explained, operation, List.of(), null);
  }

  /** All that is known of an `insertInto` before it has a plan. */
  public PlanFacts readInsertInto(List<String> table) {
    Target target = targets.of(CommandShape.insert(new ObjectName(null, table, false), false));
    List<Output> outputs = target == null ? List.of() : List.of(Output.of(target));
    return PlanFacts.of(Operation.INSERT, List.of(), outputs, null, List.of());
  }

  /** Where the write that runs inside a v1 CTAS puts the new table. */
  public @Nullable String locationWrittenBy(LogicalPlan nested) {
    if (nested instanceof InsertIntoHadoopFsRelationCommand files) {
      return datasets.names().location(files.outputPath().toString());
    }
    return Commands.shapeOf(nested).target() instanceof CatalogTable table
        ? datasets.of(table).location()
        : null;
  }

  private Step step(LogicalPlan command, CommandShape shape) {
    Target target = null;
    if (targets.lasts(shape)) {
      target = targets.of(shape);
      if (target == null) {
        omissions.add(
            Part.TABLES,
            OmissionCode.UNKNOWN_TARGET,
            "cannot name the target of " + command.nodeName());
      }
    }
    if (shape.gap() != null) {
      omissions.add(
          Part.TABLES,
          shape.isUnknown() ? OmissionCode.UNKNOWN_COMMAND : OmissionCode.TABLES_NOT_LISTED,
          shape.gap());
    }
    return new Step(command, shape, target);
  }

  /** What a failed analysis had loaded, and the statement does not name, came through a view. */
  private void findInputsOfViews(LogicalPlan loaded, List<Step> steps) {
    LogicalPlan leaf = loaded;
    while (leaf.children().size() == 1 && !(leaf instanceof View)) {
      leaf = leaf.children().head();
    }
    List<DatasetRef> found = leaf instanceof View ? null : relations.of(leaf);
    for (DatasetRef dataset : found == null ? List.<DatasetRef>of() : found) {
      boolean isTarget = steps.stream().anyMatch(step -> dataset.name().equals(step.targetName()));
      if (!isTarget && !inputs.inputs().containsKey(dataset.name())) {
        inputs.walk(leaf, context.openedViews());
      }
    }
  }

  private PlanFacts facts(
      LogicalPlan root, Operation operation, List<Step> steps, @Nullable ClassifiedPlan submitted) {
    StepColumns columns = new StepColumns(root, steps, inputs, context, omissions);
    List<Influence> influences = columns.influences();
    if (steps.size() > 1 && Plans.isResolved(root)) {
      influences = new InsertBranches(datasets, context).attribute(root, steps, inputs, influences);
    }
    List<Output> outputs = new ArrayList<>();
    List<OutputColumn> result = List.of();
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      Target target = step.target();
      if (target == null) {
        result = columns.of(i);
      } else {
        outputs.add(
            new Output(
                withSchema(target, step.shape().query(), columns.of(i)),
                columns.of(i),
                RowFilters.constants(step, target),
                RowFilters.removesAllWhere(step, target),
                columns.namesHoldValues(),
                AsSubmitted.optionsOf(steps, i, submitted)));
        if (Operations.changesRows(operation) && columns.namesKnown()) {
          describeReadOfTarget(step, operation);
        }
      }
    }
    CommandShape first = steps.isEmpty() ? CommandShape.of(operation) : steps.get(0).shape();
    List<DatasetRef> described =
        first.described() == null ? List.of() : targets.describedBy(first.described());
    if (described == null) {
      omissions.add(
          Part.TABLES, OmissionCode.UNKNOWN_TARGET, "cannot name what the statement describes");
    }
    return new PlanFacts(
        operation,
        first.replaces(),
        List.copyOf(inputs.inputs().values()),
        outputs,
        described == null ? List.of() : described,
        result,
        influences,
        columns.namesKnown(),
        columns.views(),
        columns.traced(),
        first.variables(),
        null,
        first.ref(),
        omissions.list());
  }

  private void describeReadOfTarget(Step step, Operation operation) {
    Input read = inputs.inputs().get(step.targetName());
    if (read != null) {
      read.star |= operation == Operation.MERGE && AsSubmitted.mayAssignAll(context.parsed());
      read.onlyAsTarget =
          read.plainUses <= (step.command() instanceof RowLevelWrite ? 0 : 1)
              && read.views.isEmpty()
              && read.earlierReads.isEmpty()
              && !omissions.affect(Part.TABLES);
    }
  }

  /** A new table, a view or a path has the schema of what is written to it. */
  private static Target withSchema(
      Target target, @Nullable LogicalPlan query, List<OutputColumn> columns) {
    if (!target.dataset().schema().isEmpty() || query == null || columns.isEmpty()) {
      return target;
    }
    List<Column> schema = new ArrayList<>();
    for (Column column : Datasets.columns(query.schema())) {
      schema.add(
          column.toBuilder().name(columns.get(schema.size()).name()).required(false).build());
    }
    return new Target(target.kind(), target.dataset().withSchema(schema), target.address(), null);
  }
}
