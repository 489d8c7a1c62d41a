package io.icewake.spark.support;

/** The Spark and Scala versions that this jar is built for. */
public final class SparkLine {
  public static final String NAME = "4.0_2.13";

  private SparkLine() {}
}
