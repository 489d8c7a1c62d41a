package io.icewake.delivery.read;

import io.icewake.delivery.read.RecordSource.Position;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.codec.JsonCodec;
import org.jspecify.annotations.Nullable;

/** A record and where it was found. */
public final class StoredRecord {
  private final String part;
  private final long line;
  private final Position start;
  private final IcewakeRecord record;
  private final byte @Nullable [] json;

  public StoredRecord(
      String part, long line, Position start, IcewakeRecord record, byte @Nullable [] json) {
    this.part = part;
    this.line = line;
    this.start = start;
    this.record = record;
    this.json = json;
  }

  /** The file's URI, or {@code TOPIC-PARTITION}. */
  public String part() {
    return part;
  }

  /** The line or the Avro record's number, from 1, or the Kafka offset. */
  public long line() {
    return line;
  }

  /**
   * Reading from here to one past its offset gives this record again; in an Avro file, among the
   * others of its block.
   */
  public Position start() {
    return start;
  }

  public IcewakeRecord record() {
    return record;
  }

  /** The JSON as stored, without its line end; for Avro, the JSON that a sink would write. */
  public byte[] json() {
    return json == null ? JsonCodec.encode(record) : json;
  }
}
