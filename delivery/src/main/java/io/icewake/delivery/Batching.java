package io.icewake.delivery;

import java.time.Duration;

/**
 * When a sink is written to and flushed.
 *
 * @param delay how long a record may wait for company
 * @param bytes how much JSON ends the wait, and about the most that is written between two flushes
 */
public record Batching(Duration delay, long bytes) {
  public static final Batching AT_ONCE = new Batching(Duration.ZERO, 1 << 20);
}
