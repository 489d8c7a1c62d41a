package io.icewake.model.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leaves out what is absent, empty or false, so that a new field changes no old record's text. */
final class JsonValueWriter implements ValueWriter {
  // Always three decimals, so that times sort as text.
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final JsonGenerator json;

  JsonValueWriter(JsonGenerator json) {
    this.json = json;
  }

  @Override
  public void beginRecord() throws IOException {
    json.writeStartObject();
  }

  @Override
  public void endRecord() throws IOException {
    json.writeEndObject();
  }

  @Override
  public void announce(@Nullable Object value) {}

  @Override
  public void field(FieldName name, String value) throws IOException {
    json.writeFieldName(name.json);
    json.writeString(wellFormed(value));
  }

  @Override
  public void field(FieldName name, long value) throws IOException {
    json.writeFieldName(name.json);
    json.writeNumber(value);
  }

  @Override
  public void field(FieldName name, boolean value) throws IOException {
    if (value) {
      json.writeFieldName(name.json);
      json.writeBoolean(true);
    }
  }

  @Override
  public void field(FieldName name, Instant value) throws IOException {
    field(name, TIME.format(value));
  }

  @Override
  public void field(FieldName name, Enum<?> value) throws IOException {
    json.writeFieldName(name.json);
    json.writeString(value.name());
  }

  @Override
  public void field(FieldName name, Writable value) throws IOException {
    json.writeFieldName(name.json);
    value.writeTo(this);
  }

  @Override
  public void field(FieldName name, List<?> items) throws IOException {
    if (items.isEmpty()) {
      return;
    }
    json.writeFieldName(name.json);
    json.writeStartArray();
    for (Object item : items) {
      if (item instanceof Writable record) {
        record.writeTo(this);
      } else {
        json.writeString(wellFormed(item.toString()));
      }
    }
    json.writeEndArray();
  }

  @Override
  public void field(FieldName name, Map<String, String> entries) throws IOException {
    if (entries.isEmpty()) {
      return;
    }
    json.writeFieldName(name.json);
    json.writeStartObject();
    for (Map.Entry<String, String> entry : entries.entrySet()) {
      json.writeStringField(wellFormed(entry.getKey()), wellFormed(entry.getValue()));
    }
    json.writeEndObject();
  }

  /**
   * Avro turns half a surrogate pair into `?`. JSON must do the same, or the hashes would differ.
   */
  private static String wellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return new String(text.getBytes(UTF_8), UTF_8);
      }
    }
    return text;
  }
}
