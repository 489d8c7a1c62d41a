package io.icewake.endtoend;

import static io.icewake.delivery.TestDriver.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.delivery.TestDriver.Contents;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Read;
import io.icewake.model.Write;
import io.icewake.testing.KafkaBroker;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Kafka sink in the shaded jar, with a real broker. */
@Tag("all")
class KafkaTest {
  private static KafkaBroker broker;

  @TempDir Path folder;

  @BeforeAll
  static void startBroker(@TempDir Path brokerFolder) throws Exception {
    broker = KafkaBroker.start(brokerFolder);
  }

  @BeforeEach
  void ensureBroker() throws Exception {
    broker.restart();
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  private static Contents topic(String name) throws IOException {
    try {
      return Trail.read("kafka://" + broker.address() + "/" + name);
    } catch (FileNotFoundException notYet) {
      return new Contents();
    }
  }

  private static void addSink(
      Driver.Builder builder, String name, String address, Map<String, String> producer) {
    String prefix = "spark.icewake.sink." + name;
    builder.conf(prefix + ".type", "kafka").conf(prefix + ".topic", name);
    builder.conf(prefix + ".bootstrap.servers", address);
    producer.forEach((key, value) -> builder.conf(prefix + ".producer." + key, value));
  }

  @Test
  void nothingIsMissingAfterOutagesMidRunAndAtExit() throws Exception {
    Driver.Builder builder =
        Driver.on(Line.SPARK_4_0, folder).conf("spark.icewake.sinks", "outage");
    addSink(builder, "outage", broker.address(), Map.of());
    List<String> snapshots;
    try (Driver driver = builder.start()) {
      driver.sql("CREATE TABLE lake.db.t USING iceberg AS SELECT 0 AS id");
      await("the first record", () -> !topic("outage").statementIds().isEmpty());
      broker.stop();
      insert(driver, 5);
      broker.restart();
      await("the backlog", () -> Trail.snapshotIds(topic("outage")).size() == 6);
      broker.stop();
      insert(driver, 5);
      snapshots =
          Trail.values(
              driver.sql("SELECT snapshot_id FROM lake.db.t.snapshots ORDER BY committed_at"));
      long start = System.nanoTime();
      assertThat(driver.stop()).isZero();
      // The flush limit of 10 s, and as much again for Spark and the JVM to end.
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(20));
      assertThat(driver.log()).contains("records that sink outage lacks");
    }
    // The driver's disk goes with it.
    Files.move(folder.resolve("journal"), folder.resolve("lost"));
    broker.restart();
    assertThat(Trail.replay(folder))
        .singleElement()
        .matches(outcome -> outcome.problems().isEmpty());
    Contents contents = topic("outage");
    assertThat(Trail.snapshotIds(contents)).hasSize(11).isEqualTo(snapshots);
    assertThat(contents.findings()).isEmpty();
  }

  private static void insert(Driver driver, int times) throws IOException {
    for (int i = 0; i < times; i++) {
      driver.sql("INSERT INTO lake.db.t VALUES (1)");
    }
  }

  @Test
  void saslOverTlsWorksWithKafkasOwnClassNamesAndLogsNoSecret() throws Exception {
    Map<String, String> scram = new HashMap<>(broker.secureSettings("SCRAM-SHA-256"));
    scram.put("compression.type", "zstd");
    scram.put("metric.reporters", "org.apache.kafka.common.metrics.JmxReporter");
    Map<String, String> fromFile = new HashMap<>(broker.secureSettings("PLAIN"));
    String login = "KafkaClient { " + fromFile.remove("sasl.jaas.config") + " };";
    Path jaasFile = Files.writeString(folder.resolve("jaas.conf"), login);

    Driver.Builder builder =
        Driver.on(Line.SPARK_4_1, folder)
            .withJars(List.of(loginHandlersJar()))
            .conf("spark.log.level", "DEBUG")
            .conf("java.security.auth.login.config", jaasFile.toString())
            .conf("spark.icewake.sinks", "plain,scram,jaas,oauth")
            .conf("spark.icewake.sink.scram.format", "avro");
    addSink(builder, "plain", broker.secureAddress(), broker.secureSettings("PLAIN"));
    addSink(builder, "scram", broker.secureAddress(), scram);
    addSink(builder, "oauth", broker.secureAddress(), broker.secureSettings("OAUTHBEARER"));
    addSink(builder, "jaas", broker.secureAddress(), fromFile);
    try (Driver driver = builder.conf("spark.icewake.flush.timeout", "3min").start()) {
      driver.sql("SELECT 1");
      assertThat(driver.stop()).isZero();
      assertThat(driver.log()).contains("ProducerConfig").doesNotContain(KafkaBroker.PASSWORD);
    }
    for (String name : List.of("plain", "scram", "jaas", "oauth")) {
      assertThat(topic(name).records).hasSize(3).isEqualTo(topic("plain").records);
      assertThat(topic(name).findings()).isEmpty();
    }
  }

