package io.icewake.model.codec;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The bytes are not a record. */
public final class MalformedRecordException extends IOException {
  private static final long serialVersionUID = 1L;

  MalformedRecordException(@Nullable String reason, Throwable cause) {
    super("not an Icewake record: " + reason, cause);
  }
}
