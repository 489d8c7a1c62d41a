package io.icewake.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CustomSinkTest {
  @Test
  void theExampleSinkRunsTwiceFromItsOwnJar(@TempDir Path folder) throws Exception {
    String jar = "icewake-custom-sink-" + System.getProperty("icewake.version") + ".jar";
    Driver.Builder builder =
        Driver.on(Line.SPARK_3_5, folder)
            .conf("spark.icewake.sinks", "summary,copy")
            .conf("spark.icewake.sink.summary.file", "one.txt")
            .conf("spark.icewake.sink.copy.type", "summary")
            .conf("spark.icewake.sink.copy.file", "two.txt")
            .withJars(List.of(Path.of("../examples/custom-sink/target", jar).toAbsolutePath()));
    try (Driver driver = builder.start()) {
      driver.sql("SHOW NAMESPACES");
      driver.trySql("SELECT * FROM missing");
      assertThat(driver.stop()).isZero();
    }
    assertThat(Files.readAllLines(folder.resolve("one.txt")))
        .map(line -> line.substring(line.indexOf(' ') + 1))
        .containsExactly("SHOW SUCCEEDED", "QUERY FAILED");
    assertThat(folder.resolve("two.txt")).hasSameTextualContentAs(folder.resolve("one.txt"));
  }
}
