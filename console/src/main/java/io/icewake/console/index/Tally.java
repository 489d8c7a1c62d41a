package io.icewake.console.index;

import io.icewake.console.output.Fields;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts keys in memory and appends the counts to a table. The table is summed up whenever it has
 * doubled, which keeps all loads together linear and spares a small load any search.
 */
final class Tally<K extends Tally.Key> {
  private static final long SMALL_TABLE = 20_000;
  // A slot of the hash table, which fits in one cache line.
  private static final int DIGEST = 0;
  private static final int FIRST = 1;
  private static final int LAST = 2;
  private static final int COUNT = 3;
  private static final int SLOT = 4;

  /** A record whose components are the table's first columns, unless {@link #row} gives others. */
  interface Key {
    Digest digest();

    default Record row() {
      return (Record) this;
    }
  }

  private final String table;
  private final List<K> keys = new ArrayList<>();
  private long[] slots = new long[16 * SLOT];

  Tally(String table) {
    this.table = table;
  }

  void add(K key, Instant time) {
    long digest = key.digest().value();
    long millis = time.toEpochMilli();
    int at = find(digest);
    if (slots[at + COUNT]++ > 0) {
      slots[at + FIRST] = Math.min(slots[at + FIRST], millis);
      slots[at + LAST] = Math.max(slots[at + LAST], millis);
      return;
    }
    slots[at + DIGEST] = digest;
    slots[at + FIRST] = millis;
    slots[at + LAST] = millis;
    keys.add(key);
    if (keys.size() > slots.length / SLOT / 3 * 2) {
      grow();
    }
  }

  private int find(long digest) {
    int at = (int) digest * SLOT & (slots.length - 1);
    while (slots[at + COUNT] > 0 && slots[at + DIGEST] != digest) {
      at = (at + SLOT) & (slots.length - 1);
    }
    return at;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[old.length * 2];
    for (int at = 0; at < old.length; at += SLOT) {
      if (old[at + COUNT] > 0) {
        System.arraycopy(old, at, slots, find(old[at + DIGEST]), SLOT);
      }
    }
  }

  int size() {
    return keys.size();
  }

  void store(Database database) throws SQLException {
    if (keys.isEmpty()) {
      return;
    }
    try (Appender appender = database.appender(table)) {
      for (K key : keys) {
        int at = find(key.digest().value());
        List<@Nullable Object> row = Fields.values(key.row());
        Collections.addAll(row, slots[at + FIRST], slots[at + LAST], slots[at + COUNT]);
        appender.add(row.toArray());
      }
    }
    keys.clear();
    Arrays.fill(slots, 0);
    long summed = database.number("SELECT max(size) FROM tallies WHERE name = ?", table);
    if (database.number("SELECT count(*) FROM " + table) > 2 * summed + SMALL_TABLE) {
      sumUp(database);
    }
  }

  private void sumUp(Database database) throws SQLException {
    database.execute(
        """
        CREATE OR REPLACE TABLE %1$s AS
        SELECT * EXCLUDE (first, last, count), min(first) AS first, max(last) AS last,
               sum(count)::BIGINT AS count
        FROM %1$s GROUP BY ALL ORDER BY 1, 2"""
            .formatted(table));
    database.execute("INSERT INTO tallies SELECT ?, count(*) FROM " + table, table);
  }
}
