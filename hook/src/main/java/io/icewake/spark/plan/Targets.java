package io.icewake.spark.plan;

import io.icewake.model.DatasetType;
import io.icewake.model.Operation;
import io.icewake.spark.plan.Target.Kind;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Scalas;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.NoopCommand;
import org.apache.spark.sql.catalyst.plans.logical.RenameTable;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.command.AlterTableRenameCommand;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.jspecify.annotations.Nullable;

/** Finds what a command writes or alters. With few exceptions that is its first argument. */
final class Targets {
  /** Leaves that name an object without reading it. */
  private static final Set<String> NAMES =
      Set.of(
          "ResolvedTable",
          "ResolvedIdentifier",
          "ResolvedNamespace",
          "ResolvedPersistentView",
          "ResolvedTempView",
          "ResolvedV2View",
          "ResolvedPersistentFunc",
          "ResolvedNonPersistentFunc",
          "UnresolvedTable",
          "UnresolvedView",
          "UnresolvedTableOrView",
          "UnresolvedIdentifier",
          "UnresolvedNamespace",
          "UnresolvedFunctionName",
          "CurrentNamespace$");

  private final Datasets datasets;
  private final Names names;
  private final Relations relations;

  Targets(Datasets datasets, Relations relations) {
    this.datasets = datasets;
    this.names = datasets.names();
    this.relations = relations;
  }

  static boolean isName(LogicalPlan plan) {
    return NAMES.contains(Nodes.name(plan));
  }

  /** The kind of thing that an operation changes, or null if it changes nothing that lasts. */
  static @Nullable Kind kindOf(Operation operation) {
    return switch (operation) {
      case CREATE_VIEW, ALTER_VIEW, DROP_VIEW -> Kind.VIEW;
      case CREATE_NAMESPACE, ALTER_NAMESPACE, DROP_NAMESPACE -> Kind.NAMESPACE;
      case CREATE_FUNCTION, DROP_FUNCTION -> Kind.FUNCTION;
      case QUERY, CALL, CACHE, DESCRIBE, SHOW, EXPLAIN, SET, USE, OTHER -> null;
      default -> Kind.TABLE;
    };
  }

  /** Whether the command is about a temporary view or function. */
  boolean isTemporary(LogicalPlan command) {
    Object viewType = Members.find(command, "viewType");
    if (viewType != null) {
      return !Nodes.name(viewType).startsWith("PersistedView");
    }
    Object first = command.productElement(0);
    return Nodes.name(command).contains("TempView")
        || Operations.isSet(command, "isTemp")
        || (first instanceof LogicalPlan name && Nodes.name(name).equals("ResolvedTempView"))
        || (first instanceof TableIdentifier table
            && Operations.of(command) == Operation.ALTER_VIEW
            && !table.catalog().isDefined());
  }

  @Nullable Target of(LogicalPlan command, Kind kind) {
    if (command instanceof InsertIntoHadoopFsRelationCommand files) {
      return of(
          files.catalogTable().isDefined() ? files.catalogTable().get() : files.outputPath(), kind);
    } else if (command instanceof SaveIntoDataSourceCommand save) {
      return outside(relations.fromOptions(Scalas.map(save.options())));
    } else if (command instanceof NoopCommand noop) {
      return of(noop.multipartIdentifier(), kind);
    } else if (Members.find(command, "storage") instanceof CatalogStorageFormat directory) {
      return of(new Path(directory.locationUri().get()), kind);
    }
    Target target = of(command.productElement(0), kind);
    Address old = target == null ? null : target.address();
    if (target == null || old == null) {
      return target;
    } else if (command instanceof RenameTable rename) {
      return renamed(target, old, Scalas.list(rename.newName()));
    } else if (command instanceof AlterTableRenameCommand rename) {
      return renamed(target, old, Scalas.list(rename.newName().nameParts()));
    }
    return target;
  }

