package io.icewake.endtoend.environments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.icewake.endtoend.cluster.Child;
import io.icewake.endtoend.cluster.Pipeline;
import io.icewake.endtoend.cluster.Programs;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.model.Derivation;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Omission;
import io.icewake.model.Part;
import io.icewake.model.Source;
import io.icewake.model.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** PySpark is in no Maven artifact, so this needs a Python that has it, with pandas and Arrow. */
@EnabledIfEnvironmentVariable(named = "PYSPARK_PYTHON", matches = ".+")
@Tag("all")
class PySparkTest {
  @TempDir Path folder;

  @Test
  void eachActionHasItsLineOrItsTable() throws IOException {
    Spark spark = installation();
    Submission submission = new Submission(spark, folder).jars(spark.icewake(), spark.iceberg());
    Path script = Files.write(folder.resolve("script.txt"), Pipeline.statements("lake.shop"));
    try (Child python =
        submission.submit(Programs.SOURCES.resolve("job.py").toString(), script.toString())) {
      python.awaitSuccess();
    }
    List<IcewakeRecord> records = submission.statements();
    Pipeline.check("lake.shop", records);
    assertThat(records.subList(9, records.size()))
        .allMatch(record -> record.status() == Status.SUCCEEDED)
        .extracting(record -> record.reads().get(0).name() + " " + record.callSite())
        .satisfiesExactly(
            text -> assertThat(text).matches("lake.shop.stock collect at .*job.py:\\d+"),
            text -> assertThat(text).isEqualTo("lake.shop.stock count lake.shop.stock"),
            text -> assertThat(text).isEqualTo("lake.shop.stock create lake.shop.copy"),
            text -> assertThat(text).isEqualTo("lake.shop.stock saveAsTable lake.shop.mapped"));

    IcewakeRecord mapped = records.get(records.size() - 1);
    assertThat(mapped.incomplete()).extracting(Omission::part).containsExactly(Part.COLUMNS);
    assertThat(mapped.writes().get(0).columns().get(0).sources())
        .extracting(Source::column, Source::how)
        .containsExactly(tuple("sku", Derivation.OPAQUE));
  }

  private static Spark installation() throws IOException {
    Process python =
        new ProcessBuilder(
                System.getenv("PYSPARK_PYTHON"), "-c", "import pyspark; print(pyspark.__path__[0])")
            .redirectErrorStream(true)
            .start();
    return Spark.installedIn(
        Path.of(new String(python.getInputStream().readAllBytes(), UTF_8).strip()));
  }
}
