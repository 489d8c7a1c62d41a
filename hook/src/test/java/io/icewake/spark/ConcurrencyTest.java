package io.icewake.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Operation;
import io.icewake.spark.testing.TestSpark;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConcurrencyTest {
  @RegisterExtension
  static final TestSpark SPARK = new TestSpark().with("spark.master", "local[2]");

  @Test
  @SuppressWarnings("deprecation") // Its successor is newer than the oldest Iceberg supported.
  void eightSessionsOnOneTableEachNameTheirOwnSnapshots() {
    SPARK.run(
        "CREATE TABLE lake.db.hot (id INT) USING iceberg TBLPROPERTIES ('commit.retry.num-retries'='200',"
            + " 'commit.retry.min-wait-ms'='1', 'commit.retry.max-wait-ms'='50')");
    Map<String, Long> counted = new ConcurrentHashMap<>();
    List<Callable<Void>> sessions = new ArrayList<>();
    for (int first = 0; first < 120; first += 15) {
      sessions.add(writer(first, counted));
    }

    List<IcewakeRecord> records =
        SPARK.records(
            () -> {
              ExecutorService pool = Executors.newFixedThreadPool(8);
              for (Future<Void> done : pool.invokeAll(sessions)) {
                done.get();
              }
              pool.shutdown();
            });

    Table table = SPARK.table("lake.db.hot");
    assertThat(records)
        .filteredOn(record -> record.operation() == Operation.INSERT)
        .hasSize(120)
        .allSatisfy(
            record -> {
              assertThat(record.writes().get(0).commits()).hasSize(1);
              long snapshot = Long.parseLong(record.writes().get(0).commits().get(0).snapshotId());
              DataFile file = table.snapshot(snapshot).addedDataFiles(table.io()).iterator().next();
              Integer id =
                  Conversions.fromByteBuffer(Types.IntegerType.get(), file.lowerBounds().get(1));
              assertThat(record.jobGroup()).isEqualTo("row " + id);
            });
    assertThat(records)
        .filteredOn(record -> record.operation() == Operation.QUERY)
        .hasSize(24)
        .allSatisfy(
            record -> {
              assertThat(record.reads().get(0).snapshotIds()).hasSize(1);
              long snapshot = Long.parseLong(record.reads().get(0).snapshotIds().get(0));
              assertThat(table.snapshot(snapshot).summary().get("total-records"))
                  .isEqualTo("" + counted.get(record.jobGroup()));
            });
  }

  @Test
  void noPlanOrSessionOutlivesItsStatement() throws InterruptedException {
    SPARK.run("CREATE TABLE lake.db.kept (id INT, day DATE) USING iceberg PARTITIONED BY (day)");
    List<WeakReference<Object>> released = new ArrayList<>();
    Thread user = new Thread(() -> released.addAll(runInANewSession()));
    user.start();
    user.join();
    // Spark's own listeners and caches let go only when later work pushes things out.
    for (int i = 0; i < 100 && released.stream().anyMatch(each -> each.get() != null); i++) {
      SPARK.run("SELECT 1");
      System.gc();
      Thread.sleep(20);
    }
    assertThat(released).hasSizeGreaterThan(3).allSatisfy(each -> assertThat(each.get()).isNull());
  }

  private static List<WeakReference<Object>> runInANewSession() {
    SparkSession session = SPARK.session().newSession();
    List<WeakReference<Object>> used = new ArrayList<>();
    // Spark 4 keeps a session that has run a job, also without the hook.
    if (SPARK.isSpark("3")) {
      used.add(new WeakReference<>(session));
    }
    for (String sql :
        List.of(
            "INSERT INTO lake.db.kept VALUES (1, current_date())",
            "SELECT count(*) FROM lake.db.kept")) {
      Dataset<Row> result = session.sql(sql);
      result.collectAsList();
      used.add(new WeakReference<>(result.queryExecution().logical()));
      used.add(new WeakReference<>(result.queryExecution().analyzed()));
    }
    return used;
  }

  private static Callable<Void> writer(int first, Map<String, Long> counted) {
    return () -> {
      SparkSession session = SPARK.session().newSession();
      for (int id = first; id < first + 15; id++) {
        session.sparkContext().setJobGroup("row " + id, "", false);
        session.sql("INSERT INTO lake.db.hot VALUES (" + id + ")").collectAsList();
        if (id % 5 == 0) {
          // The first is answered from metadata, with no scan in its plan.
          String count = id % 2 == 0 ? "count(*)" : "count(id + 1)";
          counted.put(
              "row " + id, session.sql("SELECT " + count + " FROM lake.db.hot").first().getLong(0));
        }
      }
      return null;
    };
  }
}
