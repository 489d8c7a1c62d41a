package io.icewake.endtoend.cluster;

import io.icewake.endtoend.Driver;
import io.icewake.endtoend.Records;
import io.icewake.model.IcewakeRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code spark-submit}, by default in local mode with Icewake's file sink and the Hadoop
 * catalog {@code lake}. Everything that it writes lies in one folder.
 */
public final class Submission {
  public static final String ICEWAKE = "io.icewake.spark.IcewakeExtension";
  public static final String ICEBERG = Driver.ICEBERG_EXTENSION;

  private final Spark spark;
  private final Path folder;
  private final Map<String, String> conf = new LinkedHashMap<>();
  private final Map<String, String> environment = new HashMap<>();
  private final List<String> options = new ArrayList<>();
  private final List<Path> installed = new ArrayList<>();
  private final List<Path> submitted = new ArrayList<>();

  /** Without Icewake's and Iceberg's jars. */
  public Submission(Spark spark, Path folder) throws IOException {
    this.spark = spark;
    this.folder = Files.createDirectories(folder);
    conf("spark.master", "local[2]");
    conf("spark.app.name", "nightly");
    conf("spark.ui.enabled", "false");
    conf("spark.driver.host", "127.0.0.1");
    conf("spark.sql.shuffle.partitions", "1");
    conf("spark.sql.warehouse.dir", folder.resolve("warehouse").toUri());
    conf("spark.sql.extensions", ICEBERG + "," + ICEWAKE);
    conf("spark.icewake.sink.file.path", folder.resolve("records").toUri());
    conf("spark.icewake.journal.dir", folder.resolve("journal"));
    catalog("lake", Map.of("type", "hadoop", "warehouse", folder.resolve("lake")));
  }

  /** With Icewake and Iceberg in Spark's jars folder. */
  public static Submission of(Spark spark, Path folder) throws IOException {
    return new Submission(spark, folder).install(spark.icewake(), spark.iceberg());
  }

  /** Null removes the setting. */
  public Submission conf(String key, @Nullable Object value) {
    conf.compute(key, (same, old) -> value == null ? null : value.toString());
    return this;
  }

  public Submission catalog(String name, Map<String, ?> properties) {
    conf.putIfAbsent("spark.sql.catalog." + name, "org.apache.iceberg.spark.SparkCatalog");
    properties.forEach((key, value) -> conf("spark.sql.catalog." + name + "." + key, value));
    return this;
  }

  public Submission environment(String name, Object value) {
    environment.put(name, value.toString());
    return this;
  }

  public Submission options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  /** Puts jars into Spark's jars folder. */
  public Submission install(Path... jars) {
    installed.addAll(List.of(jars));
    return this;
  }

  /** Passes jars with {@code --jars}. */
  public Submission jars(Path... jars) {
    submitted.addAll(List.of(jars));
    return this;
  }

  /** Starts a driver that runs the statements which it is handed. */
  public RunningJob driver() throws IOException {
    return new RunningJob(submit("--class", "Statements", spark.application().toString()));
  }

  /** Starts one of Spark's own main classes, such as a server. */
  public Child submitClass(String mainClass, String... arguments) throws IOException {
    return submit(
        Stream.concat(Stream.of("--class", mainClass, "spark-internal"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  public Child submit(String... application) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("org.apache.spark.deploy.SparkSubmit"));
    conf.forEach((key, value) -> arguments.addAll(List.of("--conf", key + "=" + value)));
    if (!submitted.isEmpty()) {
      arguments.addAll(List.of("--jars", Child.joined(submitted, ",")));
    }
    arguments.addAll(options);
    arguments.addAll(List.of(application));
    Path home = spark.home(installed);
    String hadoop = environment.get("HADOOP_CONF_DIR");
    if (hadoop != null) {
      // Spark's scripts put that folder on the class path.
      Files.copy(Path.of(hadoop, "yarn-site.xml"), home.resolve("conf/yarn-site.xml"));
    }
    ProcessBuilder command = spark.command(folder, home, arguments);
    command.environment().putAll(environment);
    return Child.start(folder, command);
  }

  public List<IcewakeRecord> records() throws IOException {
    return Records.all(folder.resolve("records"));
  }

  public List<IcewakeRecord> statements() throws IOException {
    return Records.statements(folder.resolve("records"));
  }
}
