package io.icewake.endtoend.answers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Looks for false all-clears in the commands' JSON. All its histories share one driver. */
class AnswersTest {
  private static SharedSpark spark;

  @BeforeAll
  static void startSpark() throws IOException {
    Path target = Path.of("target").toAbsolutePath();
    spark = new SharedSpark(Files.createTempDirectory(target, "answers"));
  }

  @AfterAll
  static void stopSpark() {
    spark.close();
  }

  @Nested
  class Known extends KnownHistories {
    @Override
    SharedSpark spark() {
      return spark;
    }
  }

  @Tag("all")
  @Nested
  class Generated extends RandomSchedules {
    @Override
    SharedSpark spark() {
      return spark;
    }
  }
}
