package io.icewake.console.index;

import io.icewake.model.Dataset;
import io.icewake.model.DatasetType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the datasets. Which of them are one table is decided when a question is asked. */
final class Datasets {
  private record Key(String name, @Nullable String uuid, DatasetType type) {}

  private final Map<Key, Integer> ids = new HashMap<>();
  private final Map<Key, Integer> added = new LinkedHashMap<>();

  Datasets(Database database) throws SQLException {
    DatasetType[] types = DatasetType.values();
    database.each(
        "SELECT name, uuid, type, id FROM datasets",
        row -> ids.put(new Key(row.text(), row.optionalText(), row.symbol(types)), row.integer()));
  }

  int id(Dataset dataset) {
    Key key = new Key(dataset.name(), dataset.uuid(), dataset.type());
    Integer id = ids.get(key);
    if (id == null) {
      id = ids.size();
      ids.put(key, id);
      added.put(key, id);
    }
    return id;
  }

  void store(Database database) throws SQLException {
    try (Appender appender = database.appender("datasets")) {
      for (Map.Entry<Key, Integer> entry : added.entrySet()) {
        Key key = entry.getKey();
        appender.add(entry.getValue(), key.name, key.uuid, key.type);
      }
    }
    added.clear();
  }
}
