package io.icewake.benchmarks.hook;

import static io.icewake.benchmarks.hook.Workloads.join;

import io.icewake.benchmarks.hook.Workloads.Workload;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** Shapes in which one dimension is large: the text, the files, the nesting or the callers. */
final class LargeInputs {
  private final Workloads base;
  private final SparkSession spark;

  LargeInputs(Workloads base) {
    this.base = base;
    this.spark = base.spark;
  }

  Workload named(String name, int size) throws Exception {
    return switch (name) {
      case "values" -> values(size > 0 ? size : 1000);
      case "inlist" ->
          few(
              "SELECT id FROM src WHERE id IN ("
                  + join(size > 0 ? size : 10_000, ",", i -> "" + i)
                  + ")");
      case "files" -> files(size > 0 ? size : 10_000);
      case "structs" -> structs(size > 0 ? size : 5);
      case "views" -> views(size > 0 ? size : 9);
      case "stream" -> stream();
      case "threads" -> threads(size > 0 ? size : 32);
      default -> throw new IllegalArgumentException("No workload is named " + name);
    };
  }

  private Workload values(int kilobytes) {
    base.table("vals", "id bigint, note string");
    return few(
        "INSERT INTO vals VALUES "
            + join(kilobytes * 10, ",", i -> "(" + i + ", '" + "x".repeat(88) + "')"));
  }

  /** Ten files to a partition. They exist in metadata only, so the query stops before a task. */
  private Workload files(int count) throws Exception {
    String name = "files" + count;
    base.sql("CREATE TABLE " + name + " (id bigint, day date) USING iceberg PARTITIONED BY (day)");
    Table table = Spark3Util.loadIcebergTable(spark, name);
    AppendFiles append = table.newFastAppend();
    for (int i = 0; i < count; i++) {
      append.appendFile(
          DataFiles.builder(table.spec())
              .withPath(table.location() + "/data/" + i + ".parquet")
              .withPartitionPath("day=" + LocalDate.ofEpochDay(i / 10))
              .withFileSizeInBytes(1000)
              .withRecordCount(10)
              .build());
    }
    append.commit();
    return new Workload(2, 3, i -> spark.table(name).toLocalIterator());
  }

  private Workload structs(int depth) {
    String type = "struct<n: int, s: ".repeat(depth) + "int" + ">".repeat(depth);
    base.table("structs_in" + depth, "s " + type);
    base.table("structs_out" + depth, "whole " + type + ", leaf int");
    return few(
        "INSERT INTO structs_out"
            + depth
            + " SELECT s, s"
            + ".s".repeat(depth)
            + " FROM structs_in"
            + depth);
  }

  private Workload views(int depth) {
    for (int i = 1; i <= depth; i++) {
      base.sql(
          "CREATE OR REPLACE TEMPORARY VIEW v"
              + i
              + " AS SELECT id, qty + 1 AS qty FROM "
              + (i == 1 ? "src" : "v" + (i - 1)));
    }
    return few("SELECT * FROM v" + depth);
  }

  /** One step is an insert and the micro-batch that copies it. */
  private Workload stream() throws Exception {
    base.table("stream_in", "id bigint");
    base.table("stream_out", "id bigint");
    StreamingQuery query =
        spark
            .readStream()
            .table("stream_in")
            .writeStream()
            .trigger(Trigger.ProcessingTime(100))
            .option(
                "checkpointLocation",
                Files.createTempDirectory(HookBenchmark.FOLDER, "stream").toString())
            .toTable("stream_out");
    return new Workload(
        20,
        40,
        i -> {
          base.sql("INSERT INTO stream_in VALUES (" + i + ")");
          query.processAllAvailable();
          if (i == 59) {
            query.stop();
          }
        });
  }

  /** One step is ten point queries on each thread. */
  private Workload threads(int count) {
    List<Callable<Void>> callers = new ArrayList<>();
    for (int thread = 0; thread < count; thread++) {
      callers.add(
          () -> {
            for (int i = 0; i < 10; i++) {
              base.sql("SELECT id, name, amount FROM src WHERE id = " + i);
            }
            return null;
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(count);
    return new Workload(
        1,
        2,
        i -> {
          for (Future<Void> done : pool.invokeAll(callers)) {
            done.get();
          }
        });
  }

  private Workload few(String statement) {
    return new Workload(2, 3, i -> base.sql(statement));
  }
}
