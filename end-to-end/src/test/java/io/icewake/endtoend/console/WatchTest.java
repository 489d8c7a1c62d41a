package io.icewake.endtoend.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.endtoend.Records;
import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Catalogs;
import io.icewake.endtoend.cluster.Child;
import io.icewake.endtoend.cluster.Programs;
import io.icewake.endtoend.cluster.RunningJob;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark with the hook, Spark without it and the Java API share tables, and the watcher is killed.
 */
@Tag("all")
class WatchTest {
  @TempDir Path home;

  private Launcher icewake() {
    return new Launcher(home, "3.5");
  }

  private Process watch(String... more) throws IOException {
    List<String> words =
        new ArrayList<>(List.of("watch", "--properties-file", "spark-defaults.conf"));
    words.addAll(List.of(more));
    return icewake()
        .start(home.resolve("watch.out"), home.resolve("watch.err"), words.toArray(String[]::new));
  }

  private void await(Process watcher, String file, String text) throws Exception {
    while (!Files.readString(home.resolve(file)).contains(text)) {
      assertThat(watcher.isAlive()).as(Files.readString(home.resolve("watch.err"))).isTrue();
      Thread.sleep(5);
    }
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  @Test
  void everySnapshotIsAccountedForOnce() throws Exception {
    Random random = new Random(25);
    Spark spark = Spark.fromMaven();
    try (Catalogs.Server rest = Catalogs.rest(home.resolve("rest"));
        Catalogs.Server metastore = Catalogs.metastore(home.resolve("metastore"))) {
      icewake()
          .file(
              "spark-defaults.conf",
              """
              spark.sql.catalog.rest.type    rest
              spark.sql.catalog.rest.uri     %s
              spark.sql.catalog.hive         org.apache.iceberg.spark.SparkCatalog
              spark.hadoop.hive.metastore.uris  %s
              """
                  .formatted(rest.uri(), metastore.uri()));
      Map<String, String> catalog =
          Map.of("type", "rest", "uri", rest.uri(), "cache-enabled", "false");
      List<Path> api =
          Artifacts.withDependencies(
              "org.apache.iceberg:iceberg-core:" + System.getProperty("iceberg.version"),
              "org.apache.hadoop:hadoop-client-api:3.3.4",
              "org.apache.hadoop:hadoop-client-runtime:3.3.4");
      try (RunningJob hooked =
              Submission.of(spark, home.resolve("hooked"))
                  .catalog("rest", catalog)
                  .catalog("hive", Map.of("type", "hive", "uri", metastore.uri()))
                  .conf("spark.hadoop.iceberg.engine.hive.lock-enabled", false)
                  .conf("spark.icewake.sink.file.path", icewake().records())
                  .driver();
          RunningJob plain =
              Submission.of(spark, home.resolve("plain"))
                  .catalog("rest", catalog)
                  .conf("spark.sql.extensions", Submission.ICEBERG)
                  .driver();
          Child appender = Programs.start(home.resolve("api"), api, "Appender", rest.uri())) {
        hooked.run("CREATE NAMESPACE rest.db", "CREATE TABLE rest.db.a (id INT) USING iceberg");
        plain.run("CREATE TABLE rest.db.b (id INT) USING iceberg");
        for (int round = 0; round < 4; round++) {
          String table = random.nextBoolean() ? "db.a" : "db.b";
          hooked.run("INSERT INTO rest." + table + " VALUES (1)");
          plain.run("INSERT INTO rest." + table + " VALUES (2)");
          appender.send("db.a\ndb.b");
          Process watcher = watch("--catalog", "rest");
          try {
            await(watcher, "watch.out", "Watching");
            Thread.sleep(random.nextInt(2500));
          } finally {
            watcher.destroyForcibly().waitFor();
          }
        }
        appender.send("db.a\ndb.b");
        appender.closeInput();
        appender.awaitSuccess();
        hooked.run(
            "ALTER TABLE rest.db.a ADD COLUMN note STRING",
            "ALTER TABLE rest.db.a RENAME TO db.c",
            "CREATE NAMESPACE hive.db",
            "CREATE TABLE hive.db.t USING iceberg AS SELECT 1 AS id");
        plain.stop();
        hooked.stop();
        Process watcher = watch("--catalog", "rest");
        try {
          await(watcher, "watch.out", "Found 2 tables");
          watcher.destroy();
          assertThat(watcher.waitFor(1, TimeUnit.MINUTES)).isTrue();
          assertThat(watcher.exitValue()).isZero();
        } finally {
          watcher.destroyForcibly();
        }

        String audit = icewake().run("audit", "--format", "csv").out();
        List<String> real =
            found("snapshot (\\S+)", appender.output()).stream().distinct().toList();
        assertThat(real).hasSize(58);
        assertThat(real).allSatisfy(id -> assertThat(audit).containsOnlyOnce(id));
        assertThat(found("(?m)^[^,]*,([^,]*),INSERT,.*,spark,", audit))
            .as("the users of Spark's inserts, which only the hook knows")
            .hasSize(8)
            .filteredOn(String::isEmpty)
            .hasSize(4);
        assertThat(found("(ALTER_TABLE|RENAME_TABLE)", audit))
            .containsExactlyInAnyOrder("ALTER_TABLE", "RENAME_TABLE");
      }

      assertThat(
              icewake()
                  .output(
                      "watch",
                      "--once",
                      "--catalog",
                      "hive",
                      "--properties-file",
                      "spark-defaults.conf"))
          .contains("Found 1 table and 0 views. Recorded 1 snapshot");
      List<Write> ofHive =
          Records.all(icewake().records()).stream()
              .filter(record -> record.kind() != Kind.OBSERVED)
              .map(IcewakeRecord::writes)
              .flatMap(List::stream)
              .filter(write -> write.name().equals("hive.db.t"))
              .toList();
      assertThat(ofHive).as("the hook's and the watcher's").hasSize(2);
      assertThat(ofHive.get(0))
          .usingRecursiveComparison()
          .comparingOnlyFields("uuid", "location", "catalog", "schema")
          .isEqualTo(ofHive.get(1));
    }
  }
}
