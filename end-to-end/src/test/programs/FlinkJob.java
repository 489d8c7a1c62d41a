import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.sink.FlinkSink;

/** Streams ten rows a second into a table of one column: REST_URI TABLE ROWS. */
public class FlinkJob {
  public static void main(String[] arguments) throws Exception {
    Configuration loopback =
        Configuration.fromMap(
            Map.of(
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1"));
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.createLocalEnvironment(1, loopback);
    flink.enableCheckpointing(1000);
    DataStream<RowData> rows =
        flink
            .fromSequence(1, Long.parseLong(arguments[2]))
            .map(
                id -> {
                  Thread.sleep(100);
                  return (RowData) GenericRowData.of(id);
                })
            .returns(RowData.class);
    CatalogLoader catalog =
        CatalogLoader.rest(
            "lake", new org.apache.hadoop.conf.Configuration(), Map.of("uri", arguments[0]));
    FlinkSink.forRowData(rows)
        .tableLoader(TableLoader.fromCatalog(catalog, TableIdentifier.parse(arguments[1])))
        .append();
    flink.execute();
    System.exit(0);
  }
}
