package io.icewake.spark.plan;

import io.icewake.model.Column;
import io.icewake.model.Influence;
import io.icewake.model.Operation;
import io.icewake.model.OutputColumn;
import io.icewake.model.Part;
import io.icewake.spark.column.ColumnLineage;
import io.icewake.spark.column.LeafColumns;
import io.icewake.spark.column.TooComplexException;
import io.icewake.spark.column.Traced;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Omissions;
import io.icewake.spark.support.Scalas;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.plans.logical.UncacheTable;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.CreateTempViewUsing;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.jspecify.annotations.Nullable;
import scala.Product;

/** Reads one plan, resolved or not. It calls no catalog, opens no file and changes nothing. */
public final class PlanReader {
  /** One command of the statement. */
  private record Step(LogicalPlan command, @Nullable LogicalPlan query, @Nullable Target target) {}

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

  /** The operation is given, since Spark rewrites a MERGE that only inserts into an append. */
  public PlanFacts read(LogicalPlan root, Operation operation) {
    List<LogicalPlan> commands = Commands.parts(root);
    if (operation == Operation.CALL) {
      return readCall(commands.get(0));
    }
    LogicalPlan explained = Commands.explained(root);
    if (explained != null) {
      return readExplained(explained, operation);
    }
    List<Step> steps = new ArrayList<>();
    for (LogicalPlan command : commands) {
      steps.add(
          operation == Operation.QUERY ? new Step(root, root, null) : step(command, operation));
    }
    if (operation == Operation.QUERY || Commands.unwrap(root) != root) {
      inputs.walk(root, List.of());
    }
    for (Step step : operation == Operation.QUERY ? List.<Step>of() : steps) {
      findInputs(step);
    }
    for (LogicalPlan loaded : context.loadedRelations()) {
      findInputsOfViews(loaded, steps);
    }
    return facts(root, operation, steps);
  }

  /** Reads a streaming query as it was started; its batches' plans leave out idle sources. */
  public PlanFacts readStream(WriteToStream stream, Map<String, String> options) {
    Target sink = targets.ofSink(stream, options);
    boolean overwrites = stream.outputMode().toString().equals("Complete");
    Operation operation =
        sink == null ? Operation.QUERY : overwrites ? Operation.INSERT_OVERWRITE : Operation.INSERT;
    inputs.walk(stream.inputQuery(), List.of());
    return facts(
        stream.inputQuery(), operation, List.of(new Step(stream, stream.inputQuery(), sink)));
  }

  /** A statement that is only explained names its sources, but touches no row. */
  public PlanFacts readExplained(LogicalPlan explained, Operation operation) {
    for (LogicalPlan part : Commands.parts(explained)) {
      LogicalPlan query = Operations.of(part) == Operation.QUERY ? explained : Commands.query(part);
      if (query != null) {
        inputs.walk(Commands.unwrap(explained) == explained ? query : explained, List.of());
      }
      Target target =
          part instanceof RowLevelWrite || RowFilters.isUnplanned(part)
              ? targets.of(part, Target.Kind.TABLE)
              : null;
      if (target != null) {
        inputs.inputs().remove(target.dataset().name());
      }
    }
    return facts(explained, operation, List.of());
  }

  /** Where the write that runs inside a v1 CTAS puts the new table. */
  public @Nullable String locationWrittenBy(LogicalPlan nested) {
    if (nested instanceof InsertIntoHadoopFsRelationCommand files) {
      return datasets.names().path(files.outputPath().toString());
    }
    return Members.find(nested, "table") instanceof CatalogTable table
        ? datasets.of(table).location()
        : null;
  }

  private PlanFacts readCall(LogicalPlan call) {
    ProcedureCall procedure = Procedures.read(call, targets, datasets);
    Target target = procedure.target();
    if (target == null && procedure.reads().isEmpty()) {
      omissions.add(Part.TABLES, "no argument of the procedure is a table's name");
    }
    List<Output> outputs =
        target == null ? List.of() : List.of(new Output(target, List.of(), Map.of(), false));
    return new PlanFacts(
        Operation.CALL,
        false,
        List.of(),
        outputs,
        List.of(),
        List.of(),
        null,
        procedure,
        null,
        omissions.list());
  }

  private Step step(LogicalPlan command, Operation operation) {
    Target.Kind kind = Targets.kindOf(operation);
    Target target = null;
    if (kind != null && !targets.isTemporary(command)) {
      target = targets.of(command, kind);
      if (target == null) {
        omissions.add(Part.TABLES, "cannot name the target of " + Nodes.name(command));
      }
    } else if (kind == null && !command.getClass().getName().startsWith("org.apache.spark.")) {
      omissions.add(Part.TABLES, "unknown command " + command.getClass().getName());
    }
    if (Operations.isSet(command, "cascade") && kind == Target.Kind.NAMESPACE) {
      omissions.add(Part.TABLES, "the tables that CASCADE drops are not listed");
    }
    return new Step(
        command, command instanceof UncacheTable ? null : Commands.query(command), target);
  }

  private void findInputs(Step step) {
    LogicalPlan command = step.command();
    if (RowFilters.isUnplanned(command)) {
      inputs.walk(command, List.of());
      return;
    } else if (step.query() != null) {
      inputs.walk(step.query(), List.of());
    }
    if (!(command instanceof V2WriteCommand)) {
      Scalas.list(command.subqueries()).forEach(subquery -> inputs.walk(subquery, List.of()));
    }
    if (command instanceof CreateTempViewUsing view) {
      relations.fromOptions(Scalas.map(view.options())).forEach(inputs::add);
    } else if (Nodes.name(command).startsWith("LoadData")) {
      inputs.add(OutsideSystems.path(Members.get(command, "path", String.class), datasets.names()));
    } else if (Nodes.name(command).startsWith("Analyze")
        && !Nodes.name(command).contains("Tables")) {
      Target table = targets.of(command, Target.Kind.TABLE);
      if (table != null) {
        inputs.add(table.dataset());
      }
    }
  }

