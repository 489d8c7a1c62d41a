package io.icewake.spark;

import io.icewake.spark.support.SparkLine;
import java.util.List;
import scala.util.Properties$;

/** Stops a driver that was given the wrong jar; it would break some statements, or miss them. */
final class SparkLineCheck {
  private static final List<String> JARS = List.of("3.5_2.12", "4.0_2.13", "4.1_2.13");

  private SparkLineCheck() {}

  static void require() {
    String spark = org.apache.spark.package$.MODULE$.SPARK_VERSION();
    String scala = Properties$.MODULE$.versionNumberString();
    String needed = minor(spark) + "_" + minor(scala);
    if (!needed.equals(SparkLine.NAME)) {
      String remedy =
          JARS.contains(needed)
              ? "Use icewake-spark-" + needed + " instead."
              : "Icewake has jars for " + String.join(", ", JARS) + " only.";
      throw new IllegalStateException(
          "This is icewake-spark-%s, but the driver runs Spark %s on Scala %s. %s"
              .formatted(SparkLine.NAME, spark, scala, remedy));
    }
  }

  private static String minor(String version) {
    int end = version.indexOf('.', version.indexOf('.') + 1);
    return end < 0 ? version : version.substring(0, end);
  }
}
