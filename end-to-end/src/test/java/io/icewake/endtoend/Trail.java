package io.icewake.endtoend;

import io.icewake.delivery.Replay;
import io.icewake.delivery.TestDriver;
import io.icewake.delivery.TestDriver.Contents;
import io.icewake.delivery.read.RecordSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What `icewake replay` and `icewake verify` do, for the drivers of a test's folder. */
final class Trail {
  private Trail() {}

  static List<Replay.Outcome> replay(Path folder) throws IOException {
    TestDriver settings =
        new TestDriver(folder).set("spool.dir", folder.resolve("home/.icewake/spool"));
    return new Replay(settings.settings()).run(Duration.ofMinutes(2));
  }

  static Contents read(Object source) throws IOException {
    return Contents.of(RecordSource.open(source.toString(), Map.of(), null));
  }

  /** Each committed snapshot once, in order. */
  static List<String> snapshotIds(Contents contents) {
    return contents.records.stream()
        .flatMap(record -> record.writes().stream())
        .flatMap(write -> write.commits().stream())
        .map(commit -> commit.snapshotId())
        .distinct()
        .toList();
  }

  /** The values in a driver's answer to a query with one column. */
  static List<String> values(String answer) {
    return List.of(answer.replaceAll("[\\[\\]]", "").split(", "));
  }
}
