package io.icewake.spark.support;

/** The Spark and Scala versions that this jar is built for. */
public final class SparkLine {
  public static final String NAME = "3.5_2.12";

  private SparkLine() {}
}
