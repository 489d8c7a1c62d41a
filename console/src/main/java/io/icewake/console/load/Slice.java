package io.icewake.console.load;

import io.icewake.delivery.read.RecordSource;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.util.SerializableConfiguration;

/** The records of one task. */
record Slice(List<Span> spans) implements InputPartition {
  record Span(String part, long from, long end) implements Serializable {
    long size() {
      return end - from;
    }
  }

  record Readers(
      String from, Map<String, String> options, SerializableConfiguration hadoop, boolean topic)
      implements PartitionReaderFactory {
    RecordSource open() throws IOException {
      return RecordSource.open(from, options, hadoop.value());
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition slice) {
      return new SliceReader(this, ((Slice) slice).spans);
    }
  }
}
