package io.icewake.spark.internals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Omission;
import io.icewake.model.OmissionCode;
import io.icewake.model.Operation;
import io.icewake.spark.conformance.LoadedNeighbour;
import io.icewake.spark.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;

/** Takes away each name by which the hook reads another table format's command. */
@EnabledIfSystemProperty(named = "neighbour", matches = "delta|hudi|paimon")
class MissingInternalsNeighbourTest {
  @RegisterExtension static final TestSpark SPARK = LoadedNeighbour.spark(TestSpark.ICEWAKE);

  private static final String TABLE =
      LoadedNeighbour.NAME.equals("paimon") ? "pm.default.t" : "spark_catalog.default.t";
  private static final String DELETE = "DELETE FROM " + TABLE + " WHERE n % 2 = 5";

  @BeforeAll
  static void createTables() throws ClassNotFoundException {
    MissingInternalsTest.loadEveryLookup();
    SPARK.run(
        "CREATE TABLE lake.db.t (id INT) USING iceberg",
        "CREATE TABLE " + TABLE + " (id INT, n INT) USING " + LoadedNeighbour.NAME);
  }

  @Test
  void aRecordKeepsItsTextAndItsOperation() {
    List<Executable> checks = new ArrayList<>();
    Set<Lookup> hidden =
        MissingInternalsTest.hideEach(
            SPARK, () -> SPARK.session().sql(DELETE).collectAsList(), checks);
    assertAll(checks);

    assertThat(hidden).anyMatch(lookup -> lookup.toString().contains(" command."));
    for (Lookup field : hidden) {
      if (field.toString().contains(" command.")) {
        IcewakeRecord record = MissingInternalsTest.without(field, () -> SPARK.record(DELETE));
        assertThat(record.operation()).as("without " + field).isEqualTo(Operation.DELETE);
        IcewakeRecord failed =
            MissingInternalsTest.without(field, () -> SPARK.failure(DELETE + " AND nope = 1"));
        assertThat(failed.operation()).as("without " + field).isEqualTo(Operation.DELETE);
      }
    }
  }

  @Test
  void aDeltaCommandOutsideAnyExecutionSaysThatItsTargetIsNotKnown() {
    assumeTrue(LoadedNeighbour.NAME.equals("delta"));
    SPARK.run("CREATE TABLE old USING delta AS SELECT 1 AS id");
    List<IcewakeRecord> records =
        SPARK.records(
            () -> {
              Class<?> api = Class.forName("io.delta.tables.DeltaTable");
              Object table =
                  api.getMethod("forName", SparkSession.class, String.class)
                      .invoke(null, SPARK.session(), "old");
              api.getMethod("vacuum").invoke(table);
            });

    assertThat(records)
        .isNotEmpty()
        .allSatisfy(
            record ->
                assertThat(record.incomplete())
                    .extracting(Omission::code)
                    .contains(OmissionCode.UNKNOWN_TARGET));
  }
}
