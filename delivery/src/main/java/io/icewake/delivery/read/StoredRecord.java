package io.icewake.delivery.read;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.codec.JsonCodec;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A record and where it was found. */
public final class StoredRecord {
  private final String part;
  private final long line;
  private final IcewakeRecord record;
  private final byte @Nullable [] json;

  public StoredRecord(String part, long line, IcewakeRecord record, byte @Nullable [] json) {
    this.part = part;
    this.line = line;
    this.record = record;
    this.json = json;
  }

  /** Decodes JSON and passes it to the visitor, as a record or as damage. */
  public static void visitJson(String part, long line, byte[] json, RecordSource.Visitor visitor)
      throws IOException {
    IcewakeRecord record;
    try {
      record = JsonCodec.decode(json);
    } catch (IOException e) {
      visitor.damaged(part, line, String.valueOf(e.getMessage()));
      return;
    }
    visitor.record(new StoredRecord(part, line, record, json));
  }

  /** The file's URI, or {@code TOPIC-PARTITION}. */
  public String part() {
    return part;
  }

  /** The line or the Avro record's number, from 1, or the Kafka offset. */
  public long line() {
    return line;
  }

  public IcewakeRecord record() {
    return record;
  }

  /** The JSON as stored, without its line end; for Avro, the JSON that a sink would write. */
  public byte[] json() {
    return json == null ? JsonCodec.encode(record) : json;
  }
}
