package io.icewake.endtoend.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.delivery.TestDriver.Contents;
import io.icewake.delivery.read.RecordSource;
import io.icewake.delivery.read.StoredRecord;
import io.icewake.endtoend.Line;
import io.icewake.endtoend.cluster.Child;
import io.icewake.model.Kind;
import io.icewake.testing.SmallDisk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Drivers in turn, under a seeded mix of kills, outages and a small disk, while the trail is sealed
 * and pruned. The sink {@code steady} always works, and {@code flaky} does not.
 */
@Tag("all")
class MixedFaultsTest {
  /** Of which the journal has room for about 400. */
  private static final int STATEMENTS = 700;

  private static final int DRIVERS = 8;
  private static final Pattern ACKNOWLEDGED = Pattern.compile("acknowledged (s\\d+)\\.");

  private enum Fault {
    NONE,
    SPOOL_DOWN,
    DISK_FULL,
    JOURNAL_DELETED
  }

  @TempDir Path home;
  private final long seed = Long.getLong("seed", 20270102);
  private final Random random = new Random(seed);
  private final Set<String> acknowledged = new HashSet<>();
  private final Set<String> acknowledgedWithoutSpool = new HashSet<>();
  private final Set<String> pruned = new HashSet<>();
  private Launcher icewake;
  private Optional<SmallDisk> disk;
  private Path journal;

  @BeforeEach
  void prepare() throws Exception {
    icewake = new Launcher(home, "3.5");
    disk = SmallDisk.mount(home.resolve("disk"), 4);
    journal = disk.map(SmallDisk::root).orElse(home.resolve("disk")).resolve("journal");
    KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    icewake.file("seal.pem", pem("PRIVATE", keys.getPrivate().getEncoded()));
    icewake.file("public.pem", pem("PUBLIC", keys.getPublic().getEncoded()));
  }

  @AfterEach
  void unmount() throws IOException {
    if (disk.isPresent()) {
      disk.get().close();
    }
  }

  @Test
  void everyAcknowledgedRecordArrivesOrIsCountedAndOnlyTamperingShows() throws Exception {
    List<Fault> faults = new ArrayList<>();
    for (int i = 0; i < DRIVERS; i++) {
      faults.add(Fault.values()[i % Fault.values().length]);
    }
    Collections.shuffle(faults, random);
    for (int i = 0; i < DRIVERS; i++) {
      runDriver(i, faults.get(i));
      if (random.nextBoolean()) {
        icewake.output("seal", "steady", "--key", "seal.pem");
      }
      if (i == DRIVERS / 2) {
        replay();
        prune(i);
      }
    }
    replay();
    icewake.output("seal", "steady", "--key", "seal.pem");

    Set<String> steady = new HashSet<>(read("steady").statementIds());
    assertThat(pruned).as("seed %d", seed).isNotEmpty().doesNotContainAnyElementsOf(steady);
    steady.addAll(pruned);
    assertThat(without(acknowledged, steady)).as("seed %d", seed).isEmpty();
    assertThat(faultsOf("steady", "--public-key", "public.pem")).as("seed %d", seed).isEmpty();
    checkTheFlakySink(steady);
    checkTampering();
  }

  private void runDriver(int number, Fault fault) throws Exception {
    setWorking("flaky", random.nextInt(4) == 0);
    setWorking("spool", fault != Fault.SPOOL_DOWN);
    Path ballast = journal.resolveSibling("ballast");
    if (fault == Fault.DISK_FULL && disk.isPresent()) {
      Files.write(ballast, new byte[(int) disk.get().root().toFile().getUsableSpace()]);
    }
    List<String> arguments = new ArrayList<>(List.of(PublishingDriver.class.getName()));
    arguments.addAll(List.of("" + number * STATEMENTS, "" + STATEMENTS, "" + (20 - number)));
    arguments.addAll(settings());
    List<Path> classPath = new ArrayList<>(List.of(Line.SPARK_3_5.hookJar()));
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .forEach(entry -> classPath.add(Path.of(entry)));
    try (Child driver = Child.start(home, Child.java(home, classPath, arguments))) {
      driver.awaitOutput("s" + (number * STATEMENTS + 50 + random.nextInt(200)) + ".");
      if (fault == Fault.JOURNAL_DELETED) {
        deleteNewestStream();
      }
      driver.awaitOutput("s" + (number * STATEMENTS + 500 + random.nextInt(150)) + ".");
      if (fault != Fault.DISK_FULL) {
        assertThat(disk.map(SmallDisk::used).orElse(0.0)).as("seed %d", seed).isLessThan(0.8);
      }
      setWorking("flaky", random.nextInt(3) == 0);
      if (fault == Fault.DISK_FULL || random.nextInt(3) == 0) {
        driver.closeInput();
        driver.awaitSuccess();
      } else {
        killOutsideMemory(driver);
      }
      ACKNOWLEDGED
          .matcher(driver.output())
          .results()
          .map(id -> id.group(1))
          .forEach(
              id -> {
                acknowledged.add(id);
                if (fault == Fault.SPOOL_DOWN) {
                  acknowledgedWithoutSpool.add(id);
                }
              });
    }
    Files.deleteIfExists(ballast);
  }

  /** A kill loses what only memory has. That has its own test, and would hide other losses here. */
  private void killOutsideMemory(Child driver) {
    driver.await(
        "the journal to be on disk",
        () -> {
          driver.signal("STOP");
          boolean onDisk = !Files.exists(newestStream().resolve("continued-in-memory"));
          driver.signal(onDisk ? "KILL" : "CONT");
          return onDisk;
        });
    driver.awaitExit();
  }

