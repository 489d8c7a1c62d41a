package io.icewake.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.model.Commit;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Partitions;
import io.icewake.model.Read;
import io.icewake.model.Write;
import io.icewake.spark.testing.TestSpark;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The partitions, files, bytes and rows that statements touch. */
class AccessTest {
  @RegisterExtension
  static final TestSpark SPARK =
      new TestSpark()
          .with("spark.icewake.partitions.limit", "3")
          .with("spark.icewake.partitions.show", "lake.db.t.Region");

  private static final String NORTH_1 = "day=2027-01-01/region=north";
  private static final String SOUTH_1 = "day=2027-01-01/region=south";
  private static final String NORTH_2 = "day=2027-01-02/region=north";

  private Write loaded;

  @BeforeEach
  void load() {
    SPARK.run(
        "DROP TABLE IF EXISTS lake.db.t",
        "CREATE TABLE lake.db.t (id INT, day DATE, region STRING) USING iceberg PARTITIONED BY (day, region)");
    loaded =
        write(
            "INSERT INTO lake.db.t VALUES (1, DATE '2027-01-01', 'north'), (2, DATE '2027-01-01', 'north'),"
                + " (3, DATE '2027-01-01', 'south'), (4, DATE '2027-01-02', 'north')");
  }

  @Test
  void aWriteHasItsPartitionsCountsAndTotals() {
    Snapshot snapshot = SPARK.table("lake.db.t").currentSnapshot();
    long bytes = Long.parseLong(snapshot.summary().get("added-files-size"));

    assertThat(loaded.partitionsWritten()).isEqualTo(listOf(NORTH_1, SOUTH_1, NORTH_2));
    assertThat(loaded.partitionsRemoved()).isEqualTo(listOf());
    assertThat(loaded.commits())
        .containsExactly(
            Commit.builder()
                .snapshotId("" + snapshot.snapshotId())
                .ref("main")
                .operation("append")
                .addedRows(4)
                .addedFiles(3)
                .addedBytes(bytes)
                .build());
    assertThat(
            List.of(
                loaded.state().totalRows(),
                loaded.state().totalFiles(),
                loaded.state().totalBytes()))
        .containsExactly(4L, 3L, bytes);
  }

  @Test
  void aReadHasOnlyWhatItScanned() {
    Read read = SPARK.record("SELECT id FROM lake.db.t WHERE region = 'north'").reads().get(0);
    long bytes =
        SPARK
            .session()
            .sql(
                "SELECT sum(file_size_in_bytes) FROM lake.db.t.files WHERE partition.region = 'north'")
            .first()
            .getLong(0);

    assertThat(read.columns()).containsExactly("id", "region");
    assertThat(read.partitions()).isEqualTo(listOf(NORTH_1, NORTH_2));
    assertThat(List.of(read.files(), read.bytes(), read.rows())).containsExactly(2L, bytes, 3L);

    Read pruned = SPARK.record("SELECT id FROM lake.db.t WHERE false").reads().get(0);
    assertThat(pruned.notScanned()).isTrue();
    assertThat(pruned.partitions()).isNull();
  }

  @Test
  void removedPartitionsAreListedWhereTheStatementTells() {
    assertThat(write("UPDATE lake.db.t SET id = 9 WHERE id = 2").partitionsRemoved())
        .isEqualTo(listOf(NORTH_1));
    assertThat(
            write(
                    "INSERT OVERWRITE lake.db.t PARTITION (day = '2027-01-01', region = 'south') VALUES (5)")
                .partitionsRemoved())
        .isEqualTo(listOf(SOUTH_1));
    assertThat(
            write("DELETE FROM lake.db.t WHERE day = '2027-01-02' AND region = 'north'")
                .partitionsRemoved())
        .isEqualTo(listOf(NORTH_2));
    IcewakeRecord dynamic =
        SPARK.record(
            () ->
                SPARK
                    .session()
                    .table("lake.db.t")
                    .filter("id = 5")
                    .writeTo("lake.db.t")
                    .overwritePartitions());
    assertThat(dynamic.writes().get(0).partitionsRemoved()).isEqualTo(listOf(SOUTH_1));
    assertThat(write("DELETE FROM lake.db.t WHERE region = 'south'").partitionsRemoved()).isNull();

    SPARK.run("ALTER TABLE lake.db.t SET TBLPROPERTIES ('write.summary.partition-limit'='10')");
    assertThat(write("TRUNCATE TABLE lake.db.t").partitionsRemoved()).isEqualTo(listOf(NORTH_1));
  }

  @Test
  void aMergeOnReadDeleteWritesToThePartitionsOfItsDeleteFiles() {
    SPARK.run("ALTER TABLE lake.db.t SET TBLPROPERTIES ('write.delete.mode'='merge-on-read')");
    Write delete = write("DELETE FROM lake.db.t WHERE id = 1");

    assertThat(delete.partitionsWritten()).isEqualTo(listOf(NORTH_1));
    assertThat(delete.commits().get(0).addedDeletes()).isEqualTo(1);
  }

  @Test
  void onlyDatesTimesAndBucketsShowByDefault() {
    Write write =
        write(
            "CREATE TABLE lake.db.hidden USING iceberg PARTITIONED BY (dt, customer, n, hours(at), bucket(1, n), truncate(2, region))"
                + " AS SELECT '20270101' AS dt, '19991399' AS customer, 20270101 AS n, TIMESTAMP '2027-01-01 05:06:07' AS at, 'north' AS region");

    assertThat(write.partitionsWritten())
        .isEqualTo(
            listOf("dt=20270101/customer=?/n=?/at_hour=2027-01-01-05/n_bucket=0/region_trunc=?"));
  }

  @Test
  void aLongListIsCutAndSaysSo() {
    Write write =
        write(
            "INSERT INTO lake.db.t SELECT 1, date_add('2027-02-01', int(id)), 'west' FROM range(5)");

    assertThat(write.partitionsWritten())
        .isEqualTo(
            new Partitions(
                5,
                List.of(
                    "day=2027-02-03/region=west",
                    "day=2027-02-04/region=west",
                    "day=2027-02-05/region=west"),
                true));
  }

  @Test
  void aV1TableHasItsScannedPartitionsToo() {
    SPARK.run(
        "CREATE TABLE old USING parquet PARTITIONED BY (day, region) AS SELECT * FROM lake.db.t");
    Read read = SPARK.record("SELECT id FROM old WHERE day = '2027-01-01'").reads().get(0);

    assertThat(read.partitions())
        .isEqualTo(new Partitions(2, List.of("day=2027-01-01/region=?"), false));
    assertThat(List.of(read.files(), read.rows())).containsExactly(2L, 3L);
  }

  private static Write write(String sql) {
    return SPARK.record(sql).writes().get(0);
  }

  private static Partitions listOf(String... paths) {
    return new Partitions(paths.length, List.of(paths), false);
  }
}
