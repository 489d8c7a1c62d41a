package io.icewake.sink.openlineage;

import io.icewake.model.Catalog;
import io.icewake.model.Dataset;
import io.icewake.model.DatasetType;
import io.openlineage.client.dataset.DatasetConfig;
import io.openlineage.client.dataset.namespace.resolver.DatasetNamespaceCombinedResolver;
import io.openlineage.client.dataset.partition.trimmer.DatasetNameTrimmer;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.DatasetIdentifier.Symlink;
import io.openlineage.client.utils.DatasetIdentifier.SymlinkType;
import io.openlineage.client.utils.filesystem.FilesystemDatasetUtils;
import io.openlineage.client.utils.jdbc.JdbcDatasetUtils;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives datasets the namespaces, names and symlinks that OpenLineage Spark gives them. */
final class DatasetNames {
  /** For what lies in no known catalog or place. */
  private static final String UNKNOWN_NAMESPACE = "spark";

  private static final String GLUE = "arn:aws:glue:";

  /** Hadoop's paths are not percent-encoded, so {@link URI} cannot parse them. */
  private static final Pattern LOCATION =
      Pattern.compile("(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://([^/]*))?(/.*)?", Pattern.DOTALL);

  /** What a table is named by. */
  enum Style {
    LOCATION,
    CATALOG
  }

  private final Style style;
  private final DatasetNamespaceCombinedResolver namespaces;
  private final List<DatasetNameTrimmer> trimmers;
  private final @Nullable Pattern removePath;

  /**
   * @param removePath its group {@code remove} is cut from names
   */
  DatasetNames(Style style, DatasetConfig config, @Nullable Pattern removePath) {
    this.style = style;
    this.namespaces = new DatasetNamespaceCombinedResolver(config);
    this.removePath = removePath;
    // By simple name, since users write the package that the classes have before relocation.
    String disabled = Objects.requireNonNullElse(config.getDisabledTrimmers(), "");
    this.trimmers =
        DatasetConfig.defaultConfig().getDatasetNameTrimmers().stream()
            .filter(trimmer -> !disabled.contains("." + trimmer.getClass().getSimpleName()))
            .toList();
  }

  DatasetIdentifier identify(Dataset dataset) {
    return namespaces.resolve(
        switch (dataset.type()) {
          case JDBC -> jdbc(dataset);
          case KAFKA -> kafka(dataset.name());
          case ICEBERG, TABLE, VIEW, PATH, OTHER, UNRESOLVED -> stored(dataset);
        });
  }

  /** For an engine that tells no locations: a table gets the name that Spark's symlink has. */
  DatasetIdentifier identifyByLink(Dataset dataset) {
    Catalog catalog = dataset.catalog();
    return style == Style.LOCATION
            && dataset.location() == null
            && dataset.type() == DatasetType.ICEBERG
            && catalog != null
            && catalogNamespace(catalog) != null
        ? namespaces.resolve(byName(nameIn(catalog, dataset.name()), catalog))
        : identify(dataset);
  }

  /** Names what is known by name alone, such as a table before its rename. */
  static DatasetIdentifier byName(String name, @Nullable Catalog catalog) {
    String namespace = catalog == null ? null : catalogNamespace(catalog);
    return new DatasetIdentifier(name, Objects.requireNonNullElse(namespace, UNKNOWN_NAMESPACE));
  }

  /** The name that a dataset had before it was renamed. A rename moves no Iceberg table. */
  DatasetIdentifier before(Dataset dataset, String oldName) {
    Catalog catalog = dataset.catalog();
    boolean linked =
        style == Style.LOCATION && catalog != null && !identify(dataset).getSymlinks().isEmpty();
    return namespaces.resolve(
        byName(linked ? nameIn(Objects.requireNonNull(catalog), oldName) : oldName, catalog));
  }

