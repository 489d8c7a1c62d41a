package io.icewake.endtoend.openlineage;

import static io.icewake.sink.openlineage.OpenLineageNames.items;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.endtoend.cluster.RunningJob;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real Marquez shows after the example script, a failed INSERT and a second source. */
@Tag("all")
class MarquezTest {
  private static final String TASK_RUN = "01a2b3c4-0000-7000-8000-0000000000aa";

  @TempDir static Path folder;
  private static Marquez marquez;

  @BeforeAll
  static void runTheExample() throws IOException {
    marquez = new Marquez(folder);
    Submission submission =
        Submission.of(Spark.underTest(), folder)
            .conf("spark.sql.defaultCatalog", "lake")
            .conf("spark.icewake.sinks", "openlineage")
            .conf("spark.openlineage.transport.type", "http")
            .conf("spark.openlineage.transport.url", marquez.url())
            .conf("spark.openlineage.transport.timeoutInMillis", 60_000)
            .conf("spark.openlineage.namespace", "city")
            .conf("spark.openlineage.appName", "Bike Report")
            .conf("spark.openlineage.parentJobNamespace", "city")
            .conf("spark.openlineage.parentJobName", "task")
            .conf("spark.openlineage.parentRunId", TASK_RUN);
    try (RunningJob driver = submission.driver()) {
      driver.run(example());
      driver.run(
          "INSERT INTO bikes.district_totals SELECT district, 0, 0 FROM bikes.stations",
          "!INSERT INTO bikes.stations SELECT station_id, raise_error(rider), '', 0 FROM bikes.rides");
      driver.process().await("the last event", () -> jobs().toString().contains("FAILED"));
      driver.stop();
    }
  }

  @AfterAll
  static void stopMarquez() {
    if (marquez != null) {
      marquez.close();
    }
  }

  @Test
  void showsTheTableGraph() throws IOException {
    Set<String> edges = new TreeSet<>();
    for (JsonNode node :
        marquez.get("lineage?depth=10&nodeId=" + node("dataset", "rides")).get("graph")) {
      for (JsonNode in : node.at("/data/inputs")) {
        for (JsonNode out : node.at("/data/outputs")) {
          if (!in.equals(out)) {
            edges.add(last(in.get("name")) + " > " + last(out.get("name")));
          }
        }
      }
    }

    assertThat(edges)
        .containsExactly(
            "rides > station_days",
            "rides > stations", // The failed INSERT.
            "station_days > district_totals",
            "stations > district_totals",
            "stations > station_days");
  }

  @Test
  void followsAColumnThroughTheMergeAndTheCtas() throws IOException {
    assertThat(upstream("district_totals:takings"))
        .containsExactly(
            "district_totals:takings < station_days:takings", "station_days:takings < rides:fare");
    assertThat(upstream("station_days:station"))
        .containsExactly("station_days:station < stations:name");
  }

  @Test
  void aFailedRunIsFailedAndLeavesNoColumnLineage() throws IOException {
    List<JsonNode> failed =
        jobs().stream()
            .filter(job -> !job.get("outputs").isEmpty())
            .filter(job -> job.at("/latestRun/state").asText().equals("FAILED"))
            .toList();

    assertThat(failed).hasSize(1);
    assertThat(failed.get(0).get("simpleName").asText()).contains("insert.lake_bikes_stations");
    assertThat(failed.get(0).at("/latestRun/facets/errorMessage/message").asText())
        .isNotEmpty()
        .doesNotContain("m-017");
    assertThat(marquez.get(dataset("stations")).path("columnLineage").toString())
        .doesNotContain("rides");
  }

  @Test
  void statementsHangUnderTheApplicationAndItUnderTheTask() throws IOException {
    assertThat(jobs())
        .extracting(
            job -> job.get("parentJobName").asText() + " > " + job.get("simpleName").asText())
        .contains("task > bike_report", "bike_report > update.lake_bikes_stations");
    assertThat(jobs())
        .filteredOn(job -> job.get("name").asText().contains("bike_report."))
        .extracting(job -> job.at("/latestRun/state").asText())
        .containsOnly("COMPLETED", "FAILED");
  }

  @Test
  void aTableHasItsSchemaAndSnapshot() throws IOException {
    JsonNode table = marquez.get(dataset("district_totals"));

    assertThat(table.get("fields").findValuesAsText("name"))
        .containsExactlyInAnyOrder("district", "rides", "takings");
    assertThat(table.at("/facets/version/datasetVersion").textValue()).matches("[0-9]+");
  }

  @Test
  @Tag("slow")
  void aColumnNameThatMarquezCannotStoreBlocksNoLaterStatement(@TempDir Path own) throws Exception {
    Submission submission =
        Submission.of(Spark.underTest(), own)
            .conf("spark.icewake.sinks", "openlineage")
            .conf("spark.openlineage.transport.url", marquez.url())
            .conf("spark.openlineage.transport.timeoutInMillis", 60_000)
            .conf("spark.openlineage.namespace", "wide");
    try (RunningJob driver = submission.driver()) {
      driver.run(
          "CREATE TABLE lake.db.wide (%s int) USING iceberg".formatted("c".repeat(300)),
          "CREATE TABLE lake.db.later (id int) USING iceberg");
      driver
          .process()
          .await(
              "both runs",
              () ->
                  items(marquez.get("namespaces/wide/jobs").get("jobs"))
                          .filter(job -> job.at("/latestRun/state").asText().equals("COMPLETED"))
                          .count()
                      == 2);
      assertThat(driver.process().output()).containsOnlyOnce("although it takes other events");
    }
  }

  private static List<String> example() throws IOException {
    String script =
        Files.readString(Path.of("..", "examples", "bikes.sql"))
            .replaceAll("(?m)^--.*", "")
            .replaceAll("\\$\\{[^}]*}", "2027-01-01");
    return Stream.of(script.split(";\\s")).filter(text -> !text.isBlank()).toList();
  }

  private static List<JsonNode> jobs() throws IOException {
    return items(marquez.get("namespaces/city/jobs?limit=200").get("jobs")).toList();
  }

  private static Set<String> upstream(String column) throws IOException {
    Set<String> edges = new TreeSet<>();
    for (JsonNode node :
        marquez.get("column-lineage?nodeId=" + node("datasetField", column)).get("graph")) {
      for (JsonNode edge : node.get("inEdges")) {
        if (!edge.get("origin").equals(edge.get("destination"))) {
          edges.add(last(edge.get("origin")) + " < " + last(edge.get("destination")));
        }
      }
    }
    return edges;
  }

  private static String node(String type, String name) {
    return URLEncoder.encode(type + ":file:" + folder.resolve("lake/bikes/" + name), UTF_8);
  }

  private static String dataset(String table) {
    return "namespaces/file/datasets/"
        + URLEncoder.encode(folder.resolve("lake/bikes/" + table).toString(), UTF_8);
  }

  private static String last(JsonNode path) {
    return path.asText().substring(path.asText().lastIndexOf('/') + 1);
  }
}
