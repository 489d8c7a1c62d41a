package io.icewake.sink.openlineage;

import static io.icewake.delivery.TestDriver.await;
import static io.icewake.delivery.TestDriver.gauge;
import static io.icewake.delivery.TestDriver.ids;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.delivery.Delivery;
import io.icewake.delivery.TestDriver;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.MicroBatch;
import io.icewake.model.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink behind a real journal, with endpoints that fail in different ways. */
@Timeout(180)
@Execution(ExecutionMode.CONCURRENT)
class TroubledEndpointTest {
  private static final String SINK = "sink.openlineage.";

  @TempDir Path folder;
  private final LineageServer server = new LineageServer();
  private TestDriver driver;

  TroubledEndpointTest() throws IOException {}

  @BeforeEach
  void configure() {
    driver = new TestDriver(folder).set("sinks", "openlineage").set("flush.timeout", "2min");
    driver.set(SINK + "transport.url", server.url());
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  /** Old enough for the sink to suspect it. */
  private static IcewakeRecord.Builder statement(int number) {
    return Samples.merge().toBuilder().id("s" + number).startTime(Instant.now().minusSeconds(600));
  }

  private static List<String> ended(LineageServer server) {
    return server.events().stream()
        .map(event -> event.at("/run/facets/icewake/recordId").asText())
        .filter(id -> !id.isEmpty())
        .distinct()
        .toList();
  }

  private JsonNode endOf(String id) {
    return server.events().stream()
        .filter(event -> event.at("/run/facets/icewake/recordId").asText().equals(id))
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({"0, true", "1, true", "1, false"})
  void anEventThatAlwaysFailsBlocksNoOther(int poisoned, boolean shortFormPasses) {
    server.answer(event -> event.toString().contains("POISON") ? 500 : 201);
    Delivery delivery = driver.start();
    for (int i = 0; i < 3; i++) {
      IcewakeRecord.Builder record = statement(i);
      if (i == poisoned) {
        record = shortFormPasses ? record.sql("POISON") : record.jobGroup("POISON");
      }
      delivery.publish(record.build());
    }
    delivery.close();

    assertThat(gauge(delivery, SINK + "deadLetters")).isEqualTo(1);
    assertThat(ended(server)).isEqualTo(shortFormPasses ? ids(0, 3) : List.of("s0", "s2"));
    if (shortFormPasses) {
      assertThat(endOf("s" + poisoned).toString())
          .contains("dead-letters")
          .doesNotContain("columnLineage");
    }
    assertThat(endOf("s2").toString()).contains("columnLineage");
  }

  @ParameterizedTest
  @ValueSource(strings = {"outage", "every second fails", "every third fails", "busy", "young"})
  void troubleThatIsNotTheRecordsCostsNoRecordItsDetail(String trouble) throws Exception {
    AtomicInteger requests = new AtomicInteger();
    AtomicInteger failures = new AtomicInteger();
    server.answer(
        event -> {
          int number = requests.incrementAndGet();
          boolean isSecond = event.toString().contains("SECOND");
          boolean fails =
              switch (trouble) {
                case "outage" -> number > 3;
                case "every second fails" -> number % 2 == 0;
                case "every third fails" -> number % 3 == 0;
                default -> isSecond;
              };
          int limit = trouble.equals("outage") ? 16 : 8;
          return !fails || failures.incrementAndGet() > limit
              ? 201
              : trouble.equals("busy") ? 429 : 500;
        });
    Delivery delivery = driver.start();
    delivery.publish(statement(0).build());
    IcewakeRecord.Builder second = statement(1).sql("SECOND");
    if (trouble.equals("young")) {
      second.startTime(Instant.now()).durationMillis(0L);
    }
    delivery.publish(second.build());
    delivery.publish(statement(2).build());
    delivery.close();

    assertThat(gauge(delivery, SINK + "deadLetters")).isZero();
    assertThat(ended(server)).isEqualTo(ids(0, 3));
    assertThat(endOf("s1").toString()).contains("SECOND", "columnLineage");
  }

  @Test
  void aCompositesMemberThatIsDownHoldsBackNoOtherAndLosesNothing() throws Exception {
    try (LineageServer down = new LineageServer()) {
      down.answer(event -> 503);
      driver.set(SINK + "transport.url", null).set(SINK + "transport.type", "composite");
      driver.set(SINK + "transport.transports.a.url", down.url());
      driver.set(SINK + "transport.transports.b.url", server.url());
      try (Delivery delivery = driver.start()) {
        for (int i = 0; i < 3; i++) {
          delivery.publish(statement(i).build());
          List<String> expected = ids(0, i + 1);
          await("the healthy member", () -> ended(server).equals(expected));
        }
        down.answer(event -> 201);
      }
      assertThat(down.events()).hasSize(8).isEqualTo(server.events());
    }
  }

  @Test
  void microBatchesKeepTheirLineageAfterAFailureAndInTheFormat() throws Exception {
    Path files = folder.resolve("events");
    driver.set("sinks", "openlineage,file").set("sink.file.format", "openlineage");
    MicroBatch.Builder batch = MicroBatch.builder().queryId("q");
    IcewakeRecord first = statement(0).microBatch(batch.build()).build();
    Write slim = first.writes().get(0).toBuilder().schema(List.of()).columns(List.of()).build();
    try (Delivery delivery = driver.set("sink.file.path", files).start()) {
      delivery.publish(first);
      await("the first batch", () -> gauge(delivery, SINK + "lag") == 0);
      server.answer(event -> 503);
      delivery.publish(
          statement(1)
              .microBatch(batch.lineageRecord("s0").build())
              .writes(List.of(slim))
              .influences(List.of())
              .build());
      await("a failure", () -> gauge(delivery, SINK + "failures") > 0);
      server.answer(event -> 201);
    }

    assertThat(endOf("s1").get("outputs")).isEqualTo(Samples.end(first).get("outputs"));
    List<JsonNode> written = new ArrayList<>();
    try (Stream<Path> all = Files.walk(files)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        for (String line : Files.readAllLines(file)) {
          written.add(Samples.JSON.readTree(line));
        }
      }
    }
    assertThat(written).containsExactlyInAnyOrderElementsOf(server.events());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDatabaseOutageThatFailsOnlyLineageCostsNoRecord(boolean afterAQuery) throws Exception {
    server.answer(
        event ->
            event.get("eventType").asText().equals("COMPLETE") && !event.path("outputs").isEmpty()
                ? 500
                : 201);
    Delivery delivery = driver.start();
    if (afterAQuery) {
      delivery.publish(statement(-1).writes(List.of()).build());
    }
    delivery.publish(statement(0).build());
    delivery.publish(statement(1).writes(List.of()).build());
    delivery.publish(statement(2).build());
    await("more failures than strikes", () -> gauge(delivery, SINK + "failures") > 6);
    server.answer(event -> 201);
    delivery.close();
    assertThat(gauge(delivery, SINK + "deadLetters")).isZero();
    assertThat(ended(server)).containsExactlyInAnyOrderElementsOf(ids(afterAQuery ? -1 : 0, 3));
  }

  @Test
  void aFirstRecordThatFailsInEveryFormBlocksNoOther() {
    server.answer(event -> event.toString().contains("POISON") ? 500 : 201);
    Delivery delivery = driver.start();
    delivery.publish(statement(0).jobGroup("POISON").build());
    delivery.publish(statement(1).build());
    delivery.close();
    assertThat(gauge(delivery, SINK + "deadLetters")).isEqualTo(1);
    assertThat(ended(server)).containsExactly("s1");
  }
}