  @Test
  void sparksOwnKafkaConnectorWorksBesideItWithTheSameLoginHandler() throws Exception {
    Map<String, String> secure = broker.secureSettings("OAUTHBEARER");
    Driver.Builder builder =
        Driver.on(Line.SPARK_3_5, folder)
            .withJars(sparksConnector())
            .withJars(List.of(loginHandlersJar()))
            .conf("spark.icewake.sinks", "beside");
    addSink(builder, "beside", broker.secureAddress(), secure);
    String options =
        secure.entrySet().stream()
            .map(option -> "`kafka." + option.getKey() + "` '" + option.getValue() + "'")
            .collect(Collectors.joining(", "));
    try (Driver driver = builder.conf("spark.icewake.flush.timeout", "3min").start()) {
      driver.sql(
          "CREATE TEMPORARY VIEW own USING kafka OPTIONS (subscribe 'beside', `kafka.bootstrap.servers` '%s', %s)"
              .formatted(broker.secureAddress(), options));
      await("the first record", () -> !topic("beside").statementIds().isEmpty());
      assertThat(driver.sql("SELECT CAST(value AS STRING) FROM own")).contains("\"kind\":\"OPEN\"");
      assertThat(driver.stop()).isZero();
    }
    Contents contents = topic("beside");
    assertThat(contents.statementIds()).hasSize(2);
    assertThat(contents.findings()).isEmpty();
    assertThat(contents.records.toString()).doesNotContain(KafkaBroker.PASSWORD);
  }

  @Test
  void topicsAreSourcesAndTargetsOfBatchesAndStreams() throws Exception {
    try (Driver driver =
        Driver.on(Line.SPARK_3_5, folder)
            .withJars(sparksConnector())
            .program(KafkaJob.class)
            .start(broker.address())) {
      assertThat(driver.stop()).as(driver.log()).isZero();
    }
    List<IcewakeRecord> records = Records.statements(folder.resolve("records"));

    assertThat(records.stream().skip(1).map(KafkaTest::flow))
        .containsExactly(
            "DATAFRAME [lake.db.notes] -> [kafka://BROKER/raw] [note]",
            "DATAFRAME [kafka://BROKER/raw] -> [] []",
            "STREAMING [kafka://BROKER/raw] -> [lake.db.notes] [value]",
            "STREAMING [kafka://BROKER/raw] -> [kafka://BROKER/copy] [value]");
    assertThat(records).allSatisfy(record -> assertThat(record.incomplete()).isEmpty());
    assertThat(records.get(3).writes().get(0).commits()).hasSize(1);
  }

  @Test
  void everyMicroBatchReachesTheMetadataTopicAndOpenLineageWithItsColumns() throws Exception {
    Driver.Builder builder =
        Driver.on(Line.SPARK_3_5, folder)
            .program(StreamJob.class)
            .conf("spark.icewake.sinks", "batches,openlineage")
            .conf("spark.icewake.flush.timeout", "3min")
            .conf("spark.icewake.sink.batches.metadataTopic", "tables")
            .conf("spark.openlineage.transport.type", "kafka")
            .conf("spark.openlineage.transport.topicName", "events")
            .conf("spark.openlineage.transport.properties.bootstrap.servers", broker.address());
    addSink(builder, "batches", broker.address(), Map.of());
    try (Driver driver = builder.start()) {
      assertThat(driver.stop()).as(driver.log()).isZero();
    }

    List<Write> copies =
        topic("tables").records.stream()
            .map(record -> record.writes().get(0))
            .filter(write -> write.name().equals("lake.db.copy"))
            .toList();
    assertThat(copies).allSatisfy(write -> assertThat(write.schema()).hasSize(1));
    assertThat(copies.get(copies.size() - 1).state().totalRows()).isEqualTo(4);
    assertThat(values("events"))
        .filteredOn(event -> event.contains("\"STREAMING\"") && event.contains("\"COMPLETE\""))
        .hasSizeGreaterThanOrEqualTo(4)
        .allMatch(event -> event.contains("columnLineage"));
  }

  private static List<String> values(String topic) {
    List<String> values = new ArrayList<>();
    List<TopicPartition> only = List.of(new TopicPartition(topic, 0));
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", broker.address()),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.assign(only);
      consumer.seekToBeginning(only);
      while (values.size() < consumer.endOffsets(only).get(only.get(0))) {
        consumer.poll(Duration.ofMillis(200)).forEach(message -> values.add(message.value()));
      }
    }
    return values;
  }

  private static String flow(IcewakeRecord record) {
    List<String> reads = record.reads().stream().map(Read::name).toList();
    List<String> writes = record.writes().stream().map(Write::name).toList();
    List<String> used = record.reads().stream().flatMap(read -> read.columns().stream()).toList();
    return "%s %s -> %s %s"
        .formatted(record.api(), reads, writes, used)
        .replace(broker.address(), "BROKER");
  }

  private static Path loginHandlersJar() throws Exception {
    return Path.of(KafkaBroker.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static List<Path> sparksConnector() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .filter(
            jar ->
                jar.getFileName()
                    .toString()
                    .matches("(spark-.*-kafka-0-10|kafka-clients|commons-pool2).*"))
        .toList();
  }
}
