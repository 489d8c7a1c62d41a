package io.icewake.endtoend.console;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.endtoend.Driver;
import io.icewake.endtoend.Line;
import io.icewake.endtoend.Records;
import io.icewake.endtoend.SessionShell;
import io.icewake.endtoend.SessionShell.Action;
import io.icewake.endtoend.SessionShell.Answer;
import io.icewake.endtoend.SessionShell.Request;
import io.icewake.endtoend.console.RandomJobs.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds `icewake check` against real Spark, which then makes each change and runs the jobs again.
 * `-Dseeds=N` tries more changes, from `-Dseed` on.
 */
@Tag("all")
class RandomChangesTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int FIRST_SEED = Integer.getInteger("seed", 0);
  private static final int SEEDS = Integer.getInteger("seeds", 12);

  /** A change, the tables whose jobs it harms, and those too that are downstream of them. */
  private record Truth(RandomJobs warehouse, Set<String> harmed, Set<String> downstream) {}

  @TempDir Path home;
  private final Map<String, Set<Map<String, String>>> rowsBefore = new HashMap<>();

  @Test
  void noBreakIsMissedAndNoCertainOneIsFalse() throws Exception {
    List<RandomJobs> warehouses =
        IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS).mapToObj(RandomJobs::new).toList();
    List<Truth> truths = new ArrayList<>();
    Path before = home.resolve("before.jsonl");
    try (Driver driver =
        Driver.on(Line.SPARK_3_5, home)
            .program(SessionShell.class)
            .conf("spark.sql.catalog.mem", "org.apache.iceberg.spark.SparkCatalog")
            .conf(
                "spark.sql.catalog.mem.catalog-impl", "org.apache.iceberg.inmemory.InMemoryCatalog")
            .conf("spark.sql.catalog.mem.cache-enabled", "false")
            .conf("spark.sql.codegen.wholeStage", "false")
            .conf("spark.sql.codegen.factoryMode", "NO_CODEGEN")
            .conf("spark.sql.adaptive.enabled", "false")
            .start()) {
      for (RandomJobs warehouse : warehouses) {
        build(driver, warehouse);
      }
      run(driver, "SELECT 1 AS the_end");
      while (Records.lines(home.resolve("records")).stream()
          .noneMatch(line -> line.contains("the_end"))) {
        Thread.sleep(100);
      }
      Files.write(before, Records.lines(home.resolve("records")));
      for (RandomJobs warehouse : warehouses) {
        truths.add(change(driver, warehouse));
      }
    }
    Launcher icewake = new Launcher(home, System.getProperty("line", "3.5"));
    String script = warehouses.stream().flatMap(one -> one.change.stream()).collect(joining(";\n"));
    Launcher.Outcome outcome =
        icewake.run(
            "check", icewake.file("change.sql", script), "--from=" + before, "--format=json");
    assertThat(outcome.code()).as(outcome.err()).isEqualTo(3);
    keep(before, script, truths);
    judge(truths, JSON.readTree(outcome.out()).get("breaks"));
  }

  /** For a look at a failure without another run of Spark. */
  private static void keep(Path records, String script, List<Truth> truths) throws IOException {
    Path folder = Files.createDirectories(Path.of("target/random-changes"));
    Files.copy(records, folder.resolve("before.jsonl"), StandardCopyOption.REPLACE_EXISTING);
    Files.writeString(folder.resolve("change.sql"), script);
    Files.write(
        folder.resolve("harmed.txt"),
        truths.stream().flatMap(truth -> truth.harmed.stream()).toList());
  }

  private static void judge(List<Truth> truths, JsonNode breaks) {
    Map<String, Boolean> listed = new HashMap<>();
    breaks.forEach(
        one ->
            listed.merge(
                one.get("table").asText(), one.get("certain").asBoolean(), Boolean::logicalOr));
    List<String> faults = new ArrayList<>();
    int harmless = 0;
    int doubted = 0;
    for (Truth truth : truths) {
      for (Job job : truth.warehouse.jobs) {
        Boolean certain = listed.get(job.table());
        if (certain == null
            ? truth.downstream.contains(job.table())
            : certain && !truth.harmed.contains(job.table())) {
          faults.add(
              (certain == null ? "missed " : "false ") + job + " after " + truth.warehouse.change);
        }
      }
      harmless += truth.harmed.isEmpty() ? 1 : 0;
      doubted +=
          truth.harmed.isEmpty()
                  && truth.warehouse.jobs.stream().anyMatch(job -> listed.containsKey(job.table()))
              ? 1
              : 0;
    }
    System.out.printf(
        "%d changes, of which %d are harmless and %d of those doubted%n",
        truths.size(), harmless, doubted);
    assertThat(faults).isEmpty();
    assertThat(harmless).isBetween(1, truths.size() - 1);
    assertThat(doubted).isLessThanOrEqualTo(Math.max(1, harmless / 20));
  }

  private void build(Driver driver, RandomJobs warehouse) throws IOException {
    for (String statement : warehouse.setUp) {
      assertThat(run(driver, statement).failure()).as(statement).isNull();
    }
    for (Job job : warehouse.jobs) {
      if (job.view() != null) {
        assertThat(run(driver, job.view()).failure()).as(job.view()).isNull();
      }
      rowsBefore.put(job.table(), rowsAfter(driver, job));
      assertThat(rowsBefore.get(job.table())).as(job.toString()).isNotEmpty();
    }
  }

  private Truth change(Driver driver, RandomJobs warehouse) throws IOException {
    for (String statement : warehouse.change) {
      assertThat(run(driver, statement).failure()).as(statement).isNull();
    }
    Truth truth = new Truth(warehouse, new HashSet<>(), new HashSet<>());
    for (Job job : warehouse.jobs) {
      Set<Map<String, String>> rows = rowsAfter(driver, job);
      if (rows == null || !areSame(rowsBefore.get(job.table()), rows, job.rebuilds())) {
        truth.harmed.add(job.table());
      }
      if (truth.harmed.contains(job.table())
          || !Collections.disjoint(job.sources(), truth.downstream)) {
        truth.downstream.add(job.table());
      }
    }
    return truth;
  }

  /**
   * The columns that both have must agree. One that a table gains has no values, unless it was
   * renamed.
   */
  private static boolean areSame(
      Set<Map<String, String>> before, Set<Map<String, String>> after, boolean rebuilds) {
    Set<String> common = new HashSet<>(before.iterator().next().keySet());
    after.forEach(row -> common.retainAll(row.keySet()));
    boolean fillsNewColumn =
        !rebuilds
            && after.stream()
                .anyMatch(
                    row ->
                        !row.getOrDefault("n", "null").equals("null")
                            || (!common.contains("e")
                                && !row.getOrDefault("e", "null").equals("null")));
    return !fillsNewColumn && projected(before, common).equals(projected(after, common));
  }

  private static Set<List<String>> projected(Set<Map<String, String>> rows, Set<String> columns) {
    return rows.stream().map(row -> columns.stream().map(row::get).toList()).collect(toSet());
  }

  /** Runs the job, and gives its table's rows with each field apart; null if it fails. */
  private static @Nullable Set<Map<String, String>> rowsAfter(Driver driver, Job job)
      throws IOException {
    for (Request request : job.requests()) {
      if (send(driver, request).failure() != null) {
        return null;
      }
    }
    Answer answer =
        run(
            driver,
            "SELECT to_json(struct(*), map('ignoreNullFields', 'false')) FROM " + job.table());
    Set<Map<String, String>> rows = new HashSet<>();
    for (List<String> row : answer.rows()) {
      Map<String, String> cells = new HashMap<>();
      for (Map.Entry<String, JsonNode> cell : JSON.readTree(row.get(0)).properties()) {
        cell.getValue()
            .properties()
            .forEach(
                field ->
                    cells.put(cell.getKey() + "." + field.getKey(), field.getValue().toString()));
        if (!cell.getValue().isObject()) {
          cells.put(cell.getKey(), cell.getValue().toString().replaceAll("[\\[\\]]", ""));
        }
      }
      rows.add(cells);
    }
    return answer.failure() == null ? rows : null;
  }

  private static Answer run(Driver driver, String sql) throws IOException {
    return send(driver, new Request(Action.RUN, List.of(sql), Map.of()));
  }

  private static Answer send(Driver driver, Request request) throws IOException {
    driver.send(JSON.writeValueAsString(request));
    return JSON.readValue(driver.nextAnswer(), Answer.class);
  }
}
