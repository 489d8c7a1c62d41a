package io.icewake.console.load;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Stored records as a streaming source. Spark's file source would miss what is added to a file, and
 * its Kafka and Avro sources are not in its distribution.
 */
public final class RecordsProvider implements TableProvider {
  static final String FROM = "from";
  static final String INTO = "into";

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return SparkRows.schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new Records();
  }

  private static final class Records implements SupportsRead {
    @Override
    public String name() {
      return "icewake-records";
    }

    @Override
    @SuppressWarnings("deprecation") // Spark 3.5 leaves it abstract.
    public StructType schema() {
      return SparkRows.schema();
    }

    @Override
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.MICRO_BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return () ->
          new Scan() {
            @Override
            public StructType readSchema() {
              return SparkRows.schema();
            }

            @Override
            public MicroBatchStream toMicroBatchStream(String checkpoint) {
              return new RecordStream(
                  Objects.requireNonNull(options.get(FROM)),
                  Objects.requireNonNull(options.get(INTO)),
                  options.asCaseSensitiveMap());
            }
          };
    }
  }
}
