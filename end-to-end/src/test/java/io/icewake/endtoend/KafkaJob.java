package io.icewake.endtoend;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;

/** A driver's program: it moves rows between a table and topics, in batches and as streams. */
public final class KafkaJob {
  private static final String SERVERS = "kafka.bootstrap.servers";

  private KafkaJob() {}

  public static void main(String[] args) throws Exception {
    String broker = args[0];
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.sql("CREATE TABLE lake.db.notes USING iceberg AS SELECT 'FAKE-ROW' AS note");
    Dataset<Row> notes = spark.table("lake.db.notes").selectExpr("note AS value");
    notes.write().format("kafka").option(SERVERS, broker).option("topic", "raw").save();
    spark.read().format("kafka").option(SERVERS, broker).option("subscribe", "raw").load().count();

    Dataset<Row> stream =
        spark
            .readStream()
            .format("kafka")
            .option(SERVERS, broker)
            .option("subscribe", "raw")
            .option("startingOffsets", "earliest")
            .load();
    once(stream.selectExpr("string(value) AS note"), "to-table")
        .toTable("lake.db.notes")
        .awaitTermination();
    once(stream.select("value"), "to-topic")
        .format("kafka")
        .option(SERVERS, broker)
        .option("topic", "copy")
        .start()
        .awaitTermination();
    spark.stop();
  }

  private static DataStreamWriter<Row> once(Dataset<Row> stream, String checkpoint) {
    return stream
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", checkpoint);
  }
}
