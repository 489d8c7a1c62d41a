package io.icewake.sink.openlineage;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Spells out the identity of an event's dataset, for comparisons. */
public final class OpenLineageNames {
  private OpenLineageNames() {}

  /** Works with Spark's older Jackson too. */
  public static Stream<JsonNode> items(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false);
  }

  /** {@code namespace name = namespace name ...} */
  public static String withSymlinks(JsonNode dataset) {
    return Stream.concat(Stream.of(dataset), items(dataset.at("/facets/symlinks/identifiers")))
        .map(id -> id.get("namespace").asText() + " " + id.get("name").asText())
        .collect(Collectors.joining(" = "));
  }
}
