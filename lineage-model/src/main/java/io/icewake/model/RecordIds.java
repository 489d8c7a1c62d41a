package io.icewake.model;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.UUID;

/** Makes version 7 UUIDs, which sort by time. */
public final class RecordIds {
  // Seeded once: drivers that start in the same millisecond must still differ.
  private static final SplittableRandom RANDOM =
      new SplittableRandom(new SecureRandom().nextLong());

  private RecordIds() {}

  public static synchronized String next(Instant time) {
    long high = time.toEpochMilli() << 16 | 0x7000 | RANDOM.nextInt(0x1000);
    long low = RANDOM.nextLong() >>> 2 | Long.MIN_VALUE;
    return new UUID(high, low).toString();
  }
}
