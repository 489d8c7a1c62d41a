package io.icewake.spark.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.icewake.model.Commit;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Omission;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.model.Write;
import io.icewake.spark.testing.CountingCatalog;
import io.icewake.spark.testing.CountingFileSystem;
import io.icewake.spark.testing.TestSpark;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.DynamicTest;

/** Runs the cases of a file, and compares each record with the case and with the real tables. */
final class Judge {
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\$\\{(snapshot|timestamp):([^@}]+)@([^}]+)}");
  private static final Set<String> MAY_READ_TARGET = Set.of("UPDATE", "DELETE", "MERGE", "CALL");
  private static final Set<String> READS_NO_ROWS =
      Set.of("CREATE_VIEW", "ALTER_VIEW", "EXPLAIN", "CALL");
  private static final Pattern WITHOUT_CATALOG_CALLS =
      Pattern.compile("QUERY|INSERT.*|UPDATE|DELETE|MERGE|TRUNCATE|.*_AS_SELECT");

  private final TestSpark spark;
  private final Set<Part> allowedOmissions;

  Judge(TestSpark spark, Set<Part> allowedOmissions) {
    this.spark = spark;
    this.allowedOmissions = allowedOmissions;
  }

  Stream<DynamicTest> tests(String... files) {
    List<DynamicTest> tests = new ArrayList<>();
    for (String file : files) {
      List<String> setUp = new ArrayList<>();
      for (Case each : Case.read(file, spark.path("files/" + file))) {
        if (!spark.isSpark(each.one("spark", ""))) {
          continue;
        } else if (each.name() == null) {
          setUp.add(each.sql());
          continue;
        }
        List<String> before = List.copyOf(setUp);
        setUp.clear();
        tests.add(dynamicTest(file + "/" + each.name(), () -> judge(before, each)));
      }
      if (!setUp.isEmpty()) {
        tests.add(dynamicTest(file + "/clean-up", () -> setUp.forEach(spark::record)));
      }
    }
    return tests.stream();
  }

  private void judge(List<String> setUp, Case test) {
    setUp.forEach(statement -> spark.record(expand(statement)));
    String operation = test.one("operation", null);
    String status = test.one("status", "SUCCEEDED");
    Map<String, Set<String>> snapshotsToRead = snapshotsToRead(test);
    Set<String> known = new HashSet<>();
    test.names("writes").forEach(table -> known.addAll(snapshotsOf(table)));
    CountingCatalog.LOADED_BY_HOOK.clear();
    CountingFileSystem.OPENED_BY_HOOK.clear();

    spark.session().sparkContext().setJobGroup(test.name(), "a case", false);
    IcewakeRecord record =
        status.equals("FAILED")
            ? spark.failure(expand(test.sql()))
            : spark.record(expand(test.sql()));

    String json = TestSpark.json(record);
    assertThat(record.status().name()).as(json).isEqualTo(status);
    assertThat(record.operation().name()).as(json).isEqualTo(operation);
    assertThat(record.jobGroup()).as(json).isEqualTo(test.name());
    assertThat(record.sql()).as(json).isNotBlank();
    test.all("absent").forEach(text -> assertThat(json).doesNotContain(text));
    assertThat(record.writes())
        .extracting(Write::name)
        .as(json)
        .containsExactlyInAnyOrderElementsOf(test.names("writes"));
    List<String> optional = MAY_READ_TARGET.contains(operation) ? test.names("writes") : List.of();
    assertThat(record.reads().stream().map(Read::name).filter(name -> !optional.contains(name)))
        .as(json)
        .containsExactlyInAnyOrderElementsOf(
            test.names("reads").stream().filter(name -> !optional.contains(name)).toList());
    for (Write write : record.writes()) {
      assertThat(write.commits().stream().map(Commit::snapshotId))
          .as(json)
          .containsExactlyInAnyOrderElementsOf(
              snapshotsOf(write.name()).stream().filter(id -> !known.contains(id)).toList());
    }
    test.all("column").forEach(column -> judgeColumn(column, record));
    if (WITHOUT_CATALOG_CALLS.matcher(operation).matches()) {
      assertThat(CountingCatalog.LOADED_BY_HOOK).isEmpty();
      assertThat(CountingFileSystem.OPENED_BY_HOOK).isEmpty();
    }
    assertThat(spark.metrics().getGauges().get("faults").getValue()).as(json).isEqualTo(0L);
    if (status.equals("SUCCEEDED")) {
      assertThat(record.incomplete().stream().map(Omission::part))
          .as(json)
          .isSubsetOf(allowedOmissions);
      for (Read read : READS_NO_ROWS.contains(operation) ? List.<Read>of() : record.reads()) {
        Set<String> expected =
            snapshotsToRead.getOrDefault(read.name(), Set.copyOf(read.snapshotIds()));
        assertThat(read.snapshotIds()).as(json).containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  private static void judgeColumn(String expectation, IcewakeRecord record) {
    String[] sides = fold(expectation).split("<-", -1);
    String target = sides[0].strip();
    Set<String> expected = new HashSet<>(Case.split(sides[1]));
    Set<String> found = new HashSet<>();
    for (Write write : record.writes()) {
      write.columns().stream()
          .filter(column -> fold(write.name() + "." + column.name()).equals(target))
          .forEach(
              column ->
                  column
                      .sources()
                      .forEach(
                          source -> found.add(fold(source.dataset() + "." + source.column()))));
    }
    if (MAY_READ_TARGET.contains(record.operation().name()) && !expected.contains(target)) {
      found.remove(target);
    }
    assertThat(found).as(target).isEqualTo(expected);
  }

  private Map<String, Set<String>> snapshotsToRead(Case test) {
    Map<String, Set<String>> snapshots = new HashMap<>();
    for (String line : test.all("snapshot")) {
      String[] sides = line.split(" @ ", -1);
      snapshots
          .computeIfAbsent(sides[0], key -> new HashSet<>())
          .add("" + spark.table(sides[0]).snapshot(sides[1]).snapshotId());
    }
    for (String name : test.names("reads")) {
      Table table = table(name);
      if (table != null && !snapshots.containsKey(name)) {
        snapshots.put(
            name, table.currentSnapshot() == null ? Set.of() : Set.of(spark.snapshotId(name)));
      }
    }
    return snapshots;
  }

  private Set<String> snapshotsOf(String name) {
    Set<String> ids = new HashSet<>();
    Table table = table(name);
    if (table != null) {
      table.snapshots().forEach(snapshot -> ids.add("" + snapshot.snapshotId()));
    }
    return ids;
  }

  private Table table(String name) {
    return name.startsWith("lake.") || name.startsWith("vault.") ? spark.table(name) : null;
  }

  private String expand(String sql) {
    return PLACEHOLDER
        .matcher(sql)
        .replaceAll(
            match -> {
              Snapshot snapshot = spark.table(match.group(2)).snapshot(match.group(3));
              return match.group(1).equals("snapshot")
                  ? "" + snapshot.snapshotId()
                  : Instant.ofEpochMilli(snapshot.timestampMillis()).toString();
            });
  }

  private static String fold(String name) {
    return name.replace("`", "").toLowerCase(Locale.ROOT);
  }
}
