package io.icewake.delivery;

import io.icewake.delivery.Orphans.Orphan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers to one sink what other drivers have left for it, in the journal and in the spool. In a
 * driver it has a thread of its own, so that an old backlog delays no new record.
 */
final class Recovery extends Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
  private static final long INTERVAL = TimeUnit.MINUTES.toNanos(10);

  final Courier courier;
  private final ConfiguredSink sink;
  private final Environment environment;
  private final Orphans orphans;
  private final ApplicationUser user;

  Recovery(
      ConfiguredSink sink,
      Environment environment,
      Orphans orphans,
      ApplicationUser user,
      ClassLoader loader) {
    super("recovery-" + sink.name(), loader);
    this.sink = sink;
    this.environment = environment;
    this.orphans = orphans;
    this.user = user;
    this.courier = new Courier(sink, user);
  }

  @Override
  public void run() {
    List<String> known = List.of();
    do {
      List<String> problems = recover();
      if (!problems.equals(known)) {
        for (String problem : problems) {
          LOG.warn("Icewake left records of earlier drivers for sink {}: {}", sink.name(), problem);
        }
      }
      known = problems;
      pause(INTERVAL);
    } while (!isFinishing());
  }

  /** Returns what went wrong. */
  List<String> recover() {
    List<String> problems = new ArrayList<>();
    long before = courier.records();
    try {
      List<String> recovered = new ArrayList<>();
      for (StreamFolder folder : StreamFolder.list(environment.journalDir())) {
        try {
          if (drain(folder, problems)) {
            recovered.add(folder.stream);
          }
        } catch (IOException e) {
          problems.add("cannot read " + folder.path + ": " + e);
        }
      }
      user.call(new SpoolDrain(recovered));
    } catch (CancellationException e) {
      problems.add(String.valueOf(e.getMessage()));
    } catch (Throwable failure) {
      problems.add("cannot read " + environment.spoolDir() + ": " + sink.describe(failure));
    } finally {
      courier.close();
    }
    if (courier.records() > before) {
      LOG.info(
          "Icewake delivered {} records of earlier drivers to sink {}",
          courier.records() - before,
          sink.name());
    }
    return problems;
  }

  private boolean drain(StreamFolder folder, List<String> problems) throws IOException {
    Orphan orphan = orphans.claim(folder, sink.id);
    if (orphan == null) {
      return false;
    }
    try {
      Path file = folder.cursor(sink.id);
      Segment first = orphan.segments.from(0);
      Cursor cursor = Cursor.resume(file, sink.destination, first == null ? 0 : first.base);
      try {
        while (cursor.offset() < orphan.segments.end()) {
          cursor.moveTo(courier.deliver(orphan.segments, cursor.offset()));
        }
      } finally {
        cursor.close();
      }
      if (orphan.finished) {
        Files.delete(file);
      } else {
        problems.add("closing " + folder.path + " needs its " + DeliverySettings.KEY_FILE.key());
      }
      return true;
    } finally {
      orphans.release(orphan);
    }
  }

  @Override
  void finish() {
    // These records are safe where they are, so a failing sink is no reason to hold up the exit.
    courier.hurry(Duration.ZERO);
    super.finish();
  }

  @Override
  void cancel() {
    courier.cancel();
    super.cancel();
  }

  private final class SpoolDrain implements ApplicationUser.Action<Boolean> {
    private final List<String> recovered;

    SpoolDrain(List<String> recovered) {
      this.recovered = recovered;
    }

    @Override
    public Boolean run() throws IOException {
      try (Spool spool = new Spool(environment)) {
        for (Spool.Piece piece : spool.pieces(sink.id)) {
          StreamFolder original = new StreamFolder(environment.journalDir(), piece.stream());
          if (recovered.contains(piece.stream())) {
            spool.delete(piece);
          } else if (!Files.exists(original.cursor(sink.id))) {
            Segments segments = spool.load(piece);
            for (long offset = 0; offset < segments.end(); ) {
              offset = courier.deliver(segments, offset);
            }
            spool.delete(piece);
          }
        }
      }
      return true;
    }
  }
}
