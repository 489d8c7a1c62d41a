package io.icewake.spark.internals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.icewake.model.IcewakeRecord;
import io.icewake.spark.testing.TestSpark;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * Takes away each name that the hook looks up, as another build of Spark or Iceberg might. Every
 * record must then be what it was, or say that it lacks something, and no result may change.
 */
@Tag("all")
class MissingInternalsTest {
  private static final String TABLE = "lake.db.t";

  /** Each leaves the tables with the rows that they had, so that it can be run again. */
  private static final List<String> STATEMENTS =
      List.of(
          "SELECT id FROM lake.db.t WHERE k = 1",
          "SELECT id FROM lake.db.t VERSION AS OF 'first'",
          "SELECT sum(id) FROM lake.db.t.branch_side",
          "SELECT count(*) FROM lake.db.t.refs",
          "SELECT count(*) > 0 FROM lake.db.fixed.changes",
          "SELECT id FROM changed",
          "INSERT OVERWRITE lake.db.t.branch_side SELECT 7, 1",
          "UPDATE lake.db.t SET id = id WHERE id % 2 = 0",
          "MERGE INTO lake.db.t t USING lake.db.fixed s ON t.id = s.id WHEN MATCHED THEN UPDATE SET k = t.k",
          "UPDATE lake.db.deltas SET id = id WHERE id % 2 = 0",
          "DELETE FROM lake.db.t WHERE id % 2 = 5",
          "REPLACE TABLE lake.db.again USING iceberg AS SELECT id FROM lake.db.fixed",
          "ALTER TABLE lake.db.t WRITE UNORDERED",
          "ALTER TABLE lake.db.t DROP TAG IF EXISTS absent",
          "CALL lake.system.ancestors_of('db.fixed')",
          "CALL lake.system.ancestors_of('db.absent', 'no id')",
          "CREATE OR REPLACE VIEW depot.db.v (n) AS SELECT id FROM lake.db.fixed",
          "DESCRIBE depot.db.v",
          "SHOW VIEWS IN depot.db",
          "DROP VIEW IF EXISTS depot.db.absent",
          "INSERT INTO IDENTIFIER('lake.db.t') SELECT nothing",
          "SELECT * FROM VALUES (current_date() > DATE '2000-01-01')",
          "INSERT OVERWRITE TABLE hive_table SELECT id FROM lake.db.fixed",
          "SELECT id FROM hive_table",
          "CREATE TABLE IF NOT EXISTS hive_table STORED AS TEXTFILE AS SELECT 1L AS id",
          "INSERT OVERWRITE DIRECTORY '${dir}' STORED AS TEXTFILE SELECT id FROM hive_table",
          "SELECT * FROM json_v2");

  @BeforeAll
  static void loadEveryLookup() throws ClassNotFoundException {
    for (JavaClass type : new ClassFileImporter().importPackages("io.icewake.spark.internals")) {
      Class.forName(type.getName());
    }
  }

  @Test
  void whatAStatementLooksUp() throws Exception {
    Set<Lookup> hidden = new HashSet<>();
    List<Executable> checks = new ArrayList<>();
    try (TestSpark spark = withHive().start()) {
      createTables(spark);
      List<Supplier<Object>> actions = new ArrayList<>();
      for (String sql : STATEMENTS) {
        actions.add(
            () -> spark.session().sql(sql.replace("${dir}", spark.path("out"))).collectAsList());
      }
      actions.add(() -> stream(spark));
      for (Supplier<Object> action : actions) {
        hidden.addAll(hideEach(spark, action, checks));
      }
    }
    assertAll(checks);
    assertThat(hidden).hasSizeGreaterThan(35);
  }

  /** Runs the action without each name that it uses, and returns those. */
  static Set<Lookup> hideEach(TestSpark spark, Supplier<Object> action, List<Executable> checks) {
    observe(spark, action);
    Set<Lookup> used = new HashSet<>();
    Observed usual = watching(used, () -> observe(spark, action));
    used.removeAll(startUpLookups());
    for (Lookup lookup : used) {
      Observed now = without(lookup, () -> observe(spark, action));
      checks.add(() -> assertRightOrNoted(now, usual, lookup));
    }
    return used;
  }

