package io.icewake.endtoend.environments;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.endtoend.cluster.Child;
import io.icewake.endtoend.cluster.Pipeline;
import io.icewake.endtoend.cluster.RunningJob;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.model.Application;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.UserSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to start a driver on one machine, and to hand it the jars. */
@Tag("all")
class SubmitTest {
  @TempDir Path folder;

  @Test
  void icewakeInstalledAndIceberg161Submitted() throws IOException {
    Spark spark = Spark.fromMaven();
    runPipeline(
        new Submission(spark, folder).install(spark.icewake()).jars(spark.iceberg("1.6.1")));
  }

  @Test
  void icewakeSubmittedAndIceberg1101Installed() throws IOException {
    Spark spark = Spark.fromMaven();
    runPipeline(
        new Submission(spark, folder).jars(spark.icewake()).install(spark.iceberg("1.10.1")));
  }

  @Test
  @Tag("slow")
  void icewakeInstalledAndIcebergSubmitted() throws IOException {
    Spark spark = Spark.underTest();
    runPipeline(new Submission(spark, folder).install(spark.icewake()).jars(spark.iceberg()));
  }

  @Test
  void sparkSqlWithBothJarsSubmitted() throws IOException {
    Spark spark = Spark.underTest();
    Submission submission =
        new Submission(spark, folder)
            .jars(spark.icewake(), spark.iceberg())
            .conf("spark.hadoop.hive.exec.scratchdir", folder.resolve("hive"));
    List<String> script = Pipeline.statements("lake.shop");
    Path file =
        Files.writeString(
            folder.resolve("script.sql"), String.join(";\n", script).replace("!", ""));

    try (Child shell =
        submission.submitClass(
            "org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver",
            "--hiveconf",
            "hive.cli.errors.ignore=true",
            "-f",
            file.toString())) {
      shell.awaitExit();
    }

    Pipeline.check("lake.shop", submission.statements());
    assertThat(submission.statements()).hasSameSizeAs(script);
  }

  /** The pod's settings are those that Spark's Kubernetes client gives a driver. */
  @Test
  void aPodWithoutIcebergOrAHomeFlushesOnSigterm() throws IOException {
    Spark spark = Spark.underTest();
    // A file in its place makes the home folder unusable, for root too.
    Files.createFile(folder.resolve("home"));
    Submission submission =
        new Submission(spark, folder)
            .install(spark.icewake())
            .conf("spark.sql.extensions", Submission.ICEWAKE)
            .conf("spark.sql.catalog.lake", null)
            .conf("spark.icewake.journal.dir", null)
            .conf("spark.kubernetes.namespace", "analytics")
            .conf("spark.kubernetes.driver.pod.name", "nightly-driver")
            .environment("SPARK_LOCAL_DIRS", folder.resolve("empty-dir"));

    try (RunningJob driver = submission.driver()) {
      driver.run(
          "CREATE TABLE a USING parquet AS SELECT 1 AS n",
          "CREATE TABLE b USING parquet AS SELECT n + 1 AS m FROM a");
      driver.process().terminate();
      driver.process().awaitExit();
      assertThat(driver.process().output()).doesNotContain("ERROR io.icewake");
    }

    assertThat(submission.records())
        .extracting(IcewakeRecord::kind)
        .containsExactly(Kind.OPEN, Kind.STATEMENT, Kind.STATEMENT, Kind.CLOSE);
    IcewakeRecord last = submission.statements().get(1);
    assertThat(last.incomplete()).isEmpty();
    assertThat(last.writes().get(0).columns().get(0).sources().get(0).dataset())
        .isEqualTo("spark_catalog.default.a");
    assertThat(last.application())
        .extracting(Application::kubernetesNamespace, Application::kubernetesPod)
        .containsExactly("analytics", "nightly-driver");
  }

  static void runPipeline(Submission submission) throws IOException {
    try (RunningJob driver = submission.driver()) {
      driver.run(Pipeline.statements("lake.shop"));
      driver.stop();
    }
    assertThat(Pipeline.check("lake.shop", submission.statements()))
        .hasSameSizeAs(submission.statements())
        .allMatch(record -> record.userSource() == UserSource.APPLICATION);
  }
}
