package io.icewake.model.codec;

import java.io.IOException;

/** A record of the schema, or one nested in it. */
public interface Writable {
  void writeTo(ValueWriter out) throws IOException;
}
