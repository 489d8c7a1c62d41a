package io.icewake.delivery;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.LongSupplier;

/** The thread that delivers the driver's own stream to one sink. It sleeps until there is work. */
final class Pump extends Worker implements LongSupplier {
  private static final long NEVER = Long.MAX_VALUE;

  final ConfiguredSink sink;
  final Cursor cursor;
  private final Journal journal;
  private final List<Cursor> allCursors;
  private final Courier courier;

  private volatile long wakeAt = NEVER;
  private volatile long busySince = NEVER;

  Pump(
      ConfiguredSink sink,
      Cursor cursor,
      Journal journal,
      List<Cursor> allCursors,
      ApplicationUser user,
      ClassLoader loader) {
    super("sink-" + sink.name(), loader);
    this.sink = sink;
    this.cursor = cursor;
    this.journal = journal;
    this.allCursors = allCursors;
    this.courier = new Courier(sink, user);
  }

  /** Called after each append. Most calls only compare two numbers. */
  void notice() {
    if (journal.recordsEnd() >= wakeAt) {
      wakeAt = NEVER;
      wake();
    }
  }

  @Override
  public void run() {
    try {
      // Finishing is read first: by then the closing record is in the journal.
      while (!(isFinishing() && isCaughtUp())) {
        await(cursor.offset() + 1, NEVER / 2);
        await(cursor.offset() + sink.batching.bytes(), sink.batching.delay().toNanos());
        busySince = System.nanoTime();
        cursor.moveTo(courier.deliver(journal.segments, cursor.offset()));
        busySince = NEVER;
        // Once cancelled, the cursor is no longer saved, and recovery starts from the saved one.
        if (!courier.isCancelled()) {
          trim();
        }
      }
    } catch (CancellationException e) {
      busySince = NEVER;
    } finally {
      courier.close();
    }
  }

  private void await(long offset, long nanos) {
    long end = System.nanoTime() + nanos;
    for (long left = nanos; left > 0 && !isFinishing(); left = end - System.nanoTime()) {
      wakeAt = offset;
      if (journal.recordsEnd() >= offset) {
        break;
      }
      park(left);
    }
    wakeAt = NEVER;
  }

  private void trim() {
    long delivered = NEVER;
    for (Cursor other : allCursors) {
      delivered = Math.min(delivered, other.offset());
    }
    journal.trim(delivered);
  }

  boolean isCaughtUp() {
    return cursor.offset() >= journal.recordsEnd();
  }

  boolean isStuckFor(Duration time) {
    long since = busySince;
    return since != NEVER && System.nanoTime() - since >= time.toNanos();
  }

  /** The lag, in records. */
  @Override
  public long getAsLong() {
    long delivered = courier.lastSequence();
    return journal.lastSequence() - delivered;
  }

  @Override
  void finish() {
    courier.hurry(Duration.ofNanos(NEVER));
    super.finish();
  }

  @Override
  void cancel() {
    courier.cancel();
    super.cancel();
  }
}
