package io.icewake.console.index;

/** What the activity tally counts for each dataset. */
public enum Event {
  /** A statement showed that it exists. */
  SEEN,
  /** Another table's statement, or a query, used its rows. */
  READ,
  /** Its rows or its definition changed. */
  WRITTEN,
  /** Its rows changed, at the end of a statement. */
  FILLED,
  DROPPED;

  /** The value in the index. */
  public byte code() {
    return Appender.code(this);
  }
}
