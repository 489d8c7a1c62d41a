package io.icewake.sink.openlineage;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells out the identity of an event's dataset, for comparisons. */
public final class OpenLineageNames {
  private OpenLineageNames() {}

  /** {@code namespace name = namespace name ...} */
  public static String withSymlinks(JsonNode dataset) {
    return Stream.concat(
            Stream.of(dataset), dataset.at("/facets/symlinks/identifiers").valueStream())
        .map(id -> id.get("namespace").asText() + " " + id.get("name").asText())
        .collect(Collectors.joining(" = "));
  }
}
