package io.icewake.model.codec;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Writes Avro's binary encoding, in which an int and a long of one value are the same bytes. */
final class AvroValueWriter implements ValueWriter {
  private final Encoder avro;

  AvroValueWriter(Encoder avro) {
    this.avro = avro;
  }

  @Override
  public void beginRecord() {}

  @Override
  public void endRecord() {}

  @Override
  public void announce(@Nullable Object value) throws IOException {
    avro.writeIndex(value == null ? 0 : 1);
  }

  @Override
  public void field(FieldName name, String value) throws IOException {
    avro.writeString(value);
  }

  @Override
  public void field(FieldName name, long value) throws IOException {
    avro.writeLong(value);
  }

  @Override
  public void field(FieldName name, boolean value) throws IOException {
    avro.writeBoolean(value);
  }

  @Override
  public void field(FieldName name, Instant value) throws IOException {
    avro.writeLong(value.toEpochMilli());
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The enums are generated in the schema's order.
  public void field(FieldName name, Enum<?> value) throws IOException {
    avro.writeEnum(value.ordinal());
  }

  @Override
  public void field(FieldName name, Writable value) throws IOException {
    value.writeTo(this);
  }

  @Override
  public void field(FieldName name, List<?> items) throws IOException {
    avro.writeArrayStart();
    avro.setItemCount(items.size());
    for (Object item : items) {
      avro.startItem();
      if (item instanceof Writable record) {
        record.writeTo(this);
      } else if (item instanceof Enum<?> symbol) {
        field(name, symbol);
      } else {
        avro.writeString((String) item);
      }
    }
    avro.writeArrayEnd();
  }

  @Override
  public void field(FieldName name, Map<String, String> entries) throws IOException {
    avro.writeMapStart();
    avro.setItemCount(entries.size());
    for (Map.Entry<String, String> entry : entries.entrySet()) {
      avro.startItem();
      avro.writeString(entry.getKey());
      avro.writeString(entry.getValue());
    }
    avro.writeMapEnd();
  }
}
