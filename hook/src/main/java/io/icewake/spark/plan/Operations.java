package io.icewake.spark.plan;

import io.icewake.model.Operation;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Nodes;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.datasources.CreateTable;
import org.jspecify.annotations.Nullable;

/**
 * Tells the kind of statement from a plan, parsed or analyzed. Commands go by their names, since
 * each Spark line, Hive and Iceberg have some that the others lack.
 */
public final class Operations {
  private static final Map<String, Operation> BY_NAME = new HashMap<>();

  static {
    name(
        Operation.INSERT,
        "AppendData InsertIntoStatement InsertIntoDataSource InsertIntoHiveTable"
            + " InsertIntoHadoopFsRelation SaveIntoDataSource LoadData WriteToStream");
    name(
        Operation.INSERT_OVERWRITE,
        "OverwriteByExpression OverwritePartitionsDynamic"
            + " InsertIntoDir InsertIntoDataSourceDir InsertIntoHiveDir");
    name(Operation.UPDATE, "UpdateTable");
    name(Operation.DELETE, "DeleteFromTable DeleteFromTableWithFilters");
    name(Operation.MERGE, "MergeIntoTable");
    name(Operation.TRUNCATE, "TruncateTable TruncatePartition");
    name(Operation.CREATE_TABLE, "CreateTable CreateTableLike CreateDataSourceTable");
    name(
        Operation.CREATE_TABLE_AS_SELECT,
        "CreateTableAsSelect CreateDataSourceTableAsSelect"
            + " CreateHiveTableAsSelect SaveAsV1Table");
    name(Operation.REPLACE_TABLE, "ReplaceTable");
    name(Operation.REPLACE_TABLE_AS_SELECT, "ReplaceTableAsSelect");
    name(
        Operation.ALTER_TABLE,
        "AddColumns DropColumns RenameColumn ReplaceColumns AlterColumn"
            + " AlterColumns SetTableProperties UnsetTableProperties SetTableLocation CommentOnTable"
            + " SetTableSerDeProperties AddPartitions DropPartitions RenamePartitions RepairTable"
            + " RecoverPartitions CreateIndex DropIndex AddConstraint AddCheckConstraint DropConstraint"
            + " AddPartitionField DropPartitionField ReplacePartitionField SetIdentifierFields"
            + " DropIdentifierFields SetWriteDistributionAndOrdering CreateOrReplaceBranch DropBranch"
            + " CreateOrReplaceTag DropTag");
    name(Operation.RENAME_TABLE, "RenameTable AlterTableRename");
    name(Operation.DROP_TABLE, "DropTable");
    name(Operation.CREATE_VIEW, "CreateView CreateIcebergView CreateTempViewUsing");
    name(
        Operation.ALTER_VIEW,
        "AlterViewAs AlterViewSchemaBinding SetViewProperties" + " UnsetViewProperties");
    name(Operation.DROP_VIEW, "DropView DropIcebergView DropTempView");
    name(Operation.CREATE_NAMESPACE, "CreateNamespace CreateDatabase");
    name(
        Operation.ALTER_NAMESPACE,
        "SetNamespaceProperties UnsetNamespaceProperties"
            + " SetNamespaceLocation SetNamespaceCollation CommentOnNamespace AlterDatabaseProperties"
            + " AlterDatabaseSetLocation");
    name(Operation.DROP_NAMESPACE, "DropNamespace DropDatabase");
    name(Operation.CREATE_FUNCTION, "CreateFunction CreateSQLFunction CreateUserDefinedFunction");
    name(Operation.DROP_FUNCTION, "DropFunction");
    name(Operation.CALL, "Call CallStatement");
    name(Operation.CACHE, "CacheTable CacheTableAsSelect UncacheTable ClearCache");
    name(Operation.EXPLAIN, "Explain StreamingExplain");
    name(Operation.SET, "Set Reset SetVariable");
    name(Operation.USE, "SetCatalog SetNamespace SetCatalogAndNamespace");
    name(Operation.OTHER, "ExecuteImmediateQuery UnresolvedExecuteImmediate");
  }

  private Operations() {}

