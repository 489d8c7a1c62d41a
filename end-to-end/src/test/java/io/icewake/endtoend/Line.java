package io.icewake.endtoend;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A Spark line, with the files that the build made for it. */
public enum Line {
  SPARK_3_3("3.3", "2.12"),
  SPARK_3_4("3.4", "2.12"),
  SPARK_3_5("3.5", "2.12"),
  SPARK_3_5_JAVA_8("3.5", "2.12"),
  SPARK_4_0("4.0", "2.13"),
  SPARK_4_1("4.1", "2.13");

  private final String spark;
  private final String scala;

  Line(String spark, String scala) {
    this.spark = spark;
    this.scala = scala;
  }

  public Path hookJar() {
    String version = System.getProperty("icewake.version");
    return target()
        .resolve("icewake-spark-" + spark + "_" + scala + "-" + version + twin() + ".jar");
  }

  /** The jars of Spark, with Hive support, and of Iceberg. */
  public List<Path> sparkJars() {
    try {
      String classPath = Files.readString(target().resolve("spark.classpath"));
      return Stream.of(classPath.strip().split(File.pathSeparator)).map(Path::of).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A driver's jars, in the order that the `icewake` script gives them. */
  List<Path> jars() {
    return Stream.concat(Stream.of(hookJar()), sparkJars().stream()).toList();
  }

  private String twin() {
    return this == SPARK_3_5_JAVA_8 ? "-java8" : "";
  }

  private Path target() {
    return Path.of("../hook/spark-" + spark + twin() + "/target").toAbsolutePath().normalize();
  }
}
