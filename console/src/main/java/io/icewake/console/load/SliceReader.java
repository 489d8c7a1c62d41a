package io.icewake.console.load;

import io.icewake.console.load.Slice.Span;
import io.icewake.delivery.read.RecordSource;
import io.icewake.delivery.read.RecordSource.Position;
import io.icewake.delivery.read.StoredRecord;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a slice a little at a time. A file's earlier length may have cut a record, so a file that
 * has grown is read from its start, and its rows begin with the last record of the batch before.
 */
final class SliceReader implements PartitionReader<InternalRow>, RecordSource.Visitor {
  private static final Logger LOG = LoggerFactory.getLogger(SliceReader.class);
  private static final long STEP = 1 << 20;

  private final Slice.Readers readers;
  private final Deque<Span> spans;
  private final Deque<StoredRecord> ready = new ArrayDeque<>();
  private @Nullable RecordSource source;
  private @Nullable Position position;
  private @Nullable InternalRow row;

  SliceReader(Slice.Readers readers, List<Span> spans) {
    this.readers = readers;
    this.spans = new ArrayDeque<>(spans);
  }

  @Override
  public boolean next() throws IOException {
    while (!spans.isEmpty()
        && (ready.isEmpty() || (position != null && position.offset() < spans.getFirst().from()))) {
      readOn(spans.getFirst());
    }
    row = ready.isEmpty() ? null : SparkRows.of(ready.removeFirst().record());
    return row != null;
  }

  private void readOn(Span span) throws IOException {
    if (source == null) {
      source = readers.open();
    }
    Position from =
        position != null ? position : new Position(readers.topic() ? span.from() : 0, 0);
    position = source.read(span.part(), from, Math.min(span.end(), from.offset() + STEP), this);
    if (position.offset() >= span.end() || position.offset() == from.offset()) {
      spans.removeFirst();
      position = null;
    }
  }

  @Override
  public void record(StoredRecord stored) {
    long start = stored.start().offset();
    if (start < spans.getFirst().from()
        && !ready.isEmpty()
        && ready.getLast().start().offset() < start) {
      ready.clear();
    }
    if (SqlTable.takes(stored.record())) {
      ready.add(stored);
    }
  }

  @Override
  public void damaged(String part, long line, String reason) {
    LOG.warn("skipped {}:{}: {}", part, line, reason);
  }

  @Override
  public InternalRow get() {
    return Objects.requireNonNull(row);
  }

  @Override
  public void close() throws IOException {
    if (source != null) {
      source.close();
    }
  }
}
