package io.icewake.endtoend.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.endtoend.Records;
import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Catalogs;
import io.icewake.endtoend.cluster.Child;
import io.icewake.endtoend.cluster.Programs;
import io.icewake.endtoend.cluster.Trino;
import io.icewake.model.Kind;
import io.icewake.testing.KafkaBroker;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A real Flink job and a real Trino share a REST catalog while the watcher is killed. Each of
 * Trino's events comes twice, by HTTP and through Kafka.
 */
@Tag("slow")
class FlinkAndTrinoTest {
  private static final String FLINK = "1.20.3";
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path home;
  private final List<Process> services = new ArrayList<>();
  private final Set<String> snapshots = new HashSet<>();
  private int queries;

  @AfterEach
  void stop() {
    services.forEach(Process::destroyForcibly);
  }

  private Launcher icewake() {
    return new Launcher(home, "3.5");
  }

  private Process start(String line) throws IOException {
    Path out = Files.createTempFile(home, "service", ".log");
    services.add(
        icewake().start(out, out, (line + " --properties-file spark.conf").split(" ", -1)));
    return services.get(services.size() - 1);
  }

  private void look() throws Exception {
    icewake().output("watch", "--once", "--properties-file", "spark.conf");
  }

  private void run(Trino trino, String... statements) throws Exception {
    for (String sql : statements) {
      assertThat(trino.run("ana", sql)).as(sql).isEmpty();
      queries++;
    }
  }

  private void noteSnapshots(Catalogs.Server rest, String... tables) throws IOException {
    for (String table : tables) {
      try (InputStream in =
          URI.create(rest.uri() + "/v1/namespaces/shop/tables/" + table).toURL().openStream()) {
        snapshots.addAll(
            JSON.readTree(in).at("/metadata/snapshots").findValuesAsText("snapshot-id"));
      }
    }
  }

  private static Child flink(Path folder, String... arguments) throws IOException {
    List<Path> classPath =
        Artifacts.withDependencies(
            "org.apache.iceberg:iceberg-flink-runtime-1.20:1.10.1",
            "org.apache.flink:flink-clients:" + FLINK,
            "org.apache.flink:flink-table-runtime:" + FLINK,
            "org.apache.flink:flink-table-api-java-bridge:" + FLINK,
            "org.apache.hadoop:hadoop-client-api:3.3.4",
            "org.apache.hadoop:hadoop-client-runtime:3.3.4");
    return Programs.start(folder, classPath, "FlinkJob", arguments);
  }

  @Test
  void everySnapshotAndQueryIsAccountedForOnce() throws Exception {
    int port = Child.freePort();
    try (Catalogs.Server rest = Catalogs.rest(home.resolve("rest"));
        KafkaBroker broker = KafkaBroker.start(home.resolve("broker"));
        Trino trino =
            Trino.start(
                home.resolve("trino"),
                rest.uri(),
                "http://127.0.0.1:" + port + "/",
                broker.address())) {
      icewake()
          .file(
              "spark.conf",
              "spark.sql.catalog.lake.type rest\nspark.sql.catalog.lake.uri " + rest.uri());
      Process byHttp = start("trino --map-catalog iceberg=lake --port " + port);
      Process byKafka =
          start(
              "trino --map-catalog iceberg=lake --topic kafka://" + broker.address() + "/queries");
      look();
      run(
          trino,
          "CREATE SCHEMA shop",
          "CREATE TABLE clicks (id bigint)",
          "CREATE TABLE IF NOT EXISTS people (id integer, email varchar, age integer)",
          "CREATE TABLE old AS SELECT 1 AS id",
          "CREATE TABLE redone AS SELECT 1 AS id");
      Random random = new Random(25);
      try (Child flink = flink(home.resolve("flink"), rest.uri(), "shop.clicks", "60")) {
        for (int round = 0; round < 4; round++) {
          Process watcher = start("watch");
          run(trino, "INSERT INTO people VALUES (" + round + ", 'canary', 1)");
          Thread.sleep(2000 + random.nextInt(4000));
          watcher.destroyForcibly().waitFor();
        }
        flink.awaitSuccess();
      }
      run(
          trino,
          "CREATE TABLE mailing AS SELECT p.id, email FROM people p JOIN clicks c ON p.id = c.id",
          "DELETE FROM people WHERE id = 1");
      noteSnapshots(rest, "old", "people");
      look();
      run(
          trino,
          "ALTER TABLE people ADD COLUMN \"note\" varchar",
          "ALTER TABLE people RENAME COLUMN email TO address",
          "ALTER TABLE people ALTER COLUMN id SET DATA TYPE bigint",
          "ALTER TABLE people DROP COLUMN age",
          "COMMENT ON COLUMN people.address IS 'of home'",
          "COMMENT ON TABLE people IS 'customers'",
          "ALTER TABLE people SET PROPERTIES partitioning = ARRAY['bucket(id, 2)'], format = 'ORC'",
          "ALTER TABLE clicks EXECUTE optimize",
          "ALTER TABLE mailing EXECUTE expire_snapshots(retention_threshold => '0s')",
          "CREATE OR REPLACE VIEW contacts AS SELECT address FROM people",
          "DROP TABLE IF EXISTS old",
          "CREATE OR REPLACE TABLE redone AS SELECT 'canary' AS name");
      assertThat(trino.run("eve", "SELECT address FROM people")).startsWith("Access Denied");
      queries++;
      look();
      noteSnapshots(rest, "clicks", "people", "mailing", "redone");
      trino
          .process()
          .await(
              "both records of each query",
              () ->
                  Records.all(icewake().records()).stream()
                          .filter(one -> one.kind() == Kind.STATEMENT)
                          .count()
                      >= 2L * queries);
      for (Process intake : List.of(byHttp, byKafka)) {
        intake.destroy();
        assertThat(intake.waitFor()).isZero();
      }
    }

    JsonNode audit = JSON.readTree(icewake().run("audit", "--format", "json").out());
    List<String> made = new ArrayList<>();
    audit.forEach(entry -> entry.get("snapshotsMade").forEach(id -> made.add(id.asText())));
    assertThat(made).containsExactlyInAnyOrderElementsOf(snapshots);
    List<String> entries = Console.each(audit, "engine", "user", "status");
    assertThat(entries)
        .as(audit::toPrettyString)
        .containsOnly("flink null SUCCEEDED", "trino ana SUCCEEDED", "trino eve DENIED");
    assertThat(entries).filteredOn(entry -> entry.startsWith("trino")).hasSize(queries);
    assertThat(Console.each(audit, "user", "reads")).contains("eve [lake.shop.people]");
    assertThat(Records.lines(icewake().records())).noneMatch(line -> line.contains("canary"));
    assertThat(icewake().run("verify", icewake().records().toString()).code()).isZero();
  }
}
