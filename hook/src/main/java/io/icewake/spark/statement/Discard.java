package io.icewake.spark.statement;

/** Why something that looked like a statement gets no record. */
public enum Discard {
  /** It only hands back the rows of a command, which has its own record. */
  COMMAND_RESULT("commandResult"),
  /** A reader or the analyzer is sampling files for their schema. */
  SCHEMA_INFERENCE("schemaInference"),
  /** Spark is setting the variables of a FOR loop. */
  LOOP_VARIABLE("loopVariable"),
  /** A table format is reading its own log. */
  TABLE_LOG("tableLog"),
  /** Another record has all that it tells. */
  SUPERSEDED("superseded");

  private final String metricName;

  Discard(String metricName) {
    this.metricName = metricName;
  }

  public String metricName() {
    return metricName;
  }
}
