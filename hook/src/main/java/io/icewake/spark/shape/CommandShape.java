package io.icewake.spark.shape;

import io.icewake.model.Operation;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * The role of each part of one command, as the rule for its class knows it.
 *
 * <p>A <em>name</em> here is whatever the command holds to name a thing: a plan, a {@code
 * TableIdentifier}, {@code FunctionIdentifier} or {@code CatalogTable}, a Hadoop {@code Path}, a
 * Scala sequence of name parts, an {@link ObjectName} or {@link SourceOptions}.
 */
public final class CommandShape {
  private final Operation operation;
  private @Nullable Object target;
  private @Nullable Object source;
  private @Nullable Object described;
  private @Nullable LogicalPlan query;
  private @Nullable LogicalPlan explained;
  private @Nullable LogicalPlan original;
  private @Nullable RowChanges rowChanges;
  private @Nullable CallShape call;
  private List<String> columnNames = List.of();
  private List<String> newName = List.of();
  private List<Variable> variables = List.of();
  private @Nullable String ref;
  private @Nullable String gap;
  private final Set<WriteOption> options = EnumSet.noneOf(WriteOption.class);
  private boolean replaces;
  private boolean temporary;
  private boolean unknown;

  private CommandShape(Operation operation) {
    this.operation = operation;
  }

  /** A command that changes no table, view, namespace or function. */
  public static CommandShape of(Operation operation) {
    return new CommandShape(operation);
  }

  /** A command that writes or alters what the name stands for. */
  public static CommandShape of(Operation operation, Object target) {
    CommandShape shape = new CommandShape(operation);
    shape.target = target;
    return shape;
  }

  /** A command that no rule knows, and that therefore names no table. */
  public static CommandShape unknown(String reason) {
    CommandShape shape = of(Operation.OTHER).lacking(reason);
    shape.unknown = true;
    return shape;
  }

  public static CommandShape insert(Object target, boolean overwrites) {
    return of(overwrites ? Operation.INSERT_OVERWRITE : Operation.INSERT, target);
  }

  /** A write that creates its table, unless its mode lets it append to one or replace it. */
  public static CommandShape saveAsTable(Object target, SaveMode mode) {
    return switch (mode) {
      case Append -> of(Operation.INSERT, target);
      case Overwrite -> of(Operation.REPLACE_TABLE_AS_SELECT, target);
      case ErrorIfExists, Ignore ->
          of(Operation.CREATE_TABLE_AS_SELECT, target)
              .with(WriteOption.IF_NOT_EXISTS, mode == SaveMode.Ignore);
    };
  }

  /** An UPDATE, DELETE or MERGE that has not been rewritten as a query. */
  public static CommandShape changing(Operation operation, RowChanges rows) {
    CommandShape shape = of(operation, rows.target());
    shape.rowChanges = rows;
    return shape;
  }

  public static CommandShape calling(CallShape call) {
    CommandShape shape = of(Operation.CALL);
    shape.call = call;
    return shape;
  }

  /** The query whose rows it writes, caches or defines as a view. */
  public CommandShape from(LogicalPlan rows) {
    query = rows;
    return this;
  }

  /** The names that it gives the query's columns, if not the query's own. */
  public CommandShape named(List<String> names) {
    columnNames = names;
    return this;
  }

  /** The name of what it reads without a query. */
  public CommandShape reading(Object name) {
    source = name;
    return this;
  }

  /** The name of the table or view whose definition it shows. */
  public CommandShape describing(Object name) {
    described = name;
    return this;
  }

  /** The plan that it analyzes while it runs, but does not execute. */
  public CommandShape explaining(LogicalPlan plan) {
    explained = plan;
    return this;
  }

  /** The command of Spark's own that it only wraps, and whose shape it has. */
  public CommandShape standingFor(LogicalPlan command) {
    original = command;
    return this;
  }

  /** For a DELETE that holds its target apart from the query that chooses the rows. */
  public CommandShape removing(RowChanges rows) {
    rowChanges = rows;
    return this;
  }

  public CommandShape renamingTo(List<String> parts) {
    newName = parts;
    return this;
  }

  /** The variables that get the query's columns, in order; without a query, constants. */
  public CommandShape setting(List<Variable> assigned) {
    variables = assigned;
    return this;
  }

  /** The branch or tag that it alters. */
  public CommandShape onRef(String name) {
    ref = name;
    return this;
  }

  /** Which tables it touches that its plan does not name. */
  public CommandShape lacking(String reason) {
    gap = reason;
    return this;
  }

  /** Whether it puts a new view or function in the place of one that exists. */
  public CommandShape replacing(boolean value) {
    replaces = value;
    return this;
  }

  /** Whether its target lasts only as long as the session or the application. */
  public CommandShape temporary(boolean value) {
    temporary = value;
    return this;
  }

  public CommandShape with(WriteOption option, boolean applies) {
    if (applies) {
      options.add(option);
    }
    return this;
  }

  public Set<WriteOption> options() {
    return options;
  }

  public Operation operation() {
    return operation;
  }

  public @Nullable Object target() {
    return target;
  }

  public @Nullable Object source() {
    return source;
  }

  public @Nullable Object described() {
    return described;
  }

  public @Nullable LogicalPlan query() {
    return query;
  }

  public @Nullable LogicalPlan explained() {
    return explained;
  }

  public @Nullable LogicalPlan original() {
    return original;
  }

  public @Nullable RowChanges rowChanges() {
    return rowChanges;
  }

  public @Nullable CallShape call() {
    return call;
  }

  public List<String> columnNames() {
    return columnNames;
  }

  public List<String> newName() {
    return newName;
  }

  public List<Variable> variables() {
    return variables;
  }

  public @Nullable String ref() {
    return ref;
  }

  public @Nullable String gap() {
    return gap;
  }

  public boolean replaces() {
    return replaces
        || operation == Operation.REPLACE_TABLE
        || operation == Operation.REPLACE_TABLE_AS_SELECT;
  }

  public boolean isUnknown() {
    return unknown;
  }

  public boolean isTemporary() {
    return temporary;
  }
}
