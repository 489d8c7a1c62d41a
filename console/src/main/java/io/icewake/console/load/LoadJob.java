package io.icewake.console.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import io.icewake.console.UserError;
import io.icewake.console.output.Text;
import io.icewake.console.spark.LocalSpark;
import io.icewake.delivery.read.RecordSource;
import io.icewake.delivery.storage.Locations;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Streams records into the tables. Each table takes only the ids that it lacks, in one commit, so a
 * redelivered record and a repeated batch both land once.
 */
final class LoadJob {
  static final String NAME = "icewake load";

  private final String from;
  private final Map<String, String> settings;
  private final String namespace;
  private final PrintWriter out;

  LoadJob(String from, Map<String, String> settings, String namespace, PrintWriter out) {
    this.from = from;
    this.settings = settings;
    this.namespace = namespace;
    this.out = out;
  }

  /** Without an interval, loads what is there and ends. */
  void run(@Nullable Duration interval, @Nullable String checkpoint) {
    Map<String, String> sparkSettings = new HashMap<>(settings);
    sparkSettings.keySet().removeIf(key -> key.startsWith("kafka."));
    sparkSettings.put("spark.app.name", NAME);
    SparkSession spark = LocalSpark.start(NAME, sparkSettings);
    try {
      stream(spark, interval, checkpoint);
      out.println("The tables in " + namespace + " are up to date.");
    } catch (FileNotFoundException e) {
      throw new UserError("there are no records at " + from, e);
    } catch (UserError e) {
      throw e;
    } catch (Exception e) {
      throw new UserError("the load into " + namespace + " failed: " + LocalSpark.cause(e), e);
    } finally {
      spark.stop();
    }
  }

  private void stream(SparkSession spark, @Nullable Duration interval, @Nullable String checkpoint)
      throws IOException, TimeoutException, StreamingQueryException {
    Configuration hadoop = spark.sparkContext().hadoopConfiguration();
    try (RecordSource source = RecordSource.open(from, settings, hadoop)) {
      if (source.ends().values().stream().allMatch(end -> end == 0) && interval == null) {
        throw new FileNotFoundException(from);
      }
    }
    // Tables that were dropped and made again must not go on from the old tables' checkpoint.
    UUID job =
        UUID.nameUUIDFromBytes(
            (from + new TableFormat(spark, namespace).prepare()).getBytes(UTF_8));
    String folder = checkpoint == null ? "~/.icewake/checkpoints" : checkpoint;
    // As a setting, since the writer's option() has another signature on Spark 4.
    spark
        .conf()
        .set(
            "spark.sql.streaming.checkpointLocation",
            Locations.resolve(folder + "/" + job, hadoop).toString());
    Map<String, String> options = new HashMap<>(settings);
    options.keySet().removeIf(key -> !key.startsWith("kafka."));
    spark
        .readStream()
        .format(RecordsProvider.class.getName())
        .options(options)
        .option(RecordsProvider.FROM, from)
        .option(RecordsProvider.INTO, namespace)
        .load()
        .writeStream()
        .queryName("icewake-load")
        .trigger(
            interval == null ? Trigger.AvailableNow() : Trigger.ProcessingTime(interval.toMillis()))
        .foreachBatch((VoidFunction2<Dataset<Row>, Long>) (batch, number) -> write(batch))
        .start()
        .awaitTermination();
  }

  private void write(Dataset<Row> batch) throws NoSuchTableException {
    Dataset<Row> records = batch.dropDuplicates("id").persist();
    try {
      Row span =
          records
              .selectExpr(
                  "count(*)", "unix_micros(min(start_time))", "unix_micros(max(start_time))")
              .first();
      if (span.getLong(0) == 0) {
        return;
      }
      String during =
          "start_time BETWEEN timestamp_micros(%d) AND timestamp_micros(%d)"
              .formatted(span.getLong(1), span.getLong(2));
      for (SqlTable table : SqlTable.values()) {
        if (table == SqlTable.TABLE_SNAPSHOTS) {
          mergeSnapshots(records);
        } else {
          append(records, table, during);
        }
      }
      out.println("Loaded a batch of " + Text.count(span.getLong(0), "record") + ".");
      out.flush();
    } finally {
      records.unpersist();
    }
  }

  private void append(Dataset<Row> records, SqlTable table, String during)
      throws NoSuchTableException {
    Dataset<Row> loaded =
        records.sparkSession().table(name(table)).where(during).select(col("id").as("loaded_id"));
    records
        .select("id", table.toString())
        .join(loaded, expr("id = loaded_id"), "left_anti")
        .selectExpr("inline(" + table + ")")
        .writeTo(name(table))
        .append();
  }

  /** A statement's row wins over the watcher's, in whichever order they come. */
  private void mergeSnapshots(Dataset<Row> records) {
    Dataset<Row> rows = records.selectExpr("inline(" + SqlTable.TABLE_SNAPSHOTS + ")");
    if (!rows.isEmpty()) {
      rows.createOrReplaceTempView("arrived");
      rows.sparkSession()
          .sql(
              """
              MERGE INTO %s loaded
              USING (SELECT best.* FROM (SELECT min_by(struct(*), struct(observed, id)) AS best FROM arrived GROUP BY snapshot_id)) new
              ON loaded.snapshot_id = new.snapshot_id
              WHEN MATCHED AND loaded.observed AND NOT new.observed THEN UPDATE SET *
              WHEN NOT MATCHED THEN INSERT *"""
                  .formatted(name(SqlTable.TABLE_SNAPSHOTS)));
    }
  }

  private String name(SqlTable table) {
    return namespace + "." + table;
  }
}
