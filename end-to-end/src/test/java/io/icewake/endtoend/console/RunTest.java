package io.icewake.endtoend.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.endtoend.Records;
import io.icewake.endtoend.console.Launcher.Outcome;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Status;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunTest {
  @TempDir Path home;

  private Launcher icewake() {
    return new Launcher(home, "3.5");
  }

  @Test
  void theExampleRunsTwiceAndReconcileFindsTheRunThatWasNotRecordedHere() throws Exception {
    String out = icewake().output("run", Launcher.EXAMPLE);
    assertThat(out)
        .containsPattern("Old Town +2 +14.40")
        .contains(
            "wrote lake.bikes.station_days (snapshot ", "17 records went to " + icewake().records())
        .endsWith("icewake ui\n");
    assertThat(icewake().output("lineage"))
        .startsWith(
            "lake.bikes.rides\n└─ lake.bikes.station_days  [create table as select]\n   └─ lake.bikes.district_totals  [merge]\n");

    assertThat(
            icewake()
                .on("4.1")
                .output(
                    "run", Launcher.EXAMPLE, "--conf", "spark.icewake.sink.file.path=elsewhere"))
        .containsPattern("Old Town +2 +14.40")
        .endsWith("ui --from " + home.resolve("elsewhere") + "\n");
    List<IcewakeRecord> unseen = Records.statements(home.resolve("elsewhere"));
    String merged = unseen.get(unseen.size() - 2).writes().get(0).commits().get(0).snapshotId();
    Outcome reconciled = icewake().run("reconcile", "district_totals");
    assertThat(reconciled.code()).isEqualTo(3);
    assertThat(reconciled.out()).contains("has 2 snapshots. No record accounts for 1:", merged);
  }

  @Test
  void runsAsASchedulersNodeDoes() throws Exception {
    String script =
        """
        \uFEFFCREATE TABLE db.visits_${day} (who STRING, n INT) USING iceberg; -- it's; a note
        BEGIN
          INSERT INTO db.visits_${day} VALUES ('${who}', -1);
          INSERT INTO db.visits_${day} VALUES ('a;b', NULL);
        END;
        SELECT 'not this one';
        SELECT *, '${yyyy-mm-dd}' AS day, named_struct('tags', array(map(1, X'FF'))) AS s
        FROM db.visits_${day} ORDER BY who;
        SET a=b""";
    icewake().file("job.sql", script.replace("\n", "\r\n"));
    icewake().file("job.conf", "\uFEFFspark.sql.scripting.enabled  true \r\n");

    icewake()
        .on("4.0")
        .output(
            "run",
            "job.sql",
            "--param",
            "day=${yyyymmdd}",
            "--param",
            "who==O'Neil",
            "--business-date",
            "2027-01-31",
            "--properties-file",
            "job.conf",
            "--tag",
            "task=visits",
            "--outputs",
            "out/rows.csv",
            "--rows",
            "1");

    assertThat(home.resolve("out/rows.csv"))
        .hasContent(
            """
            who,n,day,s
            '=O'Neil,-1,2027-01-31,"{""tags"":[{""1"":""ff""}]}"
            "a;b",,2027-01-31,"{""tags"":[{""1"":""ff""}]}"
            """);
    List<IcewakeRecord> records = Records.statements(icewake().records());
    assertThat(records).allMatch(record -> "visits".equals(record.tags().get("task")));
    assertThat(records.get(0).writes().get(0).name()).isEqualTo("lake.db.visits_20270131");
  }

  @Test
  void aFailingStatementStopsItAndIsRecorded() throws Exception {
    icewake()
        .file("job.sql", "SELECT 1;\n\nSELECT raise_error('no rides') FROM range(1);\nSELECT 3;");

    Outcome outcome = icewake().run("run", "job.sql", "--outputs", "rows.json");
    assertThat(outcome.code()).isOne();
    assertThat(outcome.err())
        .startsWith("icewake: job.sql:3: ")
        .contains("no rides")
        .hasLineCount(1);
    assertThat(Records.statements(icewake().records()))
        .extracting(IcewakeRecord::status)
        .containsExactly(Status.SUCCEEDED, Status.FAILED);
    assertThat(home).isDirectoryNotContaining("glob:**/rows.json*");
  }

  @Test
  void anUnsetParameterStopsItBeforeAnythingRuns() throws Exception {
    icewake().file("job.sql", "SELECT 1;\nDELETE FROM t WHERE day LIKE '${day}%'");

    Outcome outcome = icewake().run("run", "job.sql");
    assertThat(outcome.code()).isOne();
    assertThat(outcome.err()).startsWith("icewake: job.sql:2: ${day} is not set");
    assertThat(home.resolve(".icewake")).doesNotExist();
  }
}
