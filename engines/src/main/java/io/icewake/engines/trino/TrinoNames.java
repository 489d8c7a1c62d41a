package io.icewake.engines.trino;

import io.icewake.engines.ConfiguredCatalog;
import io.icewake.engines.EngineException;
import io.icewake.metadata.CatalogNames;
import io.icewake.model.Catalog;
import io.icewake.model.DatasetType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives Trino's tables the names that they have in Spark's records. */
final class TrinoNames {
  /**
   * A table or view.
   *
   * @param catalog as Spark's settings describe it, if they do
   * @param metadataTable the part after the dollar sign of {@code t$snapshots}
   */
  record Named(
      String name, DatasetType type, @Nullable Catalog catalog, @Nullable String metadataTable) {}

  private static final int MOST_CATALOGS = 10_000;

  private final Map<String, String> mapped = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Catalog> icebergCatalogs = new HashMap<>();

  /** Only a scan tells its catalog's connector. */
  private final Map<String, DatasetType> types = new ConcurrentHashMap<>();

  TrinoNames(Map<String, String> catalogs, Map<String, String> settings) {
    catalogs.forEach((trino, spark) -> mapped.put(trino.strip(), spark.strip()));
    ConfiguredCatalog.namesIn(settings)
        .forEach(name -> icebergCatalogs.put(name, describe(name, settings)));
  }

  private static Catalog describe(String name, Map<String, String> settings) {
    try {
      return new ConfiguredCatalog(name, settings).description();
    } catch (EngineException lacksItsAddress) {
      return Catalog.builder().name(name).build();
    }
  }

  void learn(Event.Input scan) {
    String connector = scan.connectorName();
    if (connector != null
        && !isOwn(scan.catalogName(), scan.schema())
        && types.size() < MOST_CATALOGS) {
      types.put(
          scan.catalogName(),
          connector.equals("iceberg") ? DatasetType.ICEBERG : DatasetType.TABLE);
    }
  }

  /** Whether Trino makes up the schema's tables, as it does to answer SHOW and DESCRIBE. */
  static boolean isOwn(String catalog, String schema) {
    return schema.equals("information_schema")
        || (catalog.equals("system") && (schema.equals("jdbc") || schema.equals("metadata")));
  }

  Named of(String catalog, String schema, String table) {
    String spark = mapped.getOrDefault(catalog, catalog);
    DatasetType type =
        types.getOrDefault(
            catalog, icebergCatalogs.containsKey(spark) ? DatasetType.ICEBERG : DatasetType.TABLE);
    int dollar = table.lastIndexOf('$');
    // Trino joins the levels of a nested namespace with dots.
    List<String> parts = new ArrayList<>(List.of(schema.split("\\.", -1)));
    parts.add(dollar > 0 ? table.substring(0, dollar) : table);
    return new Named(
        CatalogNames.qualified(spark, parts),
        type,
        icebergCatalogs.get(spark),
        dollar > 0 ? table.substring(dollar + 1) : null);
  }
}