  /** A stream's sink; null for those that store nothing, such as the console and `foreachBatch`. */
  @Nullable Target ofSink(WriteToStream stream, Map<String, String> options) {
    if (stream.catalogTable().isDefined()) {
      return of(stream.catalogTable().get(), Kind.TABLE);
    }
    Address address =
        stream.catalogAndIdent().isDefined()
            ? Address.of(
                stream.catalogAndIdent().get()._1().name(), stream.catalogAndIdent().get()._2())
            : streamedTable(options.get("path"));
    List<DatasetRef> sinks = datasets.of(stream.sink(), address, options);
    return outside(sinks);
  }

  Target named(Address address, Kind kind) {
    DatasetType type = kind == Kind.VIEW ? DatasetType.VIEW : DatasetType.UNRESOLVED;
    return new Target(kind, datasets.named(address, type), address, null);
  }

  /** With `format("iceberg")`, a stream's path may be a table's name. */
  private @Nullable Address streamedTable(@Nullable String path) {
    return path == null || path.contains("/") || path.isBlank()
        ? null
        : names.qualify(Procedures.parseName(path));
  }

  private @Nullable Target of(Object named, Kind kind) {
    if (named instanceof Path path) {
      return outside(List.of(OutsideSystems.path(path.toString(), names)));
    } else if (named instanceof CatalogTable table) {
      return new Target(kind, datasets.of(table), names.qualify(table.identifier()), null);
    } else if (named instanceof TableIdentifier table) {
      return named(names.qualify(table), kind);
    } else if (named instanceof FunctionIdentifier function) {
      String database = Scalas.orNull(function.database());
      return named(names.qualify(null, database, function.funcName()), kind);
    } else if (named instanceof String database) {
      return named(new Address(Names.SESSION_CATALOG, List.of(database)), kind);
    } else if (named instanceof scala.collection.Iterable<?>) {
      return ofParts(Scalas.list(named, String.class), kind);
    }
    return named instanceof LogicalPlan plan ? ofPlan(IdentifierClauses.expand(plan), kind) : null;
  }

  private Target ofParts(List<String> parts, Kind kind) {
    String current = names.catalogs().currentCatalog().name();
    if (kind == Kind.NAMESPACE) {
      return named(names.qualifyNamespace(parts, current), kind);
    }
    Address address = names.qualify(parts);
    return kind == Kind.TABLE
        ? new Target(kind, datasets.unresolved(parts, current), address, null)
        : named(address, kind);
  }

  private @Nullable Target ofPlan(LogicalPlan plan, Kind kind) {
    if (plan instanceof ResolvedNamespace namespace) {
      return named(
          new Address(namespace.catalog().name(), Scalas.list(namespace.namespace())), kind);
    } else if (plan instanceof ResolvedTable table) {
      Address address = Address.of(table.catalog().name(), table.identifier());
      return new Target(kind, datasets.of(table.table(), address, Map.of()).get(0), address, null);
    } else if (plan instanceof View view && !view.isTempView()) {
      return of(view.desc(), Kind.VIEW);
    } else if (isName(plan)) {
      return Members.find(plan, "catalog") instanceof CatalogPlugin catalog
          ? named(
              Address.of(catalog.name(), Members.get(plan, "identifier", Identifier.class)), kind)
          : of(plan.productElement(0), kind);
    } else if (plan instanceof UnresolvedRelation name
        && names.session().sessionState().catalog().isTempView(name.multipartIdentifier())) {
      return null;
    } else if (plan.children().size() == 1) {
      return ofPlan(plan.children().head(), kind);
    }
    List<DatasetRef> relation = relations.of(plan);
    return relation == null ? null : outside(relation);
  }

  private Target renamed(Target target, Address old, List<String> newName) {
    boolean withCatalog = newName.size() > 2 && newName.get(0).equals(old.catalog());
    Address address =
        newName.size() == 1
            ? old.parent().child(newName.get(0))
            : new Address(old.catalog(), newName.subList(withCatalog ? 1 : 0, newName.size()));
    DatasetRef was = target.dataset();
    DatasetRef dataset =
        new DatasetRef(
            names.nameOf(address),
            was.type(),
            was.location(),
            was.catalog(),
            was.schema(),
            was.iceberg());
    return new Target(target.kind(), dataset, address, old);
  }

  private static @Nullable Target outside(List<DatasetRef> found) {
    return found.isEmpty() ? null : new Target(Kind.TABLE, found.get(0), null, null);
  }
}
