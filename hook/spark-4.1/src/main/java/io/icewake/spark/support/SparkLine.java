package io.icewake.spark.support;

import org.apache.spark.sql.classic.SparkSession;

/** The Spark and Scala versions that this jar is built for. */
public final class SparkLine {
  public static final String NAME = "4.1_2.13";

  private SparkLine() {}

  /** The class that implements a session in a driver. */
  public static Class<?> sessionClass() {
    return SparkSession.class;
  }
}
