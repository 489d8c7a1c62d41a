package io.icewake.console.load;

import io.icewake.console.output.Json;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.connector.read.streaming.Offset;

/** The stream's offset in a checkpoint: the length of each file, or each partition's end. */
final class Ends extends Offset {
  private static final int VERSION = 1;

  final Map<String, Long> byPart;

  Ends(Map<String, Long> byPart) {
    this.byPart = new TreeMap<>(byPart);
  }

  static Ends parse(String json) {
    Map<String, Object> offset = Json.decode(json);
    if (!Integer.valueOf(VERSION).equals(offset.get("version"))
        || !(offset.get("ends") instanceof Map<?, ?> stored)) {
      throw new IllegalStateException("The checkpoint is of a later release of Icewake");
    }
    Map<String, Long> ends = new TreeMap<>();
    stored.forEach((part, end) -> ends.put(part.toString(), ((Number) end).longValue()));
    return new Ends(ends);
  }

  /** Where to go on in a part that now ends at {@code end}; one that has shrunk starts again. */
  long start(String part, long end) {
    long reached = byPart.getOrDefault(part, 0L);
    return reached > end ? 0 : reached;
  }

  @Override
  public String json() {
    return Json.encode(new TreeMap<>(Map.of("version", VERSION, "ends", byPart)));
  }
}
