package io.icewake.delivery;

import java.io.IOException;
import java.nio.file.Path;

/** The strict setting refuses a statement, because its record would not reach the disk. */
public final class UnrecordableException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  UnrecordableException(Path journalDir, IOException cause) {
    super(
        "Icewake refuses the statement: "
            + DeliverySettings.STRICT.key()
            + " is on, and the journal in "
            + journalDir
            + " cannot be written: "
            + cause,
        cause);
  }
}
