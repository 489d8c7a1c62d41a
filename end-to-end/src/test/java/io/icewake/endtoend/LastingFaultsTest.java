package io.icewake.endtoend;

import static io.icewake.delivery.TestDriver.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.icewake.delivery.TestDriver.Contents;
import io.icewake.sink.openlineage.LineageServer;
import io.icewake.testing.SmallDisk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real drivers under faults that do not pass by themselves. */
@Tag("all")
class LastingFaultsTest {
  @TempDir Path folder;

  @Test
  void aSinkThatIsDownLeavesASmallDiskToTheJobAndLosesNothing() throws Exception {
    Optional<SmallDisk> mounted = SmallDisk.mount(folder.resolve("small"), 4);
    try (SmallDisk disk = mounted.orElseGet(() -> abort("No small disk can be mounted here"));
        LineageServer server = new LineageServer()) {
      server.answer(event -> 503);
      Driver.Builder builder =
          Driver.on(Line.SPARK_3_5, folder)
              .conf("spark.icewake.journal.dir", disk.root().resolve("journal").toString())
              .conf("spark.icewake.sinks", "file,openlineage")
              .conf("spark.icewake.flush.timeout", "3min")
              .conf("spark.openlineage.transport.url", server.url());
      try (Driver driver = builder.start()) {
        driver.sql("CREATE TABLE lake.db.t (id int) USING iceberg");
        // Half as much again as the disk holds.
        for (int i = 0; i < 150; i++) {
          driver.sql("SELECT id AS %s FROM lake.db.t".formatted("c".repeat(20_000)));
          assertThat(disk.used()).isLessThan(0.35);
        }
        Files.write(disk.root().resolve("the job's own file"), new byte[5 << 19]);
        driver.sql("INSERT INTO lake.db.t VALUES (1)");
        server.answer(event -> 201);
        assertThat(driver.stop()).isZero();
      }
      Contents files = Trail.read(folder.resolve("records"));
      assertThat(files.findings()).isEmpty();
      assertThat(server.events().stream().flatMap(e -> e.findValuesAsText("recordId").stream()))
          .hasSize(152)
          .isEqualTo(files.statementIds());
    }
  }

  @Test
  void aDeletedJournalLosesNothingInALaterKill() throws Exception {
    Path records = Files.writeString(folder.resolve("records"), "in the way");
    try (Driver driver = Driver.on(Line.SPARK_4_0, folder).start()) {
      driver.sql("SELECT 1");
      await(
          "the journal to be gone",
          () ->
              new ProcessBuilder("rm", "-r", "journal").directory(folder.toFile()).start().waitFor()
                  == 0);
      driver.sql("SELECT 2");
      driver.kill();
    }
    Files.delete(records);

    assertThat(Trail.replay(folder)).allMatch(outcome -> outcome.problems().isEmpty());
    assertThat(Trail.read(records).statementIds()).hasSize(2);
    assertThat(Trail.read(records).findings()).containsExactly("RECOVERED 3-3");
  }
}
