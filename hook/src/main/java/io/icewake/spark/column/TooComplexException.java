package io.icewake.spark.column;

/** Column lineage would pass one of its limits. */
public final class TooComplexException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String reason;

  TooComplexException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
