package io.icewake.delivery;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that looks after a driver in trouble: it copies to the spool what a stuck sink lacks,
 * and retries a failed disk. Its last round copies all that is undelivered.
 */
final class Spooler extends Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Spooler.class);
  private static final long SHORTEST_INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);

  private final Environment environment;
  private final Journal journal;
  private final List<Pump> pumps;
  private final ApplicationUser user;
  private final Duration after;

  /** For each sink that has pieces in the spool, the offset at which they end. */
  private final Map<Pump, Long> spooled = new ConcurrentHashMap<>();

  private boolean failing;

  Spooler(
      Environment environment,
      Journal journal,
      List<Pump> pumps,
      ApplicationUser user,
      Duration after,
      ClassLoader loader) {
    super("spool", loader);
    this.environment = environment;
    this.journal = journal;
    this.pumps = pumps;
    this.user = user;
    this.after = after;
  }

  boolean hasAllOf(Pump pump) {
    return spooled.getOrDefault(pump, 0L) >= journal.recordsEnd();
  }

  @Override
  public void run() {
    for (boolean last = false; !last; ) {
      pause(Math.max(SHORTEST_INTERVAL, after.toNanos() / 3));
      last = isFinishing();
      journal.mend();
      for (Pump pump : pumps) {
        pump.notice();
        boolean copy = (last || pump.isStuckFor(after)) && !pump.isCaughtUp() && !hasAllOf(pump);
        if (copy || pump.cursor.offset() >= spooled.getOrDefault(pump, Long.MAX_VALUE)) {
          tend(pump, copy);
        }
      }
    }
  }

  private void tend(Pump pump, boolean copy) {
    try {
      user.call(
          () -> {
            try (Spool spool = new Spool(environment)) {
              deleteDelivered(spool, pump);
              if (copy) {
                copy(spool, pump);
              }
            }
            return true;
          });
      failing = false;
    } catch (Throwable failure) {
      if (!failing) {
        LOG.error(
            "Icewake cannot use its spool {}: {}",
            environment.spoolDir(),
            pump.sink.describe(failure));
      }
      failing = true;
    }
  }

  private void deleteDelivered(Spool spool, Pump pump) throws IOException {
    long delivered = pump.cursor.offset();
    if (delivered >= spooled.getOrDefault(pump, Long.MAX_VALUE)) {
      spool.deleteUpTo(pump.sink.id, journal.segments.stream, delivered);
      spooled.remove(pump);
    }
  }

  private void copy(Spool spool, Pump pump) throws IOException {
    if (!spooled.containsKey(pump)) {
      spool.describe(pump.sink);
    }
    long end = journal.recordsEnd();
    long offset = spooled.getOrDefault(pump, 0L);
    while ((offset = Math.max(offset, pump.cursor.offset())) < end) {
      offset = spool.copy(pump.sink, journal.segments, offset);
      spooled.put(pump, offset);
    }
  }
}
