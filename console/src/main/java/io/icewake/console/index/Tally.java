package io.icewake.console.index;

import io.icewake.console.output.Fields;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Counts keys in memory and appends the counts to a table. The table is summed up whenever it has
 * doubled, which keeps all loads together linear and spares a small load any search.
 */
final class Tally<K extends Record> {
  private static final long SMALL_TABLE = 20_000;

  private final String table;
  private final Function<K, ? extends Record> columns;
  private final Map<K, Counts> counts = new HashMap<>();

  private static final class Counts {
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    long count;
  }

  Tally(String table) {
    this(table, key -> key);
  }

  Tally(String table, Function<K, ? extends Record> columns) {
    this.table = table;
    this.columns = columns;
  }

  void add(K key, Instant time) {
    Counts seen = counts.computeIfAbsent(key, unused -> new Counts());
    long millis = time.toEpochMilli();
    seen.first = Math.min(seen.first, millis);
    seen.last = Math.max(seen.last, millis);
    seen.count++;
  }

  int size() {
    return counts.size();
  }

  void store(Database database) throws SQLException {
    if (counts.isEmpty()) {
      return;
    }
    try (Appender appender = database.appender(table)) {
      for (Map.Entry<K, Counts> entry : counts.entrySet()) {
        List<@Nullable Object> row = new ArrayList<>(Fields.values(columns.apply(entry.getKey())));
        Counts seen = entry.getValue();
        Collections.addAll(row, seen.first, seen.last, seen.count);
        appender.add(row.toArray());
      }
    }
    counts.clear();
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
