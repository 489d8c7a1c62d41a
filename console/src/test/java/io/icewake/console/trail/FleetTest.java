package io.icewake.console.trail;

import static io.icewake.console.trail.SampleTrail.date;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.console.Main;
import io.icewake.console.trail.SampleTrail.Driver;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many days of short jobs and one server, on a store that counts, fails and changes meanwhile. */
@Tag("all")
class FleetTest extends TrailFixture {
  private static final int DAYS = 12;
  private static final int RECORDS = DAYS * (2 * 3 + 2) + 2;

  private Driver server;

  @BeforeEach
  void writeDays() throws IOException {
    use(folder.resolve("records"));
    server = trail.start();
    for (int day = 0; day < DAYS; day++) {
      trail.at(day, 1).start().roll().run(1).close();
      trail.job(1);
      server.run(1).roll().run(1);
    }
    server.close();
  }

  @AfterEach
  void calmTheStore() {
    WatchedFileSystem.reset();
  }

  private Object[] watched() {
    return new Object[] {"watched://" + records, WatchedFileSystem.SETTING};
  }

  private static List<String> openedDays() {
    return WatchedFileSystem.OPENED.stream()
        .filter(path -> path.contains("day="))
        .map(path -> path.replaceAll(".*day=|/.*", ""))
        .distinct()
        .toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPeriodOpensItsDaysAndWhatItsStreamsNeed(boolean compacted) throws IOException {
    Driver idle = trail.at(1, 5).start();
    trail.at(2, 5);
    idle.run(1);
    trail.at(7, 5);
    idle.run(1);
    trail.at(10, 5);
    idle.run(1).close();
    seal();
    if (compacted) {
      icewake(0, "compact", records, "--key", key);
    }
    Object[] period = {"--since", date(7), "--until", date(7), "--public-key", publicKey};
    assertThat(icewake(0, "verify", watched(), period))
        .doesNotContain("note")
        .contains("9 records");
    assertThat(openedDays()).doesNotContain(date(0), date(1));
    if (!compacted) {
      assertThat(openedDays()).containsExactly(date(6), date(7), date(8), date(10), date(2));
    }
  }

  @Test
  void aPeriodLacksWhatAnUnsealedStreamLostBetweenFarDays() throws IOException {
    Driver idle = trail.at(1, 5).start();
    trail.at(7, 5);
    idle.run(1).roll().run(1).close();
    Files.delete(idle.files.get(1));
    assertThat(faults(records, "--since", date(7)))
        .containsExactly(fault("MISSING", idle.stream, 1, 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"verify", "audit", "export", "seal", "compact", "prune"})
  void underAPassingFaultTheAnswerIsWholeOrAnError(String command) throws IOException {
    seal();
    icewake(0, prune(1), "--key", key);
    trail.at(DAYS, 1).job(1);
    Path original = records;
    Random random = new Random(command.hashCode());
    int calls = 0;
    String whole = null;
    for (int round = 0; round < 16; round++) {
      use(folder.resolve("copy-" + round));
      SampleTrail.copy(original, records);
      AtomicInteger count = new AtomicInteger();
      int failing = round == 0 ? -1 : random.nextInt(calls);
      WatchedFileSystem.before =
          (call, path) -> {
            if (count.getAndIncrement() == failing) {
              throw new IOException("503 Slow Down");
            }
          };
      StringWriter text = new StringWriter();
      int code =
          Main.run(
              new PrintWriter(text),
              new PrintWriter(new StringWriter()),
              words(arguments(command, round)));
      String answer = text.toString().replaceAll("(copy|export)-\\d+|[0-9a-f]{64}", "");
      calls = round == 0 ? count.get() : calls;
      whole = round == 0 ? answer : whole;
      assertThat(code == 0 ? answer : whole).as("call %d fails", failing).isEqualTo(whole);
      assertThat(round > 0 || code == 0).as(answer).isTrue();
      WatchedFileSystem.reset();
      if (code != 0 && !command.equals("audit")) {
        icewake(0, arguments(command, round));
      }
      assertThat(audit()).as("after call %d failed", failing).isEmpty();
    }
  }

  private Object[] arguments(String command, int round) {
    Object[] index = {"--index", folder.resolve("index-" + round)};
    Object[] signed = {command, watched(), "--key", key};
    return switch (command) {
      case "verify" -> new Object[] {command, watched(), "--public-key", publicKey};
      case "audit" -> new Object[] {command, "--from", watched(), index, "--format", "csv"};
      case "export" -> new Object[] {signed, "--to", folder.resolve("export-" + round)};
      case "prune" -> new Object[] {signed, "--before", date(4), index};
      default -> signed;
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"prune", "compact"})
  void verifyFindsNoFaultWheneverFilesGoMeanwhile(String command) throws IOException {
    seal();
    Path original = records;
    for (int moment = 0; moment < 140; moment += moment < 24 ? 2 : 23) {
      use(folder.resolve("copy-" + moment));
      SampleTrail.copy(original, records);
      Object[] meanwhile = {
        command.equals("prune") ? prune(6) : new Object[] {command, records}, "--key", key
      };
      AtomicInteger countdown = new AtomicInteger(moment);
      WatchedFileSystem.before =
          (call, path) -> {
            if (countdown.getAndDecrement() == 0) {
              icewake(0, meanwhile);
            }
          };
      JsonNode outcome = json(0, "verify", watched(), "--public-key", publicKey);
      assertThat(countdown.get()).isNegative();
      assertThat(outcome.get("records").asInt())
          .isGreaterThanOrEqualTo(command.equals("prune") ? RECORDS / 2 : RECORDS);
    }
  }

  @Test
  void theLedgerKeepsOnlyWhatTheKeptDaysNeed() throws IOException {
    use(folder.resolve("daily"));
    Path vault = folder.resolve("vault");
    Driver running = trail.start();
    List<Long> sizes = new ArrayList<>();
    for (int day = 0; day < 16; day++) {
      trail.at(day, 1).job(1);
      running.run(1);
      seal("--copy-to", vault);
      icewake(0, prune(day - 3), "--key", key);
      sizes.add(trail.entries().stream().mapToLong(entry -> entry.toFile().length()).sum());
    }
    assertThat(trail.entries()).hasSize(5);
    assertThat(sizes.get(15)).isLessThan(sizes.get(7) + 100);
    assertThat(audit("--allow-unclosed", "--seal", vault)).isEmpty();
    for (Path entry : trail.entries()) {
      byte[] bytes = Files.readAllBytes(entry);
      Files.delete(entry);
      assertThat(audit("--allow-unclosed")).as(entry.toString()).contains("BAD_SEAL");
      Files.write(entry, bytes);
    }
    Files.delete(running.files.get(13));
    assertThat(audit("--allow-unclosed")).containsExactly(fault("MISSING", running.stream, 14, 14));
  }

  @Test
  void aLateCopyFromAStreamThatLeftNoTraceIsNoFault() throws IOException {
    Path tail =
        trail.files().stream()
            .filter(file -> !file.toString().contains(server.stream))
            .toList()
            .get(1);
    Path letters = Files.createDirectory(folder.resolve("dead-letters"));
    Files.write(letters.resolve("letter.jsonl"), Files.readAllLines(tail).subList(0, 1));
    icewake(0, prune(3));
    assertThat(icewake(0, "verify", records, letters))
        .contains("all that is left of the stream has expired");
  }

  @Test
  void aFutureTimeIsRefusedAndDeletingAllMustBeAskedFor() throws IOException {
    List<Path> files = trail.files();
    assertThat(icewake(1, prune("2062-01-03"), "--all", "--force")).contains("is in the future");
    assertThat(icewake(1, prune("today"), "--force")).contains("--all");
    assertThat(trail.files()).isEqualTo(files);
    icewake(0, prune("today"), "--all");
    assertThat(trail.files()).isEmpty();
  }

  @Test
  void aStoppedExportCanBeRunAgain() throws IOException {
    Path export = folder.resolve("export");
    Object[] command = {"export", records, "--key", key, "--to", export};
    icewake(0, command);
    Files.move(export.resolve("records.jsonl"), export.resolve(".records.jsonl.1.tmp"));
    icewake(0, command);
    assertThat(SampleTrail.under(export)).hasSize(2);
    assertThat(faults(export, "--public-key", publicKey)).isEmpty();
  }

  @Test
  void aSealWhoseCopyFailedIsCopiedByTheNextRun() throws IOException {
    Path vault = Files.createFile(folder.resolve("vault"));
    icewake(1, "seal", records, "--key", key, "--copy-to", vault);
    Files.delete(vault);
    seal("--copy-to", vault);
    assertThat(SampleTrail.under(vault)).hasSize(2);
  }

  @Test
  void anUnknownFileSystemNamesTheRemedy() {
    assertThat(icewake(1, "verify", "oss://bucket/records"))
        .contains("oss://", "ICEWAKE_CLASSPATH");
  }
}
