package io.icewake.console.index;

import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Tells a redelivered record from a new one. A copy has the time of its original, so only the hours
 * that a load touches are fetched, as 64-bit hashes.
 */
final class SeenIds {
  private static final long HOUR = 3_600_000;

  private final Database database;
  private final long storedUntil;
  private final Map<Long, LongSet> hours = new HashMap<>();
  private long size;

  SeenIds(Database database) throws SQLException {
    this.database = database;
    this.storedUntil = database.number("SELECT max(time) FROM statements");
  }

  static long hash(UUID id) {
    return Digest.mix(id.getMostSignificantBits()) ^ id.getLeastSignificantBits();
  }

  /** Returns whether the record is new. */
  boolean add(long hash, Instant time) throws SQLException {
    long start = Math.floorDiv(time.toEpochMilli(), HOUR) * HOUR;
    LongSet hour = hours.get(start);
    if (hour == null) {
      hour = fetch(start);
      hours.put(start, hour);
      size += hour.size();
    }
    size++;
    return hour.add(hash);
  }

  long size() {
    return size;
  }

  private LongSet fetch(long start) throws SQLException {
    LongSet hour = new LongSet();
    if (start <= storedUntil) {
      database.each(
          "SELECT id_hash FROM statements WHERE time >= ? AND time < ?",
          row -> hour.add(row.number()),
          start,
          start + HOUR);
    }
    return hour;
  }
}
