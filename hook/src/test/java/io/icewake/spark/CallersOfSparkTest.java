package io.icewake.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.codahale.metrics.Gauge;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Omission;
import io.icewake.model.OmissionCode;
import io.icewake.model.OutputColumn;
import io.icewake.model.Read;
import io.icewake.model.Status;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.testing.Lineage;
import io.icewake.spark.testing.TestSpark;
import io.icewake.spark.tracker.Analysis;
import io.icewake.spark.tracker.ThreadState;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.AttachDistributedSequence;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Option;

/**
 * What libraries and servers do with Spark: pandas-on-Spark, Kyuubi and the clients of object
 * stores.
 */
class CallersOfSparkTest {
  @RegisterExtension static final TestSpark SPARK = new TestSpark();

  @BeforeAll
  static void createTable() {
    SPARK.run(
        "CREATE TABLE lake.db.cases USING iceberg AS SELECT 'marten' AS diagnosis, 7 AS ward");
  }

  @Test
  void rowsThatWentThroughTheDriverHaveUnknownSources() {
    Dataset<Row> back = SPARK.session().createDataFrame(cases().collectAsList(), cases().schema());
    back.createOrReplaceTempView("back");

    assertThat(codes(SPARK.record(() -> back.writeTo("lake.db.copy").create())))
        .containsExactly(OmissionCode.ROWS_FROM_DRIVER);
    assertThat(codes(SPARK.record("INSERT INTO lake.db.copy SELECT a.* FROM back a JOIN back b")))
        .containsExactly(OmissionCode.ROWS_FROM_DRIVER);
    assertThat(codes(SPARK.record("INSERT INTO lake.db.copy VALUES ('otter', 1)"))).isEmpty();
  }

  @Test
  void pandasOnSparkShowsOnlyTheNamesOfStoredColumns() {
    Dataset<Row> dummies =
        cases()
            .withColumn("__natural_order__", lit(0))
            .select(col("ward"), col("diagnosis").equalTo("marten").as("diagnosis_marten"));

    assertThat(SPARK.record(() -> dummies.collectAsList()).resultColumns())
        .extracting(OutputColumn::name)
        .containsExactly("ward", "_c1");
  }

  @Test
  void itsDefaultIndexHasNoSource() {
    Attribute index = SPARK.session().range(1).queryExecution().analyzed().output().head();
    LogicalPlan rows = cases().queryExecution().analyzed();
    LogicalPlan picked =
        new Project(
            Scalas.immutable(List.<NamedExpression>of(index, rows.output().last())),
            new AttachDistributedSequence(index, rows));

    IcewakeRecord record =
        SPARK.record(
            () ->
                SPARK
                    .session()
                    .sessionState()
                    .executePlan(picked, CommandExecutionMode.ALL())
                    .toRdd());
    assertThat(Lineage.columns(record)).containsExactly("id <-", "ward <- cases.ward COPIED");
    assertThat(record.influences()).isEmpty();
  }

  @Test
  void transposeReadsItsTableAndSoDoesAnActionOnItsResult() {
    assumeTrue(SPARK.isAtLeast("4.0"));
    List<Dataset<?>> transposed = new ArrayList<>();
    IcewakeRecord read =
        SPARK.record(
            () ->
                transposed.add((Dataset<?>) Dataset.class.getMethod("transpose").invoke(cases())));
    IcewakeRecord action = SPARK.record(() -> transposed.get(0).collectAsList());

    assertThat(transposed.get(0).columns()).contains("marten");
    for (IcewakeRecord record : List.of(read, action)) {
      assertThat(record.reads())
          .extracting(Read::name, Read::snapshotIds)
          .containsExactly(tuple("lake.db.cases", List.of(SPARK.snapshotId("lake.db.cases"))));
      assertThat(record.reads().get(0).columns()).containsExactlyInAnyOrder("diagnosis", "ward");
      assertThat(TestSpark.json(record)).doesNotContain("marten");
    }
    assertThat(codes(action)).containsExactly(OmissionCode.OPAQUE_CODE);
  }

