package io.icewake.model.codec;

import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a record's fields by name, so that one written under another version of the schema reads.
 */
public interface ValueReader {
  void beginRecord() throws IOException;

  /** Moves to the next field that has a value, or returns null at the record's end. */
  @Nullable String nextField() throws IOException;

  void beginList() throws IOException;

  /** Moves to the next item, or returns false at the list's end. */
  boolean nextItem() throws IOException;

  /** A string or a symbol. */
  String string() throws IOException;

  long number() throws IOException;

  boolean flag() throws IOException;

  Instant time() throws IOException;

  Map<String, String> map() throws IOException;

  void skip() throws IOException;
}