  private Path newestStream() {
    return Collections.max(List.of(journal.toFile().listFiles(File::isDirectory))).toPath();
  }

  private void deleteNewestStream() throws IOException {
    for (File file : newestStream().toFile().listFiles((folder, name) -> name.contains("."))) {
      Files.deleteIfExists(file.toPath());
    }
  }

  private List<String> settings() {
    return List.of(
        "journal.dir=" + journal,
        "journal.maxSize=1m",
        "spool.dir=" + home.resolve("spool"),
        "flush.timeout=8s",
        "sinks=steady,flaky",
        "sink.steady.type=file",
        "sink.steady.path=" + home.resolve("steady"),
        "sink.flaky.type=file",
        "sink.flaky.format=avro",
        "sink.flaky.path=" + home.resolve("flaky"));
  }

  /** Makes the name lead to its folder, or to a file in which nothing can be created. */
  private void setWorking(String name, boolean works) throws IOException {
    Path target =
        works
            ? Files.createDirectories(home.resolve(name + "-store"))
            : Files.writeString(home.resolve("outage"), "");
    Path link = Files.createSymbolicLink(home.resolve("next"), target);
    Files.move(link, home.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Its exit code is left aside: it is 1 if a killed driver had dropped records. */
  private void replay() throws Exception {
    setWorking("flaky", true);
    setWorking("spool", true);
    String lines =
        settings().stream()
            .map(line -> "spark.icewake." + line + "\n")
            .collect(Collectors.joining());
    Launcher.Outcome outcome =
        icewake.run("replay", "--properties-file", icewake.file("driver.conf", lines));
    assertThat(journal).as(outcome.toString()).isDirectoryNotContaining("glob:**.v1");
  }

  private void prune(int lastDriver) throws Exception {
    LocalDate before = LocalDate.now(ZoneOffset.UTC).minusDays(19 - random.nextInt(lastDriver));
    Instant limit = before.atStartOfDay(ZoneOffset.UTC).toInstant();
    read("steady").records.stream()
        .filter(record -> record.startTime().isBefore(limit))
        .forEach(record -> pruned.add(record.id()));
    icewake.output("prune", "steady", "--before", limit.toString(), "--key", "seal.pem");
  }

  /** It may lack only what came while the spool was down too, and `verify` must count that. */
  private void checkTheFlakySink(Set<String> published) throws Exception {
    Contents flaky = read("flaky");
    Set<String> absent = without(published, new HashSet<>(flaky.statementIds()));
    absent.removeIf(id -> !acknowledged.contains(id));
    assertThat(without(absent, acknowledgedWithoutSpool)).as("seed %d", seed).isEmpty();
    long counted = 0;
    for (String finding : flaky.findings()) {
      assertThat(finding).as("seed %d", seed).matches("(MISSING|RECOVERED) .*");
      String[] words = finding.split("[ -]", -1);
      // Record 0 opens a stream, and is no statement.
      long first = Math.max(1, Long.parseLong(words[1]));
      counted += words[0].equals("MISSING") ? Long.parseLong(words[2]) - first + 1 : 0;
    }
    assertThat(counted).as("seed %d", seed).isEqualTo(absent.size());
  }

  private void checkTampering() throws Exception {
    List<StoredRecord> all = read("steady").stored;
    Map<String, Long> copies =
        all.stream().collect(Collectors.groupingBy(s -> s.record().id(), Collectors.counting()));
    List<StoredRecord> single =
        all.stream()
            .filter(s -> s.record().kind() == Kind.STATEMENT && copies.get(s.record().id()) == 1)
            .toList();
    StoredRecord edited = single.get(random.nextInt(single.size() / 3));
    StoredRecord removed = single.get(single.size() - 1 - random.nextInt(single.size() / 3));
    rewrite(edited, line -> line.replace("\"etl\"", "\"eve\""));
    rewrite(removed, line -> "");

    assertThat(faultsOf("steady", "--public-key", "public.pem"))
        .as("seed %d", seed)
        .satisfiesExactlyInAnyOrder(
            fault -> assertThat(fault).contains("altered", place(edited)),
            fault -> assertThat(fault).contains("missing", place(removed)));
  }

  private static String place(StoredRecord stored) {
    return stored.record().stream() + ", record " + stored.record().sequence() + ":";
  }

  private static void rewrite(StoredRecord stored, UnaryOperator<String> change)
      throws IOException {
    Path file = Path.of(stored.part().substring("file:".length()));
    List<String> lines = new ArrayList<>(Files.readAllLines(file));
    lines.set((int) stored.line() - 1, change.apply(lines.get((int) stored.line() - 1)));
    Files.write(file, lines);
  }

  private List<String> faultsOf(String... arguments) throws Exception {
    String[] command =
        Stream.concat(Stream.of("verify"), Stream.of(arguments)).toArray(String[]::new);
    Launcher.Outcome outcome = icewake.run(command);
    List<String> faults = outcome.out().lines().filter(line -> line.startsWith("FAULT")).toList();
    assertThat(outcome.code()).as(outcome.toString()).isEqualTo(faults.isEmpty() ? 0 : 1);
    return faults;
  }

  private Contents read(String sink) throws IOException {
    return Contents.of(RecordSource.open(home.resolve(sink).toString(), Map.of(), null));
  }

  private static Set<String> without(Set<String> all, Set<String> some) {
    return all.stream()
        .filter(id -> !some.contains(id))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static String pem(String kind, byte[] key) {
    return "-----BEGIN %1$s KEY-----\n%2$s\n-----END %1$s KEY-----\n"
        .formatted(kind, Base64.getEncoder().encodeToString(key));
  }
}
