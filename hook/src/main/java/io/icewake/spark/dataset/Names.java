package io.icewake.spark.dataset;

import static io.icewake.spark.shape.ObjectName.SESSION_CATALOG;

import io.icewake.metadata.CatalogNames;
import io.icewake.model.Catalog;
import io.icewake.model.mask.Credentials;
import io.icewake.model.mask.PathMasker;
import io.icewake.spark.internals.neighbour.Neighbours;
import io.icewake.spark.line.Line;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.support.WeakIdentityMap;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Completes names and paths as a session would, from its settings alone. */
public final class Names {
  private static final String CATALOG_KEY = "spark.sql.catalog.";
  private static final WeakIdentityMap<SparkSession, Map<String, Catalog>> CATALOGS =
      new WeakIdentityMap<>();

  private final SparkSession session;

  public Names(SparkSession session) {
    this.session = session;
  }

  public SparkSession session() {
    return session;
  }

  public CatalogManager catalogs() {
    return session.sessionState().catalogManager();
  }

  public @Nullable String setting(String key) {
    SQLConf conf = session.sessionState().conf();
    return conf.settings().get(key);
  }

  /** A table's name as typed, in the current catalog and namespace. */
  public Address qualify(List<String> parts) {
    return qualify(parts, catalogs().currentCatalog().name());
  }

  public Address qualify(List<String> parts, String defaultCatalog) {
    if (parts.size() > 1) {
      return qualifyNamespace(parts, defaultCatalog);
    }
    String[] namespace =
        defaultCatalog.equals(catalogs().currentCatalog().name())
            ? catalogs().currentNamespace()
            : catalogs().catalog(defaultCatalog).defaultNamespace();
    return new Address(defaultCatalog, List.of(namespace)).child(parts.get(0));
  }

  Address qualifyNamespace(List<String> parts, String defaultCatalog) {
    return !parts.isEmpty() && isCatalog(parts.get(0))
        ? new Address(parts.get(0), parts.subList(1, parts.size()))
        : new Address(defaultCatalog, parts);
  }

  public Address qualify(TableIdentifier table) {
    return qualify(Line.SPARK.catalogOf(table), Scalas.orNull(table.database()), table.table());
  }

  /** A name of the kind that Spark's own catalog has. */
  Address qualify(@Nullable String catalog, @Nullable String database, String name) {
    return new Address(
        catalog != null ? catalog : SESSION_CATALOG,
        List.of(
            database != null ? database : session.sessionState().catalog().getCurrentDatabase(),
            name));
  }

  /**
   * The record's name. A metastore ignores case, so one table gets one name however it is typed.
   */
  public String nameOf(Address address) {
    String type = catalog(address.catalog()).type();
    if (!"hive".equals(type) && !"in-memory".equals(type)) {
      return address.toString();
    }
    List<String> parts = new ArrayList<>();
    for (String part : address.parts()) {
      parts.add(part.toLowerCase(Locale.ROOT));
    }
    return new Address(address.catalog(), parts).toString();
  }

  Catalog catalog(String name) {
    Map<String, Catalog> known = CATALOGS.get(session);
    if (known == null) {
      known = CATALOGS.getOrPut(session, new ConcurrentHashMap<>());
    }
    Catalog catalog = known.get(name);
    if (catalog == null) {
      catalog = describeCatalog(name);
      known.put(name, catalog);
    }
    return catalog;
  }

  /** A table's location as a record may show it. */
  public String location(String location) {
    return PathMasker.maskEnd(uri(location));
  }

  /** A path as a URI, with its scheme and without credentials. */
  String uri(String location) {
    String path = CatalogNames.path(location);
    if (CatalogNames.hasScheme(path)) {
      return path;
    }
    URI root = FileSystem.getDefaultUri(session.sparkContext().hadoopConfiguration());
    boolean local = "file".equals(root.getScheme());
    if (!path.startsWith("/")) {
      String home =
          local ? System.getProperty("user.dir") : "/user/" + session.sparkContext().sparkUser();
      path = new Path(home, path).toString();
    }
    return (local ? "file:" : Credentials.strip(root.getScheme() + "://" + root.getAuthority()))
        + path;
  }

  private boolean isCatalog(String name) {
    return name.equalsIgnoreCase(SESSION_CATALOG) || setting(CATALOG_KEY + name) != null;
  }

  private Catalog describeCatalog(String name) {
    String key = CATALOG_KEY + name;
    String plugin = setting(key);
    if (plugin != null && name.equals(SESSION_CATALOG) && Neighbours.extendSessionCatalog(plugin)) {
      plugin = null;
    }
    String type = setting(key + ".type");
    String warehouse = setting(key + ".warehouse");
    if (type == null) {
      type = setting(key + ".catalog-impl");
    }
    if (plugin == null && name.equals(SESSION_CATALOG)) {
      type = session.sparkContext().conf().get("spark.sql.catalogImplementation", "in-memory");
      warehouse = session.sessionState().conf().warehousePath();
    } else if (type == null) {
      type = plugin != null && plugin.startsWith("org.apache.iceberg.") ? "hive" : plugin;
    }
    type = type == null ? null : CatalogNames.shortType(type);
    String uri = setting(key + ".uri");
    if (uri == null && "hive".equals(type)) {
      Configuration hadoop = session.sparkContext().hadoopConfiguration();
      uri = hadoop.get("hive.metastore.uris", setting("hive.metastore.uris"));
      uri = uri == null ? null : uri.split(",", 2)[0];
    }
    uri = uri == null || uri.isBlank() ? null : CatalogNames.server(uri);
    boolean sparksHive = plugin == null && "hive".equals(type);
    if (sparksHive || "glue".equals(type)) {
      GlueCatalogs glue = new GlueCatalogs(this::sparkOrHadoopSetting, System.getenv());
      String arn = !sparksHive || glue.serveHive() ? glue.arn(key) : null;
      uri = arn == null ? uri : arn;
    }
    return new Catalog(name, type, uri, warehouse == null ? null : Credentials.strip(warehouse));
  }

  private @Nullable String sparkOrHadoopSetting(String key) {
    String value = setting(key);
    return value == null ? session.sparkContext().hadoopConfiguration().get(key) : value;
  }
}
