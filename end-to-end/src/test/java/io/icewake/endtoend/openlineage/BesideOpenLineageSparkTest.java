package io.icewake.endtoend.openlineage;

import static io.icewake.sink.openlineage.OpenLineageNames.items;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.endtoend.Line;
import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Catalogs;
import io.icewake.endtoend.cluster.Pipeline;
import io.icewake.endtoend.cluster.RunningJob;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.model.Api;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Status;
import io.icewake.sink.openlineage.LineageServer;
import io.icewake.sink.openlineage.OpenLineageNames;
import io.icewake.testing.KafkaBroker;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Icewake and OpenLineage Spark in one driver. */
@Tag("all")
class BesideOpenLineageSparkTest {
  private static final String LISTENER = "io.openlineage.spark.agent.OpenLineageSparkListener";
  private static final String OWN = "spark.icewake.sink.own.transport.";
  private static final String TRANSPORT = "spark.openlineage.transport.";

  @TempDir static Path folder;
  private static List<JsonNode> theirs;
  private static List<JsonNode> ours;
  private static List<IcewakeRecord> records;

  @BeforeAll
  static void runBoth() throws IOException, InterruptedException {
    Spark spark = Spark.fromMaven();
    String database = "jdbc:h2:" + folder.resolve("shop");
    try (Catalogs.Server metastore = Catalogs.metastore(folder.resolve("metastore"));
        Catalogs.Server rest = Catalogs.rest(folder.resolve("rest"));
        KafkaBroker broker = KafkaBroker.start(folder.resolve("kafka"));
        LineageServer theirServer = new LineageServer();
        LineageServer ourServer = new LineageServer()) {
      Submission submission =
          Catalogs.withHive(Submission.of(spark, folder), metastore)
              .install(Artifacts.jar(Catalogs.H2), peer(), transport())
              .catalog("hive", Map.of("type", "hive", "warehouse", folder.resolve("hive").toUri()))
              .catalog("rest", Map.of("type", "rest", "uri", rest.uri()))
              .conf("spark.extraListeners", LISTENER)
              .conf(TRANSPORT + "type", "composite")
              .conf(TRANSPORT + "transports.web.type", "http")
              .conf(TRANSPORT + "transports.web.url", theirServer.url())
              .conf(TRANSPORT + "transports.rdd.type", "icewake")
              .conf("spark.icewake.sinks", "file,openlineage,own")
              .conf("spark.icewake.sink.own.type", "openlineage")
              .conf(OWN + "type", "composite")
              .conf(OWN + "transports.bus.type", "kafka")
              .conf(OWN + "transports.bus.topicName", "lineage")
              .conf(OWN + "transports.bus.properties.bootstrap.servers", broker.secureAddress())
              .conf(OWN + "transports.web.url", ourServer.url())
              .install(
                  Artifacts.withDependencies("org.apache.spark:spark-sql-kafka-0-10_2.12:3.5.5")
                      .toArray(Path[]::new));
      broker
          .secureSettings("PLAIN")
          .forEach(
              (key, value) -> submission.conf(OWN + "transports.bus.properties." + key, value));
      String topic =
          "CREATE TEMPORARY VIEW %s USING kafka OPTIONS (subscribe '%1$s', kafka.bootstrap.servers '"
              + broker.address()
              + "')";
      Path damaged = Files.writeString(folder.resolve("bad.txt"), "damaged\n");
      Path text = Files.writeString(folder.resolve("in.txt"), "a line\n");
      try (RunningJob driver = submission.driver()) {
        for (String namespace : List.of("lake.on_hadoop", "hive.on_hive", "rest.on_rest")) {
          driver.run(Pipeline.statements(namespace).subList(0, 5));
        }
        driver.run(
            "CREATE TABLE on_hive.hive_table (sku STRING, tags ARRAY<STRUCT<n: BIGINT>>) STORED AS ORC",
            "INSERT INTO on_hive.hive_table SELECT sku, NULL FROM lake.on_hadoop.stock",
            "SAVE parquet on_hive.hive_table path=" + folder.resolve("files/day=2027-01-01"),
            "INSERT INTO lake.on_hadoop.stock SELECT sku, 1 FROM parquet.`"
                + folder.resolve("files/day=2027-01-01")
                + "`",
            "SAVE jdbc lake.on_hadoop.stock dbtable=jdbc_table url=" + database,
            "CREATE TEMPORARY VIEW v USING jdbc OPTIONS (dbtable 'jdbc_table', url '"
                + database
                + "')",
            "INSERT INTO lake.on_hadoop.stock SELECT * FROM v",
            "CREATE TEMPORARY VIEW messages AS SELECT sku AS value FROM lake.on_hadoop.stock",
            "SAVE kafka messages topic=orders_topic kafka.bootstrap.servers=" + broker.address(),
            topic.formatted("orders_topic"),
            "INSERT INTO lake.on_hadoop.stock SELECT string(value), 1 FROM orders_topic",
            "!COPY " + damaged + " " + folder.resolve("failed"),
            "COPY " + text + " " + folder.resolve("copy"));
        driver
            .process()
            .await("the RDD job", () -> ourServer.events().toString().contains("/copy"));
        // The composite's Kafka member, under the key that OpenLineage's transport gives.
        driver.run(
            topic.formatted("lineage"),
            "SELECT assert_true(count_if(string(key) = 'run:default/nightly' AND contains(string(value), '/copy')) > 0) FROM lineage");
        driver.stop();
      }
      theirs = theirServer.events();
      ours = ourServer.events();
      records = submission.statements();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "on_hadoop",
        "on_hive",
        "on_rest",
        "hive_table",
        "/files",
        "jdbc_table",
        "orders_topic",
        "/copy"
      })
  void datasetsHaveTheSameNamesAndSymlinks(String kind) {
    Set<String> expected = names(theirs, kind);
    // For a CTAS, OpenLineage Spark first guesses a folder, and in a metastore guesses wrong.
    expected.removeIf(name -> name.contains("/on_hive/"));

    assertThat(names(ours, kind)).isNotEmpty().isEqualTo(expected);
  }

