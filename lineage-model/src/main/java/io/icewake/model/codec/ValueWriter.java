package io.icewake.model.codec;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes every field of a record, in the schema's order. */
public interface ValueWriter {
  void beginRecord() throws IOException;

  void endRecord() throws IOException;

  void field(FieldName name, String value) throws IOException;

  void field(FieldName name, long value) throws IOException;

  void field(FieldName name, boolean value) throws IOException;

  void field(FieldName name, Instant value) throws IOException;

  void field(FieldName name, Enum<?> value) throws IOException;

  void field(FieldName name, Writable value) throws IOException;

  /** The items are strings, symbols or records. */
  void field(FieldName name, List<?> items) throws IOException;

  void field(FieldName name, Map<String, String> entries) throws IOException;

  /** Announces an optional field, whose value follows if it has one. */
  void announce(@Nullable Object value) throws IOException;

  default void optional(FieldName name, @Nullable String value) throws IOException {
    announce(value);
    if (value != null) {
      field(name, value);
    }
  }

  default void optional(FieldName name, @Nullable Number value) throws IOException {
    announce(value);
    if (value != null) {
      field(name, value.longValue());
    }
  }

  default void optional(FieldName name, @Nullable Enum<?> value) throws IOException {
    announce(value);
    if (value != null) {
      field(name, value);
    }
  }

  default void optional(FieldName name, @Nullable Writable value) throws IOException {
    announce(value);
    if (value != null) {
      field(name, value);
    }
  }
}