  public static Operation of(LogicalPlan root) {
    LogicalPlan plan = Commands.unwrap(root);
    if (plan instanceof Union && Commands.isMultiInsert(plan)) {
      boolean appends =
          Commands.parts(plan).stream().anyMatch(part -> of(part) == Operation.INSERT);
      return appends ? Operation.INSERT : Operation.INSERT_OVERWRITE;
    } else if (plan instanceof RowLevelWrite write) {
      return Operation.valueOf(write.operation().command().name());
    }
    Operation named = byName(plan);
    if (named == Operation.INSERT && Origins.startsWith(plan.origin(), "MERGE")) {
      return Operation.MERGE;
    }
    if (named != null) {
      return refine(named, plan);
    }
    return plan instanceof Command || plan instanceof ParsedStatement
        ? Operation.OTHER
        : Operation.QUERY;
  }

  /** Whether it changes rows, rather than only a definition. */
  public static boolean writesRows(Operation operation) {
    return switch (operation) {
      case INSERT, INSERT_OVERWRITE, UPDATE, DELETE, MERGE, TRUNCATE -> true;
      default -> createsFromQuery(operation);
    };
  }

  public static boolean createsFromQuery(Operation operation) {
    return operation == Operation.CREATE_TABLE_AS_SELECT
        || operation == Operation.REPLACE_TABLE_AS_SELECT;
  }

  /** Whether only Iceberg's parser makes this plan. Its nodes do not keep their text. */
  public static boolean isIcebergSyntax(LogicalPlan plan) {
    return Nodes.name(plan).startsWith("Call")
        || (plan instanceof Command
            && Members.find(plan, "table") instanceof scala.collection.Iterable<?>);
  }

  static boolean replaces(LogicalPlan command, Operation operation) {
    return switch (operation) {
      case REPLACE_TABLE, REPLACE_TABLE_AS_SELECT -> true;
      case CREATE_VIEW, CREATE_FUNCTION -> isSet(command, "replace");
      case ALTER_VIEW -> Nodes.name(command).startsWith("AlterViewAs");
      default -> false;
    };
  }

  private static @Nullable Operation byName(LogicalPlan plan) {
    String name = Nodes.name(plan).replace("$", "");
    name = name.endsWith("Command") ? name.substring(0, name.length() - "Command".length()) : name;
    if (name.equals("Noop")) {
      // DROP ... IF EXISTS or UNCACHE of what is not there.
      String command = plan.productElement(0).toString().replace(' ', '_');
      return command.startsWith("DROP_") ? Operation.valueOf(command) : Operation.CACHE;
    }
    Operation operation = BY_NAME.get(name);
    if (operation != null || !(plan instanceof Command)) {
      return operation;
    } else if (name.startsWith("Show") || name.startsWith("List")) {
      return Operation.SHOW;
    } else if (name.startsWith("Describe")) {
      return Operation.DESCRIBE;
    }
    return name.startsWith("AlterTable") ? Operation.ALTER_TABLE : null;
  }

  /** Several commands serve two statements, and tell which in a flag. */
  private static Operation refine(Operation operation, LogicalPlan plan) {
    Object mode = Members.find(plan, "mode");
    boolean overwrites =
        mode == SaveMode.Overwrite || isSet(plan, "overwrite") || isSet(plan, "isOverwrite");
    Operation base =
        plan instanceof CreateTable create && create.query().isDefined()
            ? Operation.CREATE_TABLE_AS_SELECT
            : operation;
    return switch (base) {
      case INSERT -> overwrites ? Operation.INSERT_OVERWRITE : base;
      case CREATE_TABLE_AS_SELECT ->
          mode == SaveMode.Append
              ? Operation.INSERT
              : overwrites ? Operation.REPLACE_TABLE_AS_SELECT : base;
      case ALTER_TABLE, RENAME_TABLE -> isSet(plan, "isView") ? Operation.ALTER_VIEW : base;
      case DROP_TABLE -> isSet(plan, "isView") ? Operation.DROP_VIEW : base;
      default -> base;
    };
  }

  static boolean isSet(LogicalPlan plan, String flag) {
    return Boolean.TRUE.equals(Members.find(plan, flag));
  }

  private static void name(Operation operation, String commands) {
    for (String command : commands.split(" ", -1)) {
      BY_NAME.put(command, operation);
    }
  }
}
