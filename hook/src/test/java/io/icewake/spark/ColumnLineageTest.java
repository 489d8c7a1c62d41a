package io.icewake.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Omission;
import io.icewake.model.OmissionCode;
import io.icewake.model.OutputColumn;
import io.icewake.model.Part;
import io.icewake.model.Source;
import io.icewake.spark.testing.Lineage;
import io.icewake.spark.testing.TestSpark;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the conformance cases do not say: derivations, paths, field ids, influences and limits. */
class ColumnLineageTest {
  @RegisterExtension static final TestSpark SPARK = new TestSpark();

  @BeforeAll
  static void createTables() {
    SPARK.run(
        "CREATE TABLE lake.db.o (id INT, cust INT, net DOUBLE, note STRING, ship STRUCT<city: STRING, zip: STRING>,"
            + " items ARRAY<STRUCT<sku: INT, qty: INT>>) USING iceberg",
        "CREATE TABLE lake.db.c (cust INT, name STRING, tier INT) USING iceberg");
  }

  @Test
  void keepsSourcesAndInfluencesApart() {
    IcewakeRecord record =
        SPARK.record(
            "SELECT name, sum(net) AS total, upper(ship.city) AS city, rank() OVER (PARTITION BY max(tier) ORDER BY name) AS place"
                + " FROM lake.db.o JOIN lake.db.c USING (cust) WHERE id > 0 GROUP BY name, ship.city ORDER BY total");

    assertThat(Lineage.columns(record))
        .containsExactly(
            "name <- c.name COPIED",
            "total <- o.net AGGREGATED",
            "city <- o.ship.city TRANSFORMED",
            "place <-");
    assertThat(Lineage.influences(record))
        .containsExactlyInAnyOrder(
            "o.cust [JOIN]",
            "c.cust [JOIN]",
            "o.id [FILTER]",
            "c.name [GROUP, WINDOW]",
            "o.ship.city [GROUP]",
            "c.tier [WINDOW]",
            "o.net [SORT]");
    assertThat(record.reads().get(0).columns())
        .containsExactlyInAnyOrder("net", "ship.city", "cust", "id");
  }

  @Test
  void aConditionInAnExpressionIsASource() {
    assertThat(
            Lineage.columns(
                SPARK.record("SELECT CASE WHEN tier > 1 THEN name END AS n FROM lake.db.c")))
        .containsExactly("n <- c.name TRANSFORMED, c.tier TRANSFORMED");
  }

