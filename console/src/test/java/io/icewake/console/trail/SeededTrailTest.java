package io.icewake.console.trail;

import static io.icewake.console.trail.SampleTrail.date;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.console.Main;
import io.icewake.console.trail.SampleTrail.Driver;
import io.icewake.model.trail.HashChain;
import java.io.File;
import java.io.FilenameFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random days of jobs, servers, redeliveries, seals, prunes, kills and tampering. */
@Tag("all")
class SeededTrailTest extends TrailFixture {
  private static final int DAYS = 14;
  private static final int KEPT_DAYS = 4;

  private final Set<Path> leftBehind = new TreeSet<>();
  private Random random;
  private final List<Driver> servers = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void verifyFindsExactlyWhatWasTamperedWith(long seed) throws Exception {
    random = new Random(seed);
    if (seed % 2 == 0) {
      trail.chain =
          HashChain.withKeyFile(
              Files.writeString(folder.resolve("secret"), "known to every driver"));
    }
    int dayOfKill = KEPT_DAYS + 1 + random.nextInt(DAYS - KEPT_DAYS - 1);
    for (int day = 0; day < DAYS; day++) {
      work(day);
      seal();
      Object[] prune = {
        prune(date(day - KEPT_DAYS) + "T" + (10 + random.nextInt(10)) + ":00"),
        "--key",
        key,
        "--allow-unclosed"
      };
      tamperAndRestore(prune);
      if (day == dayOfKill) {
        kill(prune);
      } else if (random.nextInt(3) == 0) {
        leaveHalfDone(prune);
      }
      assertThat(audit("--allow-unclosed")).isEmpty();
      if (random.nextInt(4) > 0) {
        icewake(0, prune);
        assertThat(audit("--allow-unclosed")).isEmpty();
        String oldest = "day=" + date(day - KEPT_DAYS);
        assertThat(trail.files())
            .allMatch(file -> file.getParent().getFileName().toString().compareTo(oldest) >= 0);
      }
    }
  }

  private void work(int day) throws IOException {
    for (int hour = 0; hour < 24; hour += 3) {
      trail.at(day, hour);
      if (servers.size() < 2) {
        servers.add(trail.start());
      }
      Driver server = servers.get(random.nextInt(servers.size()));
      switch (random.nextInt(8)) {
        case 0 -> servers.remove(server.close());
        case 1 -> server.roll().run(2);
        case 2 -> server.runFor(Duration.ofHours(random.nextInt(30))).run(1);
        case 3 -> seal();
        default -> server.run(1 + random.nextInt(3));
      }
      Driver job = trail.job(1 + random.nextInt(4));
      if (random.nextInt(6) == 0) {
        List<String> lines = Files.readAllLines(job.files.get(0));
        Files.write(
            job.files.get(0).resolveSibling(job.stream + "-again.jsonl"),
            lines.subList(1, lines.size()));
      }
    }
  }

  /** Tampers with up to three streams, each in a file that has no copy. */
  private void tamperAndRestore(Object[] prune) throws IOException {
    List<Path> files = new ArrayList<>(trail.files());
    Collections.shuffle(files, random);
    Map<Path, byte[]> originals = new HashMap<>();
    Set<String> spared = new TreeSet<>();
    files.stream()
        .filter(file -> file.toString().endsWith("-again.jsonl"))
        .forEach(file -> spared.add(streamOf(file)));
    List<String> expected = new ArrayList<>();
    for (Path file : files.subList(0, random.nextInt(4))) {
      // What a killed prune left behind may go at any time.
      if (!leftBehind.contains(file) && spared.add(streamOf(file))) {
        originals.put(file, Files.readAllBytes(file));
        expected.add(tamper(file));
      }
    }
    if (expected.isEmpty()) {
      return;
    }
    List<String> found = audit("--allow-unclosed");
    assertThat(found).hasSameSizeAs(expected);
    for (String tampering : expected) {
      assertThat(found).as(tampering).anyMatch(fault -> covers(fault, tampering));
    }
    List<Path> before = SampleTrail.under(records);
    icewake(1, prune);
    assertThat(SampleTrail.under(records)).isEqualTo(before);
    for (Map.Entry<Path, byte[]> original : originals.entrySet()) {
      Files.write(original.getKey(), original.getValue());
    }
  }

