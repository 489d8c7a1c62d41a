package io.icewake.spark.plan;

import io.icewake.spark.support.Members;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Scalas;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.catalog.UnresolvedCatalogRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.BaseRelation;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Names the datasets behind the leaves of one plan. */
final class Relations {
  private final Datasets datasets;
  private final IdentityHashMap<Table, List<DatasetRef>> byTable = new IdentityHashMap<>();

  Relations(Datasets datasets) {
    this.datasets = datasets;
  }

  /** Null if the leaf is no relation; empty if it is one of an unknown kind. */
  @Nullable List<DatasetRef> of(LogicalPlan leaf) {
    if (leaf instanceof DataSourceV2Relation v2) {
      List<DatasetRef> known = v2.options().isEmpty() ? byTable.get(v2.table()) : null;
      if (known == null) {
        known = of(v2.table(), v2.catalog(), v2.identifier(), v2.options(), leaf);
        if (v2.options().isEmpty()) {
          byTable.put(v2.table(), known);
        }
      }
      return known;
    } else if (leaf instanceof LogicalRelation v1) {
      CatalogTable table = Scalas.orNull(v1.catalogTable());
      return table != null ? List.of(datasets.of(table)) : withSchema(of(v1.relation()), leaf);
    } else if (leaf instanceof HiveTableRelation hive) {
      return List.of(datasets.of(hive.tableMeta()));
    } else if (leaf instanceof UnresolvedCatalogRelation catalogued) {
      return List.of(datasets.of(catalogued.tableMeta()));
    } else if (leaf instanceof UnresolvedRelation unresolved) {
      String catalog = datasets.names().catalogs().currentCatalog().name();
      return List.of(datasets.unresolved(Scalas.list(unresolved.multipartIdentifier()), catalog));
    } else if (leaf instanceof StreamingRelationV2 stream) {
      LogicalPlan v1 = Scalas.orNull(stream.v1Relation());
      return v1 != null && stream.identifier().isDefined() && stream.source().isDefined()
          ? of(v1)
          : of(stream.table(), stream.catalog(), stream.identifier(), stream.extraOptions(), leaf);
    } else if (Members.find(leaf, "dataSource") instanceof DataSource source) {
      // StreamingRelation, whose package differs between Spark's versions.
      CatalogTable table = Scalas.orNull(source.catalogTable());
      return table != null
          ? List.of(datasets.of(table))
          : withSchema(fromOptions(Scalas.map(source.options())), leaf);
    } else if (Nodes.name(leaf).equals("UnresolvedDataSource")) {
      List<String> paths = Scalas.list(Members.find(leaf, "paths"), String.class);
      return paths.isEmpty()
          ? fromOptions(Scalas.map(Members.get(leaf, "options", scala.collection.Map.class)))
          : paths.stream().map(path -> OutsideSystems.path(path, datasets.names())).toList();
    }
    return null;
  }

  List<DatasetRef> fromOptions(Map<String, String> options) {
    return OutsideSystems.fromOptions(options, datasets.names());
  }

  private List<DatasetRef> of(
      Table table,
      Option<CatalogPlugin> catalog,
      Option<Identifier> identifier,
      Map<String, String> options,
      LogicalPlan leaf) {
    Address address =
        catalog.isDefined() && identifier.isDefined()
            ? Address.of(catalog.get().name(), identifier.get())
            : null;
    return withSchema(datasets.of(table, address, options), leaf);
  }

  List<DatasetRef> of(BaseRelation relation) {
    if (relation instanceof HadoopFsRelation files) {
      return OutsideSystems.paths(Scalas.list(files.location().rootPaths()), datasets.names());
    } else if (relation instanceof JDBCRelation jdbc) {
      return List.of(
          OutsideSystems.jdbc(jdbc.jdbcOptions().url(), jdbc.jdbcOptions().tableOrQuery()));
    }
    // Kafka's relation has the first field; most other connectors have one of the others.
    for (String field : List.of("sourceOptions", "parameters", "options")) {
      if (Members.find(relation, field) instanceof scala.collection.Map<?, ?> options) {
        return fromOptions(Scalas.map(options));
      }
    }
    return List.of();
  }

  private static List<DatasetRef> withSchema(List<DatasetRef> refs, LogicalPlan leaf) {
    List<DatasetRef> described = new ArrayList<>();
    for (DatasetRef ref : refs) {
      described.add(ref.schema().isEmpty() ? ref.withSchema(Datasets.columns(leaf.schema())) : ref);
    }
    return described;
  }
}
