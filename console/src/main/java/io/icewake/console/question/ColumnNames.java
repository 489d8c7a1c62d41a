package io.icewake.console.question;

import io.icewake.console.index.Database;
import io.icewake.model.ChangeType;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows top-level columns through their renames. */
final class ColumnNames {
  private record Rename(long time, String from, String to) {}

  private final Tables tables;
  private final Map<String, List<Rename>> renames = new HashMap<>();

  ColumnNames(Database database, Tables tables, Instant asOf) throws SQLException {
    this.tables = tables;
    database.each(
        """
        SELECT dataset, time, old_value, new_value FROM changes
        WHERE type = ? AND time <= ? AND dataset IS NOT NULL AND subject IN (old_value, new_value)
        ORDER BY time, position""",
        row ->
            renames
                .computeIfAbsent(tables.identity(row.integer()), unused -> new ArrayList<>())
                .add(new Rename(row.number(), row.text(), row.text())),
        ChangeType.COLUMN_RENAMED,
        asOf);
  }

  /** The latest name of the column that had this one at that time. */
  String latest(int dataset, String name, Instant time) {
    String latest = name;
    for (Rename rename : renames.getOrDefault(tables.identity(dataset), List.of())) {
      if (rename.time > time.toEpochMilli() && rename.from.equals(latest)) {
        latest = rename.to;
      }
    }
    return latest;
  }

  /** Every name that a column of the table has had before a rename. */
  List<String> earlier(Table table, String column) {
    List<String> names = new ArrayList<>();
    for (int dataset : table.ids()) {
      for (Rename rename : renames.getOrDefault(tables.identity(dataset), List.of())) {
        Instant before = Instant.ofEpochMilli(rename.time - 1);
        if (latest(dataset, rename.from, before).equalsIgnoreCase(column)) {
          names.add(rename.from);
        }
      }
    }
    return names;
  }

  boolean hasRenames(int dataset) {
    return renames.containsKey(tables.identity(dataset));
  }
}
