package io.icewake.endtoend.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real Hive Metastore and Iceberg's REST catalog server, each in a process of its own. */
public final class Catalogs {
  public static final String H2 = "com.h2database:h2:2.3.232";

  /** A running server. */
  public record Server(Child process, String uri) implements AutoCloseable {
    @Override
    public void close() {
      process.close();
    }
  }

  private Catalogs() {}

  public static Server metastore(Path folder) throws IOException {
    int port = Child.freePort();
    Spark spark = Spark.fromMaven();
    Path home = spark.home(List.of());
    List<String> arguments =
        List.of(
            "-Dlog4j.configurationFile=" + home.resolve("conf/log4j2.properties"),
            "-Ddatanucleus.schema.autoCreateAll=true",
            "-Dhive.metastore.schema.verification=false",
            "-Dhive.metastore.warehouse.dir=" + folder.resolve("hive").toUri(),
            "org.apache.hadoop.hive.metastore.HiveMetaStore",
            "-p",
            String.valueOf(port));
    Child process = Child.start(folder, spark.command(folder, home, arguments));
    return new Server(process.awaitPort(port), "thrift://127.0.0.1:" + port);
  }

  /** Makes Spark and Iceberg use the metastore, which has no tables for locks. */
  public static Submission withHive(Submission submission, Server metastore) {
    return submission
        .conf("spark.sql.catalogImplementation", "hive")
        .conf("spark.hadoop.hive.metastore.uris", metastore.uri())
        .conf("spark.hadoop.iceberg.engine.hive.lock-enabled", false);
  }

  public static Server rest(Path folder) throws IOException {
    String iceberg = "org.apache.iceberg:iceberg-core:" + System.getProperty("iceberg.version");
    List<Path> classPath =
        new ArrayList<>(
            Artifacts.withDependencies(
                iceberg,
                iceberg + ":tests",
                "org.eclipse.jetty.ee10:jetty-ee10-servlet:12.1.15",
                "org.apache.hadoop:hadoop-client-api:3.3.4",
                "org.apache.hadoop:hadoop-client-runtime:3.3.4",
                H2));
    int port = Child.freePort();
    Child process = Programs.start(folder, classPath, "RestCatalog", String.valueOf(port));
    return new Server(process.awaitPort(port), "http://127.0.0.1:" + port);
  }

  /** The REST server's requests so far, as {@code METHOD path authorization-scheme}. */
  public static List<String> requests(Server rest) {
    return rest.process()
        .output()
        .lines()
        .filter(line -> line.startsWith("request "))
        .map(line -> line.substring("request ".length()))
        .toList();
  }
}