  @Test
  void aTransposeThatFailsHasOnlyAFailedRecord() {
    assumeTrue(SPARK.isAtLeast("4.0"));
    Dataset<Row> failing = cases().selectExpr("diagnosis", "assert_true(ward < 0) IS NULL AS no");

    List<IcewakeRecord> records =
        SPARK.records(
            () -> assertThatThrownBy(() -> Dataset.class.getMethod("transpose").invoke(failing)));

    assertThat(records).extracting(IcewakeRecord::status).containsExactly(Status.FAILED);
    assertThat(records.get(0).reads()).extracting(Read::name).containsExactly("lake.db.cases");
  }

  @Test
  void kyuubisIncrementalCollectReadsItsRowsLater() {
    IcewakeRecord record = SPARK.record(() -> toArrowBatchLocalIterator(cases().queryExecution()));

    assertThat(codes(record)).containsExactly(OmissionCode.READ_LATER);
    assertThat(record.reads().get(0).rows()).isNull();
  }

  /** Has the name and the steps of Kyuubi's method. */
  private static void toArrowBatchLocalIterator(QueryExecution query) {
    SQLExecution.withNewExecutionId(
        query,
        Option.apply("collectAsArrow"),
        () -> query.executedPlan().execute().toLocalIterator());
  }

  @ParameterizedTest
  @CsvSource({"403, DENIED", "503, FAILED"})
  void anObjectStoreRefusesByItsStatus(int status, Status expected) {
    UDF1<Integer, Integer> open =
        ward -> {
          throw new S3Exception(status);
        };
    SPARK.session().udf().register("open_file", open, DataTypes.IntegerType);

    assertThat(SPARK.failure("SELECT open_file(ward) FROM lake.db.cases").status())
        .isEqualTo(expected);
  }

  /** Has the accessor of the AWS SDK's. */
  public static final class S3Exception extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final int status;

    S3Exception(int status) {
      this.status = status;
    }

    public int statusCode() {
      return status;
    }
  }

  @Test
  void anInnerAnalysisWhoseEndIsMissedLeavesLaterQueriesTheirRecords() {
    SparkSession session = SPARK.session();
    LogicalPlan inner = cases().queryExecution().analyzed();
    session
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            "nests",
            arguments -> {
              ThreadState thread = ThreadState.current();
              thread.analysis = new Analysis(inner, null, thread.analysis);
              return arguments.head();
            },
            "built-in");

    assertThat(SPARK.record("SELECT nests(ward) FROM lake.db.cases").sql()).contains("nests");
    assertThat(SPARK.record(() -> cases().count()).reads()).hasSize(1);
  }

  @Test
  void aConditionThatSparkMakesForAScriptSaysThatItHasNoText() {
    assumeTrue(SPARK.isAtLeast("4.1"));
    List<IcewakeRecord> records =
        SPARK.records(() -> SPARK.run("BEGIN CASE 1 WHEN 1 THEN SELECT 2; END CASE; END"));

    assertThat(records)
        .filteredOn(record -> record.sql() == null)
        .isNotEmpty()
        .allSatisfy(record -> assertThat(codes(record)).containsExactly(OmissionCode.TEXT_MISSING));
  }

  @Test
  void whatIsDiscardedIsCounted() {
    Gauge<?> discarded = SPARK.metrics().getGauges().get("discarded.commandResult");
    long before = (Long) discarded.getValue();
    SPARK.record("SHOW TABLES IN lake.db");

    assertThat(discarded.getValue()).isEqualTo(before + 1);
  }

  private static Dataset<Row> cases() {
    return SPARK.session().table("lake.db.cases");
  }

  private static List<OmissionCode> codes(IcewakeRecord record) {
    return record.incomplete().stream().map(Omission::code).toList();
  }
}
