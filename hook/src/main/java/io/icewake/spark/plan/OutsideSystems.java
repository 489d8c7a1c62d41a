package io.icewake.spark.plan;

import io.icewake.model.DatasetType;
import io.icewake.spark.mask.Credentials;
import io.icewake.spark.mask.SqlMasker;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/** Names the files, databases and topics that are reached without a catalog. */
final class OutsideSystems {
  /** Past this many paths of one source, their common folder stands for them. */
  private static final int MAX_PATHS = 32;

  private OutsideSystems() {}

  /** What a data source's options name; empty if they are of no known kind. */
  static List<DatasetRef> fromOptions(Map<String, String> given, Names names) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(given);
    String url = options.get("url");
    String brokers = options.get("kafka.bootstrap.servers");
    String path = options.get("path");
    if (url != null && url.toLowerCase(Locale.ROOT).startsWith("jdbc:")) {
      return List.of(jdbc(url, options.getOrDefault("dbtable", options.getOrDefault("query", ""))));
    } else if (brokers != null) {
      return kafka(brokers, options);
    }
    return path == null ? List.of() : List.of(path(path, names));
  }

  static DatasetRef path(String location, Names names) {
    String uri = names.path(location);
    return DatasetRef.external(uri, DatasetType.PATH, uri);
  }

  static List<DatasetRef> paths(List<Path> paths, Names names) {
    if (paths.size() > MAX_PATHS
        || (paths.size() > 1 && paths.stream().anyMatch(OutsideSystems::isPiece))) {
      return List.of(commonFolder(paths, names));
    }
    List<DatasetRef> refs = new ArrayList<>();
    for (Path path : paths) {
      refs.add(path(path.toString(), names));
    }
    return refs;
  }

  /** What a glob matches within one dataset: its files, markers and partition folders. */
  private static boolean isPiece(Path path) {
    String name = path.getName();
    return name.startsWith("part-") || name.startsWith("_") || name.contains("=");
  }

  private static DatasetRef commonFolder(List<Path> paths, Names names) {
    Path common = paths.get(0);
    for (Path path : paths) {
      while (!common.isRoot() && !(path + "/").startsWith(common + "/")) {
        common = common.getParent();
      }
    }
    return path(common.toString(), names);
  }

  static DatasetRef jdbc(String url, String tableOrQuery) {
    String table = tableOrQuery.strip();
    if (table.contains("(") || table.toUpperCase(Locale.ROOT).matches("(?s)(SELECT|WITH)\\s.*")) {
      // Spark wraps a query in an alias that is numbered anew each time.
      String query = table.replaceFirst("\\s*SPARK_GEN_SUBQ_\\d+$", "");
      table = new SqlMasker(false, 1000).mask(query).text().replaceAll("\\s+", " ");
    }
    String server = server(url);
    return DatasetRef.external(server + "#" + table, DatasetType.JDBC, server);
  }

  /** A server's URL without credentials or parameters, but for the one that names a database. */
  static String server(String url) {
    String bare = Credentials.strip(url.strip());
    if (!bare.startsWith("jdbc:")) {
      return bare;
    }
    Matcher database = Pattern.compile("(?i);\\s*(database(?:Name)?=[^;]*)").matcher(bare);
    return bare.replaceFirst("(?s)(;|\\?|(?<=/\\w{1,64}):\\w+=).*", "")
        + (database.find() ? ";" + database.group(1) : "");
  }

  private static List<DatasetRef> kafka(String brokers, Map<String, String> options) {
    String cluster = "kafka://" + brokers.split(",", 2)[0].strip().replaceFirst(".*://", "");
    List<String> topics = new ArrayList<>();
    String listed = options.getOrDefault("subscribe", options.get("topic"));
    String assigned = options.get("assign");
    if (listed != null) {
      topics.addAll(List.of(listed.strip().split("\\s*,\\s*")));
    } else if (assigned != null) {
      // A JSON object from topic to partition numbers: its only strings are topics.
      Pattern.compile("\"([^\"]+)\"")
          .matcher(assigned)
          .results()
          .forEach(m -> topics.add(m.group(1)));
    } else {
      // Without a topic option, each written row names its own.
      topics.add(options.getOrDefault("subscribePattern", "*"));
    }
    return topics.stream()
        .map(topic -> DatasetRef.external(cluster + "/" + topic, DatasetType.KAFKA, cluster))
        .toList();
  }
}