  @Test
  void thisBuildHasAllThatTheStartLooksUp() {
    assertThat(SparkInternals.missingForCapture()).isEmpty();
    assertThat(SparkInternals.missingMethods()).isEmpty();
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.MethodSource("startUpLookups")
  void whatTheStartLooksUp(Lookup lookup) {
    List<IcewakeRecord> records =
        without(
            lookup,
            () -> {
              try (TestSpark spark = new TestSpark().queued().start()) {
                return spark.records(
                    () -> assertThat(spark.session().range(3).count()).isEqualTo(3));
              } catch (Exception e) {
                throw new AssertionError(e);
              }
            });
    assertThat(records).hasSize(1);
    assertThat(records.get(0).incomplete()).singleElement().asString().contains("CAPTURE", "gone");
  }

  static List<Lookup> startUpLookups() {
    return List.of(
        SparkInternals.BUS_QUEUES,
        SparkInternals.STATE,
        SparkInternals.PARSER,
        SparkInternals.ANALYZER,
        SparkInternals.ANALYZER_BUILDER,
        SparkInternals.OPTIMIZER,
        SparkInternals.OPTIMIZER_BUILDER,
        SparkInternals.TO_RDD,
        SparkInternals.COPY_COMMAND_ROWS,
        SparkInternals.PYTHON_ITERATOR,
        SparkInternals.INSERT_INTO);
  }

  /** What the user got, and the records in a form that is the same for each run. */
  private record Observed(
      String result, List<String> records, List<String> texts, boolean allNoted) {}

  private static void assertRightOrNoted(Observed now, Observed usual, Lookup lookup) {
    assertThat(now.result()).as("without " + lookup).isEqualTo(usual.result());
    assertThat(now.records()).as("without " + lookup).hasSameSizeAs(usual.records());
    assertThat(now.texts()).as("without " + lookup).isEqualTo(usual.texts());
    if (!now.allNoted()) {
      assertThat(now.records()).as("without " + lookup).isEqualTo(usual.records());
    }
  }

  private static Observed observe(TestSpark spark, Supplier<Object> action) {
    Map<String, String> refs = new HashMap<>();
    spark
        .table(TABLE)
        .refs()
        .forEach((name, ref) -> refs.merge("" + ref.snapshotId(), name, (a, b) -> "several"));
    String[] result = new String[1];
    List<IcewakeRecord> records =
        spark.records(
            () -> {
              Throwable thrown = catchThrowable(() -> result[0] = String.valueOf(action.get()));
              result[0] = thrown == null ? result[0] : thrown.getClass().getName();
            });
    List<String> texts = new ArrayList<>();
    for (IcewakeRecord record : records) {
      String json =
          TestSpark.json(record)
              .replaceAll(
                  ",?\"(startTime|\\w+Millis|\\w*[bB]ytes|total\\w+|files|rows)\":[^,}]*", "")
              .replaceAll("[0-9a-f]{8}-[0-9a-f-]{27}", "uuid");
      texts.add(
          Pattern.compile("\\d{12,}")
              .matcher(json)
              .replaceAll(id -> refs.getOrDefault(id.group(), "id")));
    }
    return new Observed(
        result[0],
        texts,
        records.stream().map(IcewakeRecord::sql).toList(),
        records.stream().noneMatch(each -> each.incomplete().isEmpty()));
  }

  static <T> T without(Lookup lookup, Supplier<T> action) {
    List<String> names = lookup.names;
    lookup.names = List.of("gone");
    try {
      return action.get();
    } finally {
      lookup.names = names;
    }
  }

  /** Notes the fields that the action reads, and the classes that it recognizes. */
  private static <T> T watching(Set<Lookup> used, Supplier<T> action) {
    Map<Lookup, List<String>> real = new HashMap<>();
    for (Lookup lookup : Lookup.ALL) {
      List<String> names = lookup.names;
      real.put(lookup, names);
      lookup.names =
          new AbstractList<>() {
            @Override
            public String get(int index) {
              used.add(lookup);
              return names.get(index);
            }

            @Override
            public boolean contains(Object name) {
              return names.contains(name) && (used.add(lookup) || used.contains(lookup));
            }

            @Override
            public int size() {
              return names.size();
            }
          };
    }
    try {
      return action.get();
    } finally {
      real.forEach((lookup, names) -> lookup.names = names);
    }
  }

  private static TestSpark withHive() {
    System.setProperty("derby.stream.error.file", "target/derby.log");
    return new TestSpark()
        .with("spark.sql.catalogImplementation", "hive")
        .with(
            "spark.hadoop.javax.jdo.option.ConnectionURL",
            "jdbc:derby:memory:metastore;create=true")
        .with("spark.hadoop.hive.exec.scratchdir", "${dir}/hive")
        .with("spark.sql.sources.useV1SourceList", "parquet");
  }

  private static void createTables(TestSpark spark) {
    spark.run(
        "CREATE TABLE lake.db.t USING iceberg PARTITIONED BY (k) AS SELECT 0L AS id, 1 AS k",
        "ALTER TABLE lake.db.t CREATE TAG first",
        "ALTER TABLE lake.db.t CREATE BRANCH side",
        "INSERT INTO lake.db.t.branch_side VALUES (7, 1)",
        "INSERT INTO lake.db.t VALUES (2, 2)",
        "CREATE TABLE lake.db.fixed USING iceberg AS SELECT 2L AS id",
        "CREATE TABLE lake.db.again USING iceberg AS SELECT 2L AS id",
        "CREATE TABLE lake.db.streamed (id BIGINT) USING iceberg PARTITIONED BY (id)",
        "CREATE TABLE lake.db.deltas USING iceberg PARTITIONED BY (id) TBLPROPERTIES"
            + " ('format-version'='2', 'write.update.mode'='merge-on-read') AS SELECT 2L AS id",
        "CALL lake.system.create_changelog_view('db.fixed', 'changed')",
        "CREATE NAMESPACE depot.db",
        "CREATE TABLE hive_table (id BIGINT) STORED AS TEXTFILE");
    spark.session().range(1).write().json(spark.path("json"));
    spark.session().read().json(spark.path("json")).createOrReplaceTempView("json_v2");
  }

  private static Object stream(TestSpark spark) {
    return assertDoesNotThrow(
        () -> {
          StreamingQuery query =
              spark
                  .session()
                  .readStream()
                  .table("lake.db.fixed")
                  .writeStream()
                  .option("checkpointLocation", spark.path("checkpoint-" + UUID.randomUUID()))
                  .option("fanout-enabled", true)
                  .toTable("lake.db.streamed");
          query.processAllAvailable();
          query.stop();
          return query.lastProgress().batchId() >= 0;
        });
  }
}
