package io.icewake.endtoend;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.icewake.endtoend.cluster.Child;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Spark's classes in parsed form, with which a driver starts in half the time. The JVM ignores the
 * archive unless the class path begins with the same jars.
 */
public final class ClassArchive {
  /** The other lines start too few drivers to repay an archive. */
  static final Line LINE = Line.SPARK_3_5;

  private static final Path FOLDER = Path.of("target", "class-archive").toAbsolutePath();
  private static final Path ARCHIVE = FOLDER.resolve("spark.jsa");
  private static final String PROGRAM = "src/test/java/io/icewake/endtoend/SqlShell.java";

  private ClassArchive() {}

  /** The JVM's options for it. There are none while the other test process is making it. */
  public static synchronized List<String> options() throws IOException {
    // Making it costs as much as five starts save, which a few named tests would not repay.
    if (!isCurrent() && System.getProperty("test") == null) {
      try (FileChannel lock =
          FileChannel.open(Files.createDirectories(FOLDER).resolve("lock"), CREATE, WRITE)) {
        if (lock.tryLock() != null && !isCurrent()) {
          make();
        }
      }
    }
    return isCurrent() ? List.of("-XX:SharedArchiveFile=" + ARCHIVE, "-Xlog:cds*=off") : List.of();
  }

  private static boolean isCurrent() {
    return ARCHIVE.toFile().lastModified() > LINE.hookJar().toFile().lastModified();
  }

  /** The program runs from its source, so that the class path has nothing but the jars. */
  private static void make() throws IOException {
    Path folder = Files.createTempDirectory(FOLDER, "driver");
    List<String> arguments =
        List.of(
            "-XX:ArchiveClassesAtExit=made.jsa",
            "-Dspark.master=local[1]",
            "-Dspark.ui.enabled=false",
            "-Dspark.sql.shuffle.partitions=1",
            "-Dspark.sql.extensions="
                + Driver.ICEBERG_EXTENSION
                + ",io.icewake.spark.IcewakeExtension",
            "-Dspark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
            "-Dspark.sql.catalog.lake.type=hadoop",
            "-Dspark.sql.catalog.lake.warehouse=" + folder.resolve("lake"),
            Path.of(PROGRAM).toAbsolutePath().toString());
    try (Child driver = Child.start(folder, Child.java(folder, LINE.jars(), arguments))) {
      driver.send("CREATE TABLE lake.db.t USING iceberg PARTITIONED BY (k) AS SELECT 1 id, 'a' k");
      driver.send("INSERT INTO lake.db.t SELECT max(id) + 1, k FROM lake.db.t GROUP BY k");
      driver.send(
          "MERGE INTO lake.db.t t USING lake.db.t s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *");
      driver.send("SELECT * FROM lake.db.t ORDER BY id");
      driver.closeInput();
      driver.awaitSuccess();
    }
    Files.move(folder.resolve("made.jsa"), ARCHIVE, ATOMIC_MOVE);
  }
}
