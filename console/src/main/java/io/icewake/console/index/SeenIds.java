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
    return (mix(id.getMostSignificantBits()) ^ id.getLeastSignificantBits());
  }

  /** Returns whether the record is new. */
  boolean add(long hash, Instant time) throws SQLException {
    long start = Math.floorDiv(time.toEpochMilli(), HOUR) * HOUR;
    LongSet hour = hours.get(start);
    if (hour == null) {
      hour = fetch(start);
      hours.put(start, hour);
      size += hour.size;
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

  private static long mix(long value) {
    long mixed = (value ^ value >>> 31) * 0x9e3779b97f4a7c15L;
    return mixed ^ mixed >>> 29;
  }

  /** Takes a fifth of the memory of a set of boxed numbers. */
  private static final class LongSet {
    private long[] slots = new long[16];
    private boolean hasZero;
    private int size;

    boolean add(long value) {
      if (value == 0) {
        boolean isNew = !hasZero;
        hasZero = true;
        return isNew;
      }
      int slot = find(value);
      if (slots[slot] == value) {
        return false;
      }
      slots[slot] = value;
      if (++size > slots.length / 4 * 3) {
        long[] old = slots;
        slots = new long[old.length * 2];
        for (long kept : old) {
          slots[find(kept)] = kept;
        }
      }
      return true;
    }

    private int find(long value) {
      int slot = (int) mix(value) & (slots.length - 1);
      while (slots[slot] != 0 && slots[slot] != value) {
        slot = (slot + 1) & (slots.length - 1);
      }
      return slot;
    }
  }
}
