package io.icewake.endtoend.openlineage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.endtoend.cluster.RunningJob;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.sink.openlineage.LineageServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("all")
class OutageTest {
  private static final String CONTEXT =
      """
      {"parent": {"run": {"runId": "01a2b3c4-0000-7000-8000-0000000000aa"}, \
      "job": {"namespace": "airflow", "name": "dag.task"}}}""";

  @Test
  void everyStatementArrivesInOrderThoughTheEndpointIsDownForAThird(@TempDir Path folder)
      throws IOException {
    try (LineageServer server = new LineageServer();
        RunningJob driver =
            Submission.of(Spark.underTest(), folder)
                .conf("spark.icewake.sinks", "openlineage")
                .conf("spark.openlineage.facets.debug.disabled", false)
                .conf("spark.openlineage.circuitBreaker.type", "timeout")
                .conf("spark.openlineage.context", CONTEXT)
                .environment("OPENLINEAGE_URL", server.url())
                .environment("OPENLINEAGE_API_KEY", "sesame")
                .environment("OPENLINEAGE__NAMESPACE", "from_environment")
                .driver()) {
      driver.run("CREATE TABLE lake.db.t (n INT) USING iceberg");
      driver.run(statements(0, 30));
      server.close();
      driver.run(statements(30, 60));
      assertThat(completed(server)).hasSizeLessThanOrEqualTo(30);
      server.start();
      driver.run(statements(60, 90));
      driver.process().await("90 statements", () -> completed(server).size() >= 90);
      driver.stop();

      assertThat(completed(server)).isEqualTo(statements(0, 90));
      List<JsonNode> events = server.events();
      assertThat(events)
          .extracting(event -> event.at("/job/namespace").asText())
          .containsOnly("from_environment");
      assertThat(List.of(events.get(0), events.get(events.size() - 1)))
          .extracting(
              event -> event.at("/job/name").asText() + " " + event.get("eventType").asText())
          .containsExactly("nightly START", "nightly COMPLETE");
      assertThat(events.get(0).at("/run/facets/parent/job/name").asText()).isEqualTo("dag.task");
      assertThat(server.requests().get(0).headers().getFirst("Authorization"))
          .isEqualTo("Bearer sesame");
      assertThat(driver.process().output())
          .containsOnlyOnce(
              "spark.openlineage.circuitBreaker.type, spark.openlineage.facets.debug.disabled")
          .doesNotContain("sesame");
    }
  }

  private static List<String> statements(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> "SELECT n AS n" + i + " FROM lake.db.t")
        .toList();
  }

  /** The event that was under way when the endpoint went down may come twice. */
  private static List<String> completed(LineageServer server) {
    return server.events().stream()
        .filter(event -> event.get("eventType").asText().equals("COMPLETE"))
        .map(event -> event.at("/job/facets/sql/query").asText())
        .filter(sql -> sql.startsWith("SELECT"))
        .distinct()
        .toList();
  }
}