  private DatasetIdentifier stored(Dataset dataset) {
    URI location =
        dataset.type() == DatasetType.VIEW
            ? null
            : uri(Objects.requireNonNullElse(dataset.location(), dataset.name()));
    if (location == null) {
      return byName(dataset.name(), dataset.catalog());
    }
    DatasetIdentifier place = FilesystemDatasetUtils.fromLocation(location);
    Catalog catalog = dataset.catalog();
    List<Symlink> links = new ArrayList<>();
    if (catalog != null && dataset.name().startsWith(catalog.name() + ".")) {
      String namespace = catalogNamespace(catalog);
      if (namespace != null && isReachedThrough(namespace, dataset, location)) {
        links.add(new Symlink(nameIn(catalog, dataset.name()), namespace, SymlinkType.TABLE));
      }
      if (style == Style.CATALOG) {
        links.add(new Symlink(place.getName(), place.getNamespace(), SymlinkType.LOCATION));
        return new DatasetIdentifier(
            dataset.name(), byName(dataset.name(), catalog).getNamespace(), links);
      }
    }
    return new DatasetIdentifier(
        withoutRemovedPath(place.withTrimmedName(trimmers).getName()), place.getNamespace(), links);
  }

  /** Without a metastore, Spark's own tables have a lasting name only inside the warehouse. */
  private static boolean isReachedThrough(String namespace, Dataset dataset, URI location) {
    return dataset.type() == DatasetType.ICEBERG
        || namespace.startsWith("hive:")
        || namespace.startsWith(GLUE)
        || folderNamespace(location).startsWith(namespace + "/");
  }

  private static @Nullable String catalogNamespace(Catalog catalog) {
    String server = catalog.uri();
    if (server != null && server.startsWith("thrift://")) {
      return "hive://" + server.substring("thrift://".length()).replaceFirst("[,/].*", "");
    }
    if (server != null && (server.startsWith("http") || server.startsWith(GLUE))) {
      return server;
    }
    URI warehouse = catalog.warehouse() == null ? null : uri(catalog.warehouse());
    return warehouse == null ? null : folderNamespace(warehouse);
  }

  private static String folderNamespace(URI folder) {
    return FilesystemDatasetUtils.fromLocationAndName(folder, "").getNamespace();
  }

  /** A table's name as its catalog has it. */
  private static String nameIn(Catalog catalog, String name) {
    String prefix = catalog.name() + ".";
    String inside = name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    boolean glue = catalog.uri() != null && catalog.uri().startsWith(GLUE);
    return glue ? "table/" + inside.replace('.', '/') : inside;
  }

  private String withoutRemovedPath(String name) {
    Matcher match = removePath == null ? null : removePath.matcher(name);
    if (match == null || !match.find() || match.group("remove") == null) {
      return name;
    }
    return name.substring(0, match.start("remove")) + name.substring(match.end("remove"));
  }

  private static DatasetIdentifier jdbc(Dataset dataset) {
    int table = dataset.name().indexOf('#');
    if (!dataset.name().startsWith("jdbc:") || table < 0) {
      return byName(dataset.name(), dataset.catalog());
    }
    return JdbcDatasetUtils.getDatasetIdentifier(
        Objects.requireNonNullElse(dataset.location(), dataset.name().substring(0, table)),
        dataset.name().substring(table + 1),
        new Properties());
  }

  private static DatasetIdentifier kafka(String name) {
    int topic = name.indexOf('/', "kafka://".length());
    return topic < 0
        ? byName(name, null)
        : new DatasetIdentifier(name.substring(topic + 1), name.substring(0, topic));
  }

  /** Returns null for text that is no absolute path, such as a table's or a warehouse's name. */
  private static @Nullable URI uri(String location) {
    Matcher parts = LOCATION.matcher(location);
    if (!parts.matches() || (parts.group(2) == null && parts.group(3) == null)) {
      return null;
    }
    String authority = parts.group(2) == null || parts.group(2).isEmpty() ? null : parts.group(2);
    String path = Objects.requireNonNullElse(parts.group(3), "/").replaceAll("/{2,}", "/");
    try {
      return new URI(parts.group(1), authority, path, null, null).normalize();
    } catch (URISyntaxException e) {
      return null;
    }
  }
}
