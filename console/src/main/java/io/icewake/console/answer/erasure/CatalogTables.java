package io.icewake.console.answer.erasure;

import io.icewake.console.UserError;
import io.icewake.console.erasure.Sql;
import io.icewake.delivery.storage.Locations;
import io.icewake.engines.ConfiguredCatalog;
import io.icewake.engines.EngineException;
import io.icewake.engines.watch.Listing;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Opens tables by their names in records, in the catalogs that Spark's settings describe. */
final class CatalogTables implements Closeable {
  private record Listed(String name, @Nullable String uuid, String location) {}

  private final Map<String, String> settings;
  private final Map<String, ConfiguredCatalog> catalogs = new HashMap<>();
  private @Nullable List<Listed> listed;
  private @Nullable EngineException listingFailure;

  CatalogTables(Map<String, String> settings) {
    this.settings = settings;
  }

  Table load(String name) {
    ConfiguredCatalog catalog = catalog(name);
    return catalog.iceberg().loadTable(catalog.table(name));
  }

  /** Gives null if the name has no table, or one with another UUID. */
  @Nullable Table find(String name, String uuid) {
    try {
      Table table = load(name);
      return table.uuid().toString().equals(uuid) ? table : null;
    } catch (NoSuchTableException e) {
      return null;
    }
  }

  /**
   * The names in all catalogs that have this UUID, or a folder that overlaps one of these. Another
   * engine may have renamed or registered a table, so every table is loaded, once.
   *
   * @param knownAs its name in the records, whose catalog must be among those asked
   */
  List<String> search(String knownAs, String uuid, List<String> folders) {
    ConfiguredCatalog own = catalog(knownAs);
    Namespace namespace = own.table(knownAs).namespace();
    // A warehouse that is mistyped or not mounted would deny every table.
    if (!((SupportsNamespaces) own.iceberg()).namespaceExists(namespace)) {
      throw new UserError("the catalog has no namespace " + own.nameOf(namespace));
    }
    return listed().stream()
        .filter(one -> uuid.equals(one.uuid) || Folders.overlap(folders, one.location))
        .map(Listed::name)
        .toList();
  }

  private synchronized List<Listed> listed() {
    if (listingFailure != null) {
      throw listingFailure;
    } else if (listed == null) {
      List<Listed> all = new ArrayList<>();
      for (String name : ConfiguredCatalog.namesIn(settings)) {
        try {
          list(named(name), all);
        } catch (InterruptedException | RuntimeException e) {
          listingFailure = new EngineException("cannot search the catalog " + name, e);
          throw listingFailure;
        }
      }
      listed = all;
    }
    return listed;
  }

  private static void list(ConfiguredCatalog catalog, List<Listed> all)
      throws InterruptedException {
    for (TableIdentifier table : Listing.tablesOf(catalog)) {
      try {
        TableMetadata metadata = catalog.load(table);
        all.add(new Listed(catalog.nameOf(table), metadata.uuid(), metadata.location()));
      } catch (NoSuchIcebergTableException ofAnotherFormat) {
        // A metastore may list those too.
      }
    }
  }

  /** What can list a table's folder after its drop. The caller closes it. */
  FileIO filesOf(String name) {
    return ConfiguredCatalog.namesIn(settings).contains(catalogName(name))
        ? catalog(name).files()
        : new HadoopFileIO(Locations.hadoopConf(settings));
  }

  private ConfiguredCatalog catalog(String table) {
    return named(catalogName(table));
  }

  private synchronized ConfiguredCatalog named(String catalog) {
    return catalogs.computeIfAbsent(catalog, name -> new ConfiguredCatalog(name, settings));
  }

  private static String catalogName(String table) {
    return Sql.catalogOf(table).replace("`", "");
  }

  @Override
  public void close() throws IOException {
    for (ConfiguredCatalog catalog : catalogs.values()) {
      catalog.close();
    }
  }
}