  @Test
  void fieldIdsFollowPathsAndSurviveARename() {
    SPARK.run("CREATE TABLE lake.db.lines (n INT, qty INT) USING iceberg");
    String insert =
        "INSERT INTO lake.db.lines SELECT id, item.%s FROM lake.db.o LATERAL VIEW explode(items) AS item";
    OutputColumn before = SPARK.record(insert.formatted("qty")).writes().get(0).columns().get(1);
    SPARK.run("ALTER TABLE lake.db.o RENAME COLUMN items.element.qty TO units");
    OutputColumn after = SPARK.record(insert.formatted("units")).writes().get(0).columns().get(1);

    int id = SPARK.table("lake.db.o").schema().findField("items.element.units").fieldId();
    assertThat(before.fieldId()).isEqualTo(2);
    assertThat(List.of(before.sources().get(0), after.sources().get(0)))
        .extracting(source -> source.column() + "." + source.path() + "#" + source.fieldId())
        .containsExactly("items.qty#" + id, "items.units#" + id);
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void bothWriteModesGiveTheSameLineage(String mode) {
    SPARK.run(
        ("CREATE OR REPLACE TABLE lake.db.m (cust INT, n INT) USING iceberg TBLPROPERTIES ('write.update.mode'='%s',"
                + " 'write.merge.mode'='%<s', 'write.delete.mode'='%<s')")
            .formatted(mode));

    IcewakeRecord update = SPARK.record("UPDATE lake.db.m SET n = 5 WHERE cust > 1");
    assertThat(Lineage.columns(update)).containsExactly("cust <- m.cust COPIED", "n <-");
    assertThat(Lineage.influences(update)).containsExactly("m.cust [FILTER]");

    IcewakeRecord guided =
        SPARK.record(
            "UPDATE lake.db.m SET n = cust + 1 WHERE cust IN (SELECT tier FROM lake.db.c)");
    assertThat(Lineage.columns(guided))
        .containsExactly("cust <- m.cust COPIED", "n <- m.cust TRANSFORMED");
    assertThat(Lineage.influences(guided)).containsExactly("m.cust [FILTER]", "c.tier [FILTER]");

    IcewakeRecord merge =
        SPARK.record(
            "MERGE INTO lake.db.m USING lake.db.c ON m.cust = c.cust WHEN MATCHED AND name > 'a' THEN UPDATE SET n = tier");
    assertThat(Lineage.columns(merge))
        .containsExactly("cust <- m.cust COPIED", "n <- c.tier COPIED");
    assertThat(Lineage.influences(merge))
        .containsExactlyInAnyOrder("m.cust [JOIN]", "c.cust [JOIN]", "c.name [FILTER]");

    IcewakeRecord delete = SPARK.record("DELETE FROM lake.db.m WHERE n > 1");
    assertThat(Lineage.columns(delete)).isEmpty();
    assertThat(Lineage.influences(delete)).containsExactly("m.n [FILTER]");
  }

  // These use views, so that Spark analyzes the plans but does not spend minutes optimizing them.

  @Test
  void isWholeAtTenThousandColumns() {
    SPARK.run(
        "CREATE TABLE lake.db.wide ("
            + join(10_000, ", ", i -> "c" + i + " INT")
            + ") USING iceberg");
    IcewakeRecord record =
        define(SPARK.session().table("lake.db.wide").selectExpr("*", "c0 + c9999 AS total"));

    assertThat(record.resultColumns()).hasSize(10_001);
    assertThat(record.resultColumns().get(10_000).sources())
        .extracting(Source::column)
        .containsExactly("c0", "c9999");
    assertThat(record.incomplete()).isEmpty();
  }

  @Tag("all")
  @Test
  void isWholeAtAThousandUnionBranches() throws InterruptedException {
    String union =
        join(
            1000,
            " UNION ALL ",
            i -> i == 500 ? "SELECT id AS v FROM lake.db.o" : "SELECT tier AS v FROM lake.db.c");
    IcewakeRecord[] record = new IcewakeRecord[1];
    // Spark's own analyzer needs more stack for this than a thread has by default.
    Thread deep =
        new Thread(null, () -> record[0] = define(SPARK.session().sql(union)), "deep", 64 << 20);
    deep.start();
    deep.join();

    assertThat(Lineage.columns(record[0])).containsExactly("v <- c.tier COPIED, o.id COPIED");
    assertThat(record[0].incomplete()).isEmpty();
  }

  @Test
  void isWholeAtFiveHundredDiamondSteps() {
    Dataset<Row> frame =
        SPARK.session().table("lake.db.c").select(col("cust").as("a"), col("tier").as("b"));
    for (int step = 0; step < 500; step++) {
      frame = frame.select(col("a").plus(col("b")).as("a"), col("a").minus(col("b")).as("b"));
    }
    IcewakeRecord record = define(frame);

    assertThat(Lineage.columns(record)).contains("a <- c.cust TRANSFORMED, c.tier TRANSFORMED");
    assertThat(record.incomplete()).isEmpty();
  }

  @Test
  void pastTheLimitTheRecordKeepsItsTables() {
    SPARK.run(
        "CREATE TABLE lake.db.square ("
            + join(501, ", ", i -> "c" + i + " INT")
            + ") USING iceberg");
    Dataset<Row> table = SPARK.session().table("lake.db.square");
    IcewakeRecord record = define(table.map((MapFunction<Row, Row>) row -> row, table.encoder()));

    assertThat(record.reads().get(0).name()).isEqualTo("lake.db.square");
    assertThat(record.resultColumns()).isEmpty();
    assertThat(record.incomplete())
        .contains(
            new Omission(
                Part.COLUMNS,
                "column lineage needs more than 250000 sources",
                OmissionCode.TOO_LARGE));
  }

  private static IcewakeRecord define(Dataset<Row> frame) {
    return SPARK.record(() -> frame.createOrReplaceTempView("defined"));
  }

  private static String join(int count, String glue, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(glue));
  }
}
