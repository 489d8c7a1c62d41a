package io.icewake.endtoend.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.endtoend.Records;
import io.icewake.endtoend.Release;
import io.icewake.endtoend.console.Launcher.Outcome;
import io.icewake.model.Commit;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Interval;
import io.icewake.model.Kind;
import io.icewake.model.RecordIds;
import io.icewake.model.Write;
import io.icewake.model.codec.JsonCodec;
import io.icewake.testing.KafkaBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadTest {
  @TempDir Path home;

  private static Write snapshotOf(String table) {
    Commit commit = Commit.builder().snapshotId("1").operation("append").addedRows(7).build();
    return Write.builder().name(table).type(DatasetType.ICEBERG).commits(List.of(commit)).build();
  }

  private void observe(List<Write> writes, String engine) throws IOException {
    for (Write write : writes) {
      Instant now = Instant.now();
      IcewakeRecord record =
          IcewakeRecord.builder()
              .kind(Kind.OBSERVED)
              .id(RecordIds.next(now))
              .startTime(now)
              .made(new Interval(now, now))
              .engine(engine)
              .writes(List.of(write))
              .build();
      Files.writeString(
          home.resolve("source/" + record.id() + ".jsonl"),
          new String(JsonCodec.encode(record), UTF_8) + "\n");
    }
  }

  @Test
  void eachRecordLandsOnceAndThePagesQuestionsAreAnswered() throws Exception {
    Launcher icewake = new Launcher(home, "3.5");
    icewake.file("job.sql", Files.readString(Path.of(Launcher.EXAMPLE)) + "SELECT * FROM missing");
    assertThat(icewake.run("run", "job.sql", "--tag", "task=bikes").code()).isOne();
    List<String> lines = Records.lines(icewake.records());
    String all = String.join("\n", lines) + "\n";
    Path growing = Files.createDirectories(home.resolve("source")).resolve("growing.jsonl");
    int cut = all.indexOf("CREATE_TABLE_AS_SELECT");

    Files.writeString(growing, "damaged\n" + all.substring(0, cut));
    // The watcher sees the job's snapshots both before and after their statements are loaded.
    List<Write> writes = new ArrayList<>();
    Records.statements(icewake.records()).forEach(record -> writes.addAll(record.writes()));
    writes.removeIf(write -> write.commits().isEmpty());
    observe(writes, "spark");
    observe(List.of(snapshotOf("lake.raw.clicks")), "flink");
    assertThat(icewake.run("load", "--from", "source").err())
        .contains("growing.jsonl:1: ")
        .hasLineCount(1);
    Files.writeString(growing, all.substring(cut), StandardOpenOption.APPEND);
    Files.write(growing.resolveSibling("redelivered.jsonl"), lines.subList(0, 12));
    observe(writes, "spark");
    observe(List.of(snapshotOf("lake.raw.clicks")), "flink");
    Outcome second = icewake.on("4.1").run("load", "--from", "source");
    assertThat(second.out()).as(second.err()).contains("up to date");
    observe(
        List.of(
            snapshotOf("lake.icewake.statements").toBuilder()
                .commits(writes.get(0).commits())
                .build()),
        "spark");
    assertThat(icewake.output("load", "--from", "source"))
        .as("its own snapshots")
        .doesNotContain("batch");

    String page = Files.readString(Launcher.ROOT.resolve("docs/sql-tables.md"));
    String questions =
        Pattern.compile("(?s)```sql\n(.*?)```")
            .matcher(page)
            .results()
            .map(block -> block.group(1))
            .collect(joining());
    // Every row stays the watcher's where 0.2.0 loaded the statements and their files are pruned.
    icewake.file(
        "questions.sql",
        "SELECT 'snapshots', count(*), count_if(observed) FROM icewake.table_snapshots;"
            + "UPDATE icewake.table_snapshots SET observed = true;"
            + questions
            + "SELECT count(*), count(DISTINCT id) FROM icewake.statements");
    String user = System.getProperty("user.name");
    assertThat(icewake.output("run", "questions.sql").replaceAll(" +", " "))
        .contains(
            " " + user + " 3\n (1 row)",
            " INSERT 5 0 " + user,
            " FAILED TABLE_OR_VIEW_NOT_FOUND " + user + " 1\n (1 row)",
            " lake.bikes.station_days CREATE_TABLE_AS_SELECT [",
            " lake.bikes.rides fare AGGREGATED\n (1 row)",
            " TABLE_CREATED NULL",
            " bikes [\"lake.bikes.district_totals\",\"lake.bikes.rides\",\"lake.bikes.station_days\",\"lake.bikes.stations\"]",
            " [\"lake.bikes.station_days\"] 0\n",
            " lake.raw.clicks flink 1 7\n (1 row)",
            " snapshots " + (writes.size() + 1) + " 1\n",
            " 18 18\n")
        .containsOnlyOnce("(3 rows)");
  }

  @Tag("all")
  @Test
  void aDayIsNotLoadedAgainOnceItIsCompacted() throws Exception {
    Launcher icewake = new Launcher(home, "3.5");
    Path sample = Launcher.ROOT.resolve("console/src/test/resources/ledger-v2/trail");
    for (String day : List.of("day=2025-05-13", "day=2026-03-09")) {
      Path copy = Files.createDirectories(home.resolve("source").resolve(day));
      for (String file : sample.resolve(day).toFile().list()) {
        Files.copy(sample.resolve(day).resolve(file), copy.resolve(file));
      }
      if (day.contains("2026")) {
        assertThat(icewake.output("compact", "source")).startsWith("Merged 6 files of 2 days");
      }
      assertThat(icewake.output("load", "--from", "source")).contains("a batch of 3 records");
    }
  }

  /** One row of 0.1.0 is corrected: the definition of a temporary view is no read. */
  @ParameterizedTest
  @CsvSource({"V0_1_0, 1", "V0_2_0, 0"})
  void theTablesAndCheckpointOfAReleaseAreTakenOver(Release release, int corrected)
      throws Exception {
    Launcher icewake = new Launcher(home, "3.5");
    Path sample = home.resolve("sample");
    release.copyTo(sample);
    StringBuilder settings =
        new StringBuilder("spark.sql.catalog.lake.warehouse viewfs://sample/warehouse\n");
    Release.mount(sample).forEach((key, value) -> settings.append(key + " " + value + "\n"));
    String conf = "--properties-file=" + icewake.file("sample.conf", settings.toString());
    String[] load = {
      "load", "--from=viewfs://sample/trail", "--checkpoint=viewfs://sample/checkpoints", conf
    };
    List<String> lost = new ArrayList<>();
    List<String> gained = new ArrayList<>();
    for (File table : sample.resolve("warehouse/icewake").toFile().listFiles()) {
      JsonNode metadata = new ObjectMapper().readTree(new File(table, "metadata/v2.metadata.json"));
      String rows = "SELECT to_json(struct(*)) FROM icewake." + table.getName();
      String before = rows + " VERSION AS OF " + metadata.required("current-snapshot-id");
      String after = rows + " WHERE start_time < TIMESTAMP '2025-03-03 00:00:00Z'";
      lost.add(before + " EXCEPT ALL " + after);
      gained.add(after + " EXCEPT ALL " + before);
    }

    assertThat(icewake.output(load)).contains("up to date");

    icewake.file(
        "check.sql",
        """
        SELECT 'lost', count(*) FROM ((%s));
        SELECT 'gained', count(*) FROM ((%s));
        SELECT 'inspected', table_name FROM icewake.table_access WHERE access = 'INSPECT';
        SELECT 'statements', count(*) FROM icewake.statements;
        SELECT 'filtered', table_name, column_name FROM icewake.column_filters;
        SELECT 'ended', operation FROM icewake.table_writes WHERE ends_flows AND table_name = 'lake.shop.t';
        SHOW TBLPROPERTIES icewake.table_access ('icewake.format');
        ALTER TABLE icewake.table_access SET TBLPROPERTIES ('icewake.format' = '3')"""
            .formatted(String.join(") UNION ALL (", lost), String.join(") UNION ALL (", gained)));
    assertThat(icewake.output("run", "check.sql", conf).replaceAll(" +", " "))
        .contains(
            " lost " + corrected + "\n",
            " gained " + corrected + "\n",
            " inspected lake.shop.t\n (1 row)",
            " statements 10\n",
            " filtered lake.shop.old phone\n (1 row)",
            " ended REPLACE_TABLE_AS_SELECT\n",
            " icewake.format 2\n");
    assertThat(icewake.run(load).err()).contains("has the format 3 of a later release");
  }

  @Tag("all")
  @Test
  void aContinuousLoadFromATopicDoesNotFeedItself() throws Exception {
    Launcher icewake = new Launcher(home, "3.5");
    try (KafkaBroker broker = KafkaBroker.start(home.resolve("broker"))) {
      icewake.file(
          "kafka.conf",
          "spark.icewake.sinks kafka\nspark.icewake.sink.kafka.bootstrap.servers "
              + broker.address());
      String topic = "kafka://" + broker.address() + "/icewake";
      icewake.run("run", icewake.file("first.sql", "SELECT 1"), "--properties-file", "kafka.conf");
      Path out = home.resolve("load.out");
      Path err = home.resolve("load.err");
      Process load =
          icewake.start(
              out,
              err,
              "load",
              "--continuous",
              "--interval",
              "1",
              "--from",
              topic,
              "--properties-file",
              "kafka.conf",
              "--conf",
              "spark.sql.extensions=io.icewake.spark.IcewakeExtension");
      try {
        awaitBatches(1, load, out, err);
        // By the time that this has started Spark, the load has had many turns to feed itself.
        icewake.file(
            "count.sql",
            "SELECT concat('loaded ', count_if(operation = 'QUERY')) FROM icewake.statements");
        assertThat(icewake.run("run", "count.sql").out()).contains("loaded 1\n");
        assertThat(
                icewake.output(
                    "audit",
                    "--from",
                    topic,
                    "--table",
                    "icewake.statements",
                    "--operation",
                    "INSERT"))
            .containsOnlyOnce(" INSERT ");
        assertThat(Files.readAllLines(out)).hasSize(1);

        icewake.run("run", "first.sql", "--properties-file", "kafka.conf");
        awaitBatches(2, load, out, err);
      } finally {
        load.destroyForcibly().waitFor();
      }
    }
  }

  private static void awaitBatches(int count, Process load, Path out, Path err)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + Duration.ofMinutes(8).toNanos();
    while (Files.readAllLines(out).size() < count) {
      assertThat(load.isAlive() && deadline - System.nanoTime() > 0)
          .as(Files.readString(err))
          .isTrue();
      Thread.sleep(200);
    }
  }
}