  /** What a failed analysis had loaded, and the statement does not name, came through a view. */
  private void findInputsOfViews(LogicalPlan loaded, List<Step> steps) {
    LogicalPlan leaf = loaded;
    while (leaf.children().size() == 1 && !(leaf instanceof View)) {
      leaf = leaf.children().head();
    }
    List<DatasetRef> found = leaf instanceof View ? null : relations.of(leaf);
    for (DatasetRef dataset : found == null ? List.<DatasetRef>of() : found) {
      boolean isTarget =
          steps.stream()
              .anyMatch(
                  s -> s.target() != null && s.target().dataset().name().equals(dataset.name()));
      if (!isTarget && !inputs.inputs().containsKey(dataset.name())) {
        inputs.walk(leaf, context.openedViews());
      }
    }
  }

  private PlanFacts facts(LogicalPlan root, Operation operation, List<Step> steps) {
    List<List<OutputColumn>> columns = new ArrayList<>();
    List<Influence> influences = List.of();
    Traced traced = null;
    boolean namesHoldValues = false;
    try {
      if (hasColumns(root, steps)) {
        ColumnLineage lineage = new ColumnLineage(root, new Leaves(), omissions);
        for (Step step : steps) {
          columns.add(columnsOf(step, lineage));
        }
        namesHoldValues =
            !(root instanceof V2WriteCommand)
                && operation != Operation.QUERY
                && lineage.namesHoldValues(columns.get(0));
        influences = lineage.influences();
        traced = lineage.last();
        lineage.used().forEach(this::addUsedColumns);
      }
    } catch (TooComplexException | StackOverflowError e) {
      columns.clear();
      omissions.add(
          Part.COLUMNS,
          e instanceof TooComplexException limit ? limit.reason() : "the plan is too deep");
    }
    List<Output> outputs = new ArrayList<>();
    List<OutputColumn> result = List.of();
    for (int i = 0; i < steps.size(); i++) {
      Target target = steps.get(i).target();
      List<OutputColumn> own = i < columns.size() ? columns.get(i) : List.of();
      if (target == null) {
        result = own;
      } else {
        Step step = steps.get(i);
        Map<String, String> removedWhere = RowFilters.constants(step.command(), target);
        outputs.add(new Output(withSchema(target, step, own), own, removedWhere, namesHoldValues));
      }
    }
    return new PlanFacts(
        operation,
        Operations.replaces(root, operation),
        List.copyOf(inputs.inputs().values()),
        outputs,
        result,
        influences,
        traced,
        null,
        operation == Operation.ALTER_TABLE ? refNamedBy(root) : null,
        omissions.list());
  }

  private static @Nullable String refNamedBy(LogicalPlan command) {
    Object branch = Members.find(command, "branch");
    return (String) (branch != null ? branch : Members.find(command, "tag"));
  }

  /** A new table, a view or a path has the schema of what is written to it. */
  private static Target withSchema(Target target, Step step, List<OutputColumn> columns) {
    LogicalPlan query = step.query();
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

  private void addUsedColumns(String dataset, Set<String> used) {
    Input input = inputs.inputs().get(dataset);
    if (input != null) {
      input.columns.addAll(used);
    }
  }

  private boolean hasColumns(LogicalPlan root, List<Step> steps) {
    boolean hasQuery = false;
    for (Step step : steps) {
      LogicalPlan query = step.query();
      hasQuery |= query != null;
      if (query != null && !(query.resolved() && root.resolved())) {
        omissions.add(Part.COLUMNS, "the statement did not resolve");
        return false;
      }
    }
    return hasQuery;
  }

  private List<OutputColumn> columnsOf(Step step, ColumnLineage lineage) {
    LogicalPlan command = step.command();
    LogicalPlan query = step.query();
    Target target = step.target();
    if (RowFilters.isUnplanned(command)) {
      lineage.traceInfluences(command);
      return List.of();
    } else if (query == null) {
      return List.of();
    } else if (target == null
        || (target.dataset().catalog() == null && target.dataset().iceberg() == null)) {
      // Only a catalog makes metadata of a column's name.
      return lineage.result(query, givenNames(command));
    }
    return command instanceof RowLevelWrite write
        ? lineage.rowLevel(write)
        : lineage.written(query, givenNames(command));
  }

  /** The names that a view's definition or a v1 write gives its columns, if not the query's. */
  private static List<String> givenNames(LogicalPlan command) {
    List<String> names = Scalas.list(Members.find(command, "outputColumnNames"), String.class);
    for (Product column :
        Scalas.list(Members.find(command, "userSpecifiedColumns"), Product.class)) {
      names.add(column.productElement(0).toString());
    }
    return names;
  }

  private final class Leaves implements LeafColumns {
    @Override
    public List<Dataset> datasetsOf(LogicalPlan leaf) {
      List<Dataset> found = new ArrayList<>();
      for (DatasetRef ref : inputs.datasetsOf(leaf)) {
        found.add(new Dataset(ref.name(), ref.iceberg()));
      }
      return found;
    }

    @Override
    public @Nullable Traced earlier(LogicalRDD leaf) {
      RddOrigin origin = context.originOf(leaf);
      return origin == null ? null : origin.columns();
    }
  }
}
