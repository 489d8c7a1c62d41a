package io.icewake.console.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.console.Main;
import io.icewake.delivery.TestDriver;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyAndReplayTest {
  @TempDir Path folder;
  private Path records;
  private TestDriver driver;

  @BeforeEach
  void configure() {
    records = folder.resolve("records");
    driver = new TestDriver(folder).set("sink.file.path", records).set("sink.file.rollSize", "5k");
  }

  /** Runs the command, checks its exit code and returns all that it printed. */
  private static String icewake(int exitCode, Object... arguments) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    assertThat(Main.run(out, out, words)).as(text::toString).isEqualTo(exitCode);
    return text.toString();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(records)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private String verifyAfterEditing(Path file, Consumer<List<String>> edit) throws IOException {
    byte[] original = Files.readAllBytes(file);
    List<String> lines = new ArrayList<>(Files.readAllLines(file));
    edit.accept(lines);
    Files.write(file, lines);
    String output = icewake(1, "verify", "--from", records);
    Files.write(file, original);
    return output;
  }

  @Test
  void verifyFindsEachKindOfTampering() throws IOException {
    driver.run(0, 40);
    Path first = files().get(0);
    Path last = files().get(files().size() - 1);
    assertThat(icewake(0, "verify", records))
        .isEqualTo("42 records in 1 stream, 0 redelivered: no fault\n");
    assertThat(verifyAfterEditing(first, lines -> lines.set(2, lines.get(2).replace("etl", "eve"))))
        .containsPattern("FAULT +altered +stream [-0-9a-f]{36}, record 2: .*jsonl:3\n")
        .endsWith("1 fault\n");
    assertThat(verifyAfterEditing(first, lines -> lines.remove(2)))
        .containsPattern("missing .* record 2: ");
    assertThat(verifyAfterEditing(first, lines -> Collections.swap(lines, 2, 3)))
        .containsPattern("reordered .* record 2: ");
    assertThat(verifyAfterEditing(last, lines -> lines.remove(lines.size() - 1)))
        .containsPattern("unclosed .* record 40: ");

    byte[] whole = Files.readAllBytes(last);
    Files.write(last, Arrays.copyOf(whole, whole.length - 10));
    assertThat(icewake(1, "verify", records, "--allow-unclosed")).contains("ends within this line");
    Files.delete(last);
    assertThat(icewake(0, "verify", records, "--allow-unclosed")).containsPattern("note +unclosed");
    Files.delete(files().get(1));
    assertThat(icewake(1, "verify", records, "--format", "json"))
        .contains("\"problem\":\"MISSING\"");
  }

  @Test
  void verifyAcceptsCopiesAcrossFormatsAndNeedsTheKey() throws IOException {
    Path key = Files.writeString(folder.resolve("key"), "a secret of some length");
    Path avro = folder.resolve("avro");
    driver.set("sinks", "file,b").set("sink.b.type", "file").set("sink.b.format", "avro");
    driver.set("sink.b.path", avro).set("trail.keyFile", key).run(0, 10);
    assertThat(icewake(0, "verify", records, avro, "--key-file", key))
        .contains("24 records in 1 stream, 12 redelivered");
    assertThat(icewake(1, "verify", avro)).containsPattern("wrong key .* records 0 to 11");
    assertThat(icewake(1, "verify", avro, "--key-file", folder))
        .contains("must be a readable file");
  }

  @Test
  void verifyDoesNotPassWhatIsNotThere() throws IOException {
    assertThat(icewake(1, "verify", records)).contains(records + " does not exist");
    assertThat(icewake(1, "verify", Files.createDirectory(records))).contains("no records");
  }

  @Test
  void replayDeliversToTheOriginalDestinationOnceItWorks() throws IOException {
    Files.writeString(records, "in the way");
    driver.set("flush.timeout", "0s").run(0, 10);
    Object[] replay = {
      "replay",
      "--journal",
      folder.resolve("journal"),
      "--spool",
      folder.resolve("spool"),
      "--conf",
      "spark.icewake.flush.timeout=0s"
    };
    assertThat(icewake(1, replay)).contains("0 records delivered", "is not a folder");
    Files.delete(records);
    assertThat(icewake(0, replay))
        .isEqualTo("file sink at file:" + records + " in json: 12 records delivered\n");
    assertThat(icewake(0, "verify", records)).contains("no fault");
    assertThat(icewake(1, "replay", "--journal", folder.resolve("typo")))
        .contains("does not exist");
  }
}
