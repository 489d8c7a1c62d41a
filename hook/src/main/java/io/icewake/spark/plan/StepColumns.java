package io.icewake.spark.plan;

import io.icewake.model.Influence;
import io.icewake.model.OmissionCode;
import io.icewake.model.Operation;
import io.icewake.model.OutputColumn;
import io.icewake.model.Part;
import io.icewake.model.ViewUse;
import io.icewake.spark.column.ColumnLineage;
import io.icewake.spark.column.LeafColumns;
import io.icewake.spark.column.TooComplexException;
import io.icewake.spark.column.Traced;
import io.icewake.spark.command.Operations;
import io.icewake.spark.dataset.DatasetRef;
import io.icewake.spark.dataset.Target;
import io.icewake.spark.shape.CommandShape;
import io.icewake.spark.shape.RowChanges;
import io.icewake.spark.shape.Variable;
import io.icewake.spark.support.Omissions;
import io.icewake.spark.support.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.jspecify.annotations.Nullable;

/** The column lineage of a statement's steps, whose inputs have been found. */
final class StepColumns implements LeafColumns {
  private final InputFinder inputs;
  private final PlanContext context;
  private final List<List<OutputColumn>> columns = new ArrayList<>();
  private List<Influence> influences = List.of();
  private List<ViewUse> views = List.of();
  private @Nullable Traced traced;
  private boolean namesHoldValues;
  private boolean namesKnown;

  StepColumns(
      LogicalPlan root,
      List<Step> steps,
      InputFinder inputs,
      PlanContext context,
      Omissions omissions) {
    this.inputs = inputs;
    this.context = context;
    try {
      if (hasColumns(root, steps, omissions)) {
        trace(root, steps, new ColumnLineage(root, this, omissions));
      }
    } catch (TooComplexException | StackOverflowError e) {
      columns.clear();
      omissions.add(
          Part.COLUMNS,
          OmissionCode.TOO_LARGE,
          e instanceof TooComplexException limit ? limit.reason() : "the plan is too deep");
    }
  }

  List<OutputColumn> of(int step) {
    return step < columns.size() ? columns.get(step) : List.of();
  }

  List<Influence> influences() {
    return influences;
  }

  List<ViewUse> views() {
    return views;
  }

  @Nullable Traced traced() {
    return traced;
  }

  /** Whether Spark may have made the name of a written column out of a value. */
  boolean namesHoldValues() {
    return namesHoldValues;
  }

  /** Whether the inputs have been told what the statement names of them. */
  boolean namesKnown() {
    return namesKnown;
  }

  @Override
  public List<Dataset> datasetsOf(LogicalPlan leaf) {
    List<Dataset> found = new ArrayList<>();
    for (DatasetRef ref : inputs.datasetsOf(leaf)) {
      found.add(new Dataset(ref.name(), ref.iceberg(), false));
    }
    return found;
  }

  @Override
  public @Nullable String viewAt(LogicalPlan node) {
    return node instanceof View view && view.isTempView() ? null : inputs.views.nameAt(node);
  }

  @Override
  public @Nullable Earlier earlier(LogicalPlan leaf) {
    RddSources sources = context.behind(leaf);
    if (sources == null) {
      return null;
    }
    List<Traced> queries =
        sources.queries().stream().map(EarlierQuery::columns).filter(Objects::nonNull).toList();
    return queries.isEmpty() ? null : new Earlier(queries, sources.isUnchanged());
  }

  @Override
  public List<Traced> valuesOf(Variable variable) {
    return lineageOf(context.heldBy(variable));
  }

  @Override
  public List<Traced> variablesIn(LogicalPlan leaf, int column) {
    return lineageOf(context.heldByValuesList(leaf, column));
  }

  private void trace(LogicalPlan root, List<Step> steps, ColumnLineage lineage) {
    for (Step step : steps) {
      columns.add(columnsOf(step, lineage));
    }
    namesHoldValues =
        steps.get(0).target() != null
            && !(root instanceof V2WriteCommand)
            && lineage.namesHoldValues(columns.get(0));
    influences = lineage.influences();
    traced = lineage.last();
    for (Step step : steps) {
      findNames(step.shape(), lineage);
    }
    inputs.addColumns(lineage.used(), lineage.named(root), lineage.starred());
    views = lineage.views();
    namesKnown = true;
  }

  private static void findNames(CommandShape shape, ColumnLineage lineage) {
    RowChanges changes = shape.rowChanges();
    LogicalPlan query = shape.query();
    if (changes != null) {
      lineage.findNamesIn(changes.target());
      if (changes.source() != null) {
        lineage.findNamesIn(changes.source());
      }
      changes.expressions().forEach(lineage::findNamesIn);
    } else if (query != null && Operations.changesRows(shape.operation())) {
      lineage.findNamesIn(query);
    } else if (query != null) {
      lineage.findNamesInResult(query);
    }
  }

  private static boolean hasColumns(LogicalPlan root, List<Step> steps, Omissions omissions) {
    boolean hasAny = false;
    for (Step step : steps) {
      LogicalPlan query = step.shape().query();
      RowChanges changes = step.shape().rowChanges();
      if (query != null || changes != null) {
        hasAny = true;
        if (!Plans.isResolved(root) || (query != null && !Plans.isResolved(query))) {
          omissions.add(Part.COLUMNS, OmissionCode.UNRESOLVED, "the statement did not resolve");
          return false;
        }
      }
    }
    return hasAny;
  }

  private static List<OutputColumn> columnsOf(Step step, ColumnLineage lineage) {
    CommandShape shape = step.shape();
    LogicalPlan query = shape.query();
    Target target = step.target();
    if (shape.rowChanges() != null) {
      return lineage.rowLevel(shape.rowChanges());
    } else if (query == null) {
      return List.of();
    } else if (shape.operation() == Operation.DELETE
        && !(step.command() instanceof RowLevelWrite)) {
      lineage.result(query, List.of()); // Its rows say what to delete, and give no column a value.
      return List.of();
    } else if (target == null
        || (target.dataset().catalog() == null && target.dataset().iceberg() == null)) {
      // Only a catalog makes metadata of a column's name.
      return lineage.result(query, shape.columnNames());
    }
    // Until such a query is matched to the table, its columns have the names of its literals.
    boolean isUnmatched =
        (step.command() instanceof V2WriteCommand v2 && v2.table().skipSchemaResolution())
            || !(shape.columnNames().isEmpty()
                || shape.columnNames().size() == query.output().size());
    if (isUnmatched && !(step.command() instanceof RowLevelWrite)) {
      return lineage.result(query, shape.columnNames());
    }
    return step.command() instanceof RowLevelWrite write
        ? lineage.rowLevel(write)
        : lineage.written(query, shape.columnNames());
  }

  private static List<Traced> lineageOf(List<EarlierQuery.Column> held) {
    List<Traced> lineage = new ArrayList<>();
    for (EarlierQuery.Column column : held) {
      Traced whole = column.query().columns();
      if (whole != null) {
        lineage.add(whole.column(column.position()));
      }
    }
    return lineage;
  }
}
