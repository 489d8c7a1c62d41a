package io.icewake.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartAndStopTest {
  @TempDir Path folder;

  @Test
  void oneJarAndOneSettingAreTheWholeSetUp() throws Exception {
    try (Driver driver =
        Driver.on(Line.SPARK_4_0, folder)
            .withoutConf("spark.icewake.journal.dir")
            .withoutConf("spark.icewake.sink.file.path")
            .conf("spark.icewake.sql.keepLiteral", "true")
            .start()) {
      driver.sql("CREATE TABLE lake.db.t USING iceberg AS SELECT 1 AS id");
      assertThat(driver.exit()).isZero();
      assertThat(driver.log()).contains("spark.icewake.sql.keepLiterals");
    }
    List<IcewakeRecord> records = Records.all(folder.resolve("home/.icewake/records"));
    assertThat(records)
        .extracting(IcewakeRecord::kind)
        .containsExactly(Kind.OPEN, Kind.STATEMENT, Kind.CLOSE);
    assertThat(records.get(1).sequence()).isEqualTo(1);
    assertThat(records.get(1).writes().get(0).commits()).hasSize(1);
  }

  @Test
  void withTheListenerEntryAFirstStatementThatIsACallIsWhole() throws Exception {
    try (Driver setUp =
        Driver.on(Line.SPARK_4_1, folder)
            .conf("spark.sql.extensions", Driver.ICEBERG_EXTENSION)
            .start()) {
      setUp.sql("CREATE TABLE lake.db.t USING iceberg AS SELECT 1 AS id");
      setUp.sql("INSERT INTO lake.db.t VALUES (2)");
    }
    try (Driver driver =
        Driver.on(Line.SPARK_4_1, folder)
            .conf("spark.sql.extensions", Driver.ICEBERG_EXTENSION)
            .conf("spark.sql.queryExecutionListeners", "io.icewake.spark.IcewakeListener")
            .start()) {
      driver.sql(
          "CALL lake.system.rewrite_data_files(table => 'db.t', options => map('rewrite-all', 'true'))");
      assertThat(driver.stop()).isZero();
    }
    assertThat(Records.statements(folder.resolve("records")))
        .singleElement()
        .satisfies(
            record -> {
              assertThat(record.operation()).isEqualTo(Operation.CALL);
              assertThat(record.sql()).startsWith("CALL lake.system.rewrite_data_files(table => ?");
              assertThat(record.writes().get(0).commits()).hasSize(1);
              assertThat(record.incomplete()).isEmpty();
            });
  }

  @Test
  void anInvalidSettingStopsStartUp() throws Exception {
    try (Driver driver =
        Driver.on(Line.SPARK_3_5, folder).conf("spark.icewake.partitions.limit", "many").start()) {
      assertThat(driver.stop()).isNotZero();
      assertThat(driver.log()).contains("spark.icewake.partitions.limit", "many", "whole number");
    }
  }

  @Test
  void theJarOfAnotherLineStopsStartUp() throws Exception {
    try (Driver driver =
        Driver.on(Line.SPARK_4_1, folder)
            .withoutJars(name -> name.startsWith("icewake-spark"))
            .withJars(List.of(Line.SPARK_3_5.hookJar()))
            .start()) {
      assertThat(driver.stop()).isNotZero();
      assertThat(driver.log())
          .contains("This is icewake-spark-3.5_2.12", "Use icewake-spark-4.1_2.13");
    }
  }
}
