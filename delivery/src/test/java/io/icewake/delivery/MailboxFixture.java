package io.icewake.delivery;

import io.icewake.delivery.Mailboxes.Mailbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A driver with one sink, {@code main}, and ways to get at its files. */
abstract class MailboxFixture {
  @TempDir Path folder;
  final Mailbox mailbox = new Mailbox();
  TestDriver driver;
  Path journal;

  @BeforeEach
  void configure() {
    journal = folder.resolve("journal");
    driver = mailbox.serve(new TestDriver(folder), "main").set("sinks", "main");
    driver.set("flush.timeout", "2min");
  }

  /** Starts with the sink down, and with a flush that soon gives up. */
  Delivery startInOutage() {
    mailbox.behaviour = Mailboxes.FAILS;
    Delivery delivery = driver.set("flush.timeout", "100ms").start();
    driver.set("flush.timeout", "2min");
    return delivery;
  }

  /** Leaves the journal as a kill at this moment would, and no spool; then mends the sink. */
  void kill(Delivery delivery) throws Exception {
    Path image = folder.resolve("image");
    copy(journal, image);
    delivery.close();
    awaitThreads();
    delete(journal);
    delete(folder.resolve("spool"));
    Files.move(image, journal);
    mailbox.behaviour = Mailboxes.WORKS;
  }

  static void awaitThreads() throws Exception {
    TestDriver.await(
        "all threads to end",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("icewake-")));
  }

  List<Replay.Outcome> replay() throws IOException {
    return new Replay(driver.settings()).run(Duration.ZERO);
  }

  static List<Path> files(Path root, String ending) throws IOException {
    // Not Files.walk, which fails when a file goes while it looks.
    File[] children = root.toFile().listFiles();
    if (children == null) {
      return Files.isRegularFile(root) && root.toString().endsWith(ending)
          ? List.of(root)
          : List.of();
    }
    List<Path> found = new ArrayList<>();
    for (File child : children) {
      found.addAll(files(child.toPath(), ending));
    }
    found.sort(null);
    return found;
  }

  static void copy(Path from, Path to) throws IOException {
    for (Path file : files(from, "")) {
      Path target = to.resolve(from.relativize(file).toString());
      Files.createDirectories(target.getParent());
      Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  static void delete(Path root) throws IOException {
    if (Files.exists(root)) {
      try (Stream<Path> all = Files.walk(root)) {
        for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
