package io.icewake.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.delivery.TestDriver.Contents;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drivers that get SIGKILL. */
class CrashTest {
  private static final String CREATE =
      "CREATE TABLE IF NOT EXISTS lake.db.t (id INT) USING iceberg";
  private static final String INSERT = "INSERT INTO lake.db.t VALUES (1)";

  @TempDir Path folder;

  @Test
  void allTwentyCommitsBeforeAKillHaveTheirRecords() throws Exception {
    // The sink waits, so that the journal alone has the records.
    Driver.Builder builder =
        Driver.on(Line.SPARK_3_5, folder).conf("spark.icewake.sink.file.interval", "1h");
    try (Driver killed = builder.start()) {
      killed.sql(CREATE);
      for (int i = 0; i < 19; i++) {
        killed.sql(INSERT);
      }
      assertThat(Trail.replay(folder)).as("a replay beside the live driver").isEmpty();
      killed.sql(INSERT);
    }
    assertThat(Trail.read(folder.resolve("records")).statementIds()).isEmpty();

    List<String> snapshots;
    try (Driver next = builder.start()) {
      snapshots =
          Trail.values(
              next.sql("SELECT snapshot_id FROM lake.db.t.snapshots ORDER BY committed_at"));
      assertThat(next.stop()).isZero();
    }
    Contents contents = Trail.read(folder.resolve("records"));
    assertThat(Trail.snapshotIds(contents)).hasSize(20).isEqualTo(snapshots);
    assertThat(contents.statementIds()).hasSize(22);
    assertThat(contents.findings()).containsExactly("RECOVERED 22-22");
    assertThat(folder.resolve("journal")).isDirectoryNotContaining("glob:**.v1");
  }

  @Tag("all")
  @Test
  void afterKillsAtRandomMomentsEverySnapshotIsAccountedFor() throws Exception {
    Random random = new Random(4);
    Driver.Builder builder =
        Driver.on(Line.SPARK_4_1, folder).conf("spark.icewake.sink.file.interval", "0s");
    for (int round = 0; round < 4; round++) {
      try (Driver killed = builder.start()) {
        killed.sql(CREATE);
        killed.sql(INSERT);
        for (int i = 0; i < 200; i++) {
          killed.send(INSERT);
        }
        Thread.sleep(random.nextInt(1500));
      }
      assertThat(Trail.read(folder.resolve("records")).damage).isEmpty();
    }
    Trail.replay(folder);

    Contents contents = Trail.read(folder.resolve("records"));
    assertThat(contents.findings()).hasSize(4).allMatch(finding -> finding.startsWith("RECOVERED"));
    List<String> applicationsInDoubt = new ArrayList<>();
    for (IcewakeRecord record : contents.records) {
      if (record.status() == Status.UNKNOWN && !record.writes().isEmpty()) {
        assertThat(record.writes().get(0).name()).isEqualTo("lake.db.t");
        applicationsInDoubt.add(record.application().id());
      }
    }
    try (Driver reader = builder.start()) {
      String query =
          "SELECT concat(snapshot_id, ' ', summary['spark.app.id']) FROM lake.db.t.snapshots";
      List<String> snapshots = Trail.values(reader.sql(query));
      assertThat(snapshots).hasSizeGreaterThanOrEqualTo(4);
      for (String snapshot : snapshots) {
        String[] idAndApplication = snapshot.split(" ", 2);
        boolean recorded = Trail.snapshotIds(contents).contains(idAndApplication[0]);
        assertThat(recorded || applicationsInDoubt.remove(idAndApplication[1]))
            .as(snapshot)
            .isTrue();
      }
    }
  }
}
