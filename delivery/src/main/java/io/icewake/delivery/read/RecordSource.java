package io.icewake.delivery.read;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/** A place that a sink has written records to: a folder or a topic. */
public interface RecordSource extends Closeable {
  /**
   * Visits what lies between {@code positions} and the present end, and moves them on. Start with
   * an empty, mutable map, and pass it again to get only what is new. Redelivered copies are
   * visited too.
   *
   * @param positions by part: a file's URI, or {@code TOPIC-PARTITION}
   */
  void read(Map<String, Position> positions, Visitor visitor) throws IOException;

  /**
   * How far a part has been read.
   *
   * @param offset bytes of a file, or a Kafka offset
   * @param count lines or Avro records before that
   */
  record Position(long offset, long count) {
    public static final Position START = new Position(0, 0);
  }

  /** Gets the contents of each part in order. */
  interface Visitor {
    void record(StoredRecord record) throws IOException;

    /** Something that is not a record. Reading goes on after it. */
    void damaged(String part, long line, String reason) throws IOException;
  }
}
