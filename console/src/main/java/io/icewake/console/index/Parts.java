package io.icewake.console.index;

import io.icewake.console.index.Feed.Span;
import io.icewake.delivery.read.RecordSource.Position;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How far each file or partition has been indexed. */
final class Parts {
  private record Part(int id, Position position) {}

  private final Map<String, Part> parts = new HashMap<>();
  private final Map<String, Part> moved = new HashMap<>();

  Parts(Database database) throws SQLException {
    database.each(
        "SELECT name, id, position, count FROM parts",
        row ->
            parts.put(
                row.text(), new Part(row.integer(), new Position(row.number(), row.number()))));
  }

  /** Whether all that was indexed is gone, as when a user has started afresh. */
  boolean allGone(Map<String, Long> ends) {
    return !parts.isEmpty() && Collections.disjoint(ends.keySet(), parts.keySet());
  }

  /** A part that has shrunk is read again from its start. */
  List<Span> unread(Map<String, Long> ends) {
    List<Span> spans = new ArrayList<>();
    ends.forEach(
        (name, end) -> {
          Part part = parts.get(name);
          Position from =
              part == null || part.position.offset() > end ? Position.START : part.position;
          if (from.offset() < end) {
            spans.add(new Span(name, from, end));
          }
        });
    return spans;
  }

  /** Returns the part's number. */
  int move(String name, Position position) {
    Part known = parts.get(name);
    Part part = new Part(known == null ? parts.size() : known.id, position);
    parts.put(name, part);
    moved.put(name, part);
    return part.id;
  }

  void store(Database database) throws SQLException {
    database.execute(
        "DELETE FROM parts WHERE id IN "
            + Database.set(moved.values().stream().map(Part::id).toList()));
    try (Appender appender = database.appender("parts")) {
      for (Map.Entry<String, Part> entry : moved.entrySet()) {
        Position position = entry.getValue().position;
        appender.add(entry.getValue().id, entry.getKey(), position.offset(), position.count());
      }
    }
    moved.clear();
  }
}