  @Test
  void columnsHaveTheSameTypes() {
    for (String table : List.of("hive_table", "on_rest/arrivals")) {
      assertThat(lastSchema(ours, table)).isNotEmpty().isEqualTo(lastSchema(theirs, table));
    }
  }

  @Test
  void theApplicationIsTheSameJob() {
    assertThat(ours.get(0).at("/job/name")).isEqualTo(theirs.get(0).at("/job/name"));
    assertThat(ours.get(0).at("/job/namespace")).isEqualTo(theirs.get(0).at("/job/namespace"));
  }

  @Test
  void theSharedEndpointHearsOnlyFromOpenLineageSpark() {
    assertThat(theirs).allMatch(event -> event.get("producer").asText().contains("OpenLineage"));
  }

  @Test
  void recordsKeepTheirSnapshotsAndScanCounts() {
    IcewakeRecord ctas = Pipeline.recordsOf("rest.on_rest", records).get(3);

    assertThat(ctas.reads().get(0).snapshotIds())
        .containsExactly(
            Pipeline.recordsOf("rest.on_rest", records)
                .get(2)
                .writes()
                .get(0)
                .commits()
                .get(0)
                .snapshotId());
    assertThat(ctas.reads().get(0).files()).isEqualTo(2);
    assertThat(ctas.writes().get(0).commits()).hasSize(1);
  }

  @Test
  void onlyRddJobsComeThroughTheTransport() {
    List<IcewakeRecord> jobs = records.stream().filter(record -> record.api() == Api.RDD).toList();

    assertThat(records).hasSize(3 * 5 + 13 + 2);
    assertThat(jobs)
        .extracting(IcewakeRecord::status)
        .containsExactly(Status.FAILED, Status.SUCCEEDED);
    assertThat(jobs).extracting(IcewakeRecord::user).containsOnly(records.get(0).user());
    assertThat(jobs).extracting(IcewakeRecord::jobGroup).containsOnly("copy");
    assertThat(jobs.get(0).error().exception()).isEqualTo("org.apache.spark.SparkException");
    assertThat(jobs.get(1).reads().get(0).name()).startsWith("file:" + folder);
    assertThat(jobs.get(1).writes().get(0).name()).isEqualTo("file:" + folder.resolve("copy"));
  }

  @Test
  void theTransportAloneStartsIcewake(@TempDir Path job) throws IOException {
    Spark spark = Spark.fromMaven();
    Submission submission =
        new Submission(spark, job)
            .install(spark.icewake())
            .jars(peer(), transport())
            .conf("spark.sql.extensions", null)
            .conf("spark.extraListeners", LISTENER)
            .conf(TRANSPORT + "type", "icewake");
    try (RunningJob driver = submission.driver()) {
      driver.run("COPY " + folder.resolve("in.txt") + " " + job.resolve("copy"));
      driver.process().await("its record", () -> !submission.statements().isEmpty());
      driver.stop();
    }

    assertThat(submission.statements()).extracting(IcewakeRecord::api).containsExactly(Api.RDD);
  }

  /** As with Icewake in Spark's `jars/` folder and OpenLineage Spark in `--jars`. */
  @Test
  void itFindsAnAddOnTransportBelowIcewakesClassLoader() throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    URL[] hook = {Line.SPARK_3_5.hookJar().toUri().toURL()};
    List<URL> job = new ArrayList<>(List.of(peer().toUri().toURL(), transport().toUri().toURL()));
    for (Path jar : Line.SPARK_3_5.sparkJars()) {
      job.add(jar.toUri().toURL());
    }
    try (URLClassLoader parent = new URLClassLoader(hook, ClassLoader.getPlatformClassLoader());
        URLClassLoader child = new URLClassLoader(job.toArray(new URL[0]), parent)) {
      thread.setContextClassLoader(child);
      Object config =
          child
              .loadClass("io.openlineage.client.transports.TransportResolver")
              .getMethod("resolveTransportConfigByType", String.class)
              .invoke(null, "icewake");
      assertThat(((Class<?>) config).getName()).endsWith("IcewakeTransportBuilder$Config");
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  private static Path transport() {
    String name = "icewake-openlineage-transport-" + System.getProperty("icewake.version") + ".jar";
    return Path.of("../openlineage-transport/target", name).toAbsolutePath().normalize();
  }

  private static Path peer() throws IOException {
    return Artifacts.jar(
        "io.openlineage:openlineage-spark_2.12:" + System.getProperty("openlineage.version"));
  }

  private static Stream<JsonNode> datasets(List<JsonNode> events, String kind) {
    return events.stream()
        .filter(event -> event.get("eventType").asText().equals("COMPLETE"))
        .flatMap(event -> Stream.concat(items(event.path("inputs")), items(event.path("outputs"))))
        .filter(dataset -> dataset.get("name").asText().contains(kind));
  }

  private static Set<String> names(List<JsonNode> events, String kind) {
    return datasets(events, kind)
        .map(OpenLineageNames::withSymlinks)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static JsonNode lastSchema(List<JsonNode> events, String table) {
    return datasets(events, table)
        .map(dataset -> dataset.at("/facets/schema/fields"))
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }
}