  private static String streamOf(Path file) {
    return file.getFileName().toString().substring(0, 36);
  }

  /** Returns the fault that verify must find. */
  private String tamper(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    int line = random.nextInt(lines.size());
    long first = SampleTrail.decode(lines.get(0)).sequence();
    long last = first + lines.size() - 1;
    String stream = streamOf(file);
    switch (random.nextInt(5)) {
      case 0 -> {
        Files.delete(file);
        return fault("MISSING", stream, first, last);
      }
      case 1 -> {
        edit(file, all -> all.remove(line));
        return fault("MISSING", stream, first + line, first + line);
      }
      case 2 -> {
        edit(file, all -> all.subList(line, all.size()).clear());
        return fault("MISSING", stream, first + line, last);
      }
      case 3 -> {
        alter(file, line);
        return fault("ALTERED", stream, first + line, first + line);
      }
      default -> {
        SampleTrail.rewrite(file, lines.size() - 1, trail.chain);
        return fault("ALTERED", stream, last, last);
      }
    }
  }

  /**
   * Missing records are named exactly. An altered one may be named by the range that was sealed.
   */
  private static boolean covers(String fault, String tampering) {
    if (!tampering.startsWith("ALTERED")) {
      return fault.equals(tampering);
    }
    int numbers = tampering.lastIndexOf(' ') + 1;
    if (!fault.startsWith(tampering.substring(0, numbers))) {
      return false;
    }
    long sequence = Long.parseLong(tampering.substring(tampering.lastIndexOf('-') + 1));
    String[] range = fault.substring(numbers).split("-", -1);
    return Long.parseLong(range[0]) <= sequence && sequence <= Long.parseLong(range[1]);
  }

  /** Kills a real process as soon as its note is in the ledger. */
  private void kill(Object[] prune) throws Exception {
    json(0, prune, "--dry-run")
        .get("files")
        .forEach(uri -> leftBehind.add(Path.of(uri.asText().substring("file:".length()))));
    File ledger = records.resolve("_trail").toFile();
    FilenameFilter notes = (parent, name) -> name.matches("\\d+-prune-.*");
    Set<String> earlier = Set.of(ledger.list(notes));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process process =
        new ProcessBuilder(
                words(
                    java,
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Main.class.getName(),
                    prune))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("prune.log").toFile())
            .start();
    while (process.isAlive() && earlier.containsAll(List.of(ledger.list(notes)))) {
      LockSupport.parkNanos(100_000);
    }
    process.destroyForcibly().waitFor();
    assertThat(ledger.list(notes))
        .as(Files.readString(folder.resolve("prune.log")))
        .anyMatch(note -> !earlier.contains(note));
  }

  /**
   * Leaves what a kill between any two deletions would: the note, some of the files, the old memo.
   */
  private void leaveHalfDone(Object[] prune) throws IOException {
    Map<Path, byte[]> before = new TreeMap<>();
    for (Path file : SampleTrail.under(records)) {
      before.put(file, Files.readAllBytes(file));
    }
    icewake(0, prune);
    Path memo = records.resolve("_trail").resolve("prune.memo");
    Files.delete(memo);
    for (Map.Entry<Path, byte[]> old : before.entrySet()) {
      Path file = old.getKey();
      if (Files.notExists(file) && (file.equals(memo) || random.nextBoolean())) {
        Files.createDirectories(file.getParent());
        Files.write(file, old.getValue());
        leftBehind.add(file);
      }
    }
  }
}
