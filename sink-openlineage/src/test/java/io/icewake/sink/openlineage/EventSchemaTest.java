package io.icewake.sink.openlineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion.VersionFlag;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.RandomRecords;
import io.icewake.model.Status;
import io.openlineage.client.OpenLineageClientUtils;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the events of the sample and of 300 seeded records against the schemas they name. */
class EventSchemaTest {
  private static final List<JsonNode> EVENTS = events();

  private final Map<String, String> schemas = new HashMap<>();

  @Test
  void theLibraryReadsEveryEventBack() {
    assertThat(EVENTS)
        .allSatisfy(
            event ->
                assertThat(OpenLineageClientUtils.runEventFromJson(event.toString()).getJob())
                    .extracting(job -> job.getName())
                    .isEqualTo(event.at("/job/name").asText()));
  }

  @Test
  void ourFacetMatchesItsSchema() throws IOException {
    loadOurSchema();
    List<JsonNode> facets =
        EVENTS.stream()
            .map(event -> event.at("/run/facets/icewake"))
            .filter(JsonNode::isObject)
            .toList();

    assertThat(facets).hasSizeGreaterThan(100);
    assertThat(violations(facets, "_schemaURL")).isEmpty();
  }

  @Test
  void eventsAndFacetsMatchThePublishedSchemas() throws IOException {
    String spec = System.getProperty("openlineage.spec");
    assumeTrue(
        spec != null,
        "The schemas are in no Maven artifact: give -Dopenlineage.spec=<OpenLineage clone>/spec");
    loadOurSchema();
    try (Stream<Path> facets = Files.list(Path.of(spec, "facets"))) {
      for (Path file :
          Stream.concat(facets, Stream.of(Path.of(spec, "OpenLineage.json"))).toList()) {
        if (file.toString().endsWith(".json")) {
          load(Files.readString(file));
        }
      }
    }
    List<JsonNode> facets =
        EVENTS.stream().flatMap(event -> event.findParents("_schemaURL").stream()).toList();

    assertThat(facets).hasSizeGreaterThan(1000);
    assertThat(violations(EVENTS, "schemaURL")).isEmpty();
    assertThat(violations(facets, "_schemaURL")).isEmpty();
  }

  private void loadOurSchema() throws IOException {
    try (InputStream in = Producer.class.getResourceAsStream("IcewakeRunFacet.json")) {
      load(new String(in.readAllBytes(), StandardCharsets.UTF_8));
    }
  }

  private void load(String schema) throws IOException {
    schemas.put(Samples.JSON.readTree(schema).get("$id").asText(), schema);
  }

  private List<String> violations(List<JsonNode> values, String urlField) {
    JsonSchemaFactory factory =
        JsonSchemaFactory.getInstance(
            VersionFlag.V202012,
            builder ->
                builder.schemaLoaders(
                    loaders ->
                        loaders.schemas(
                            id -> {
                              // Fails rather than lets the validator download a schema.
                              assertThat(schemas.keySet()).contains(id);
                              return schemas.get(id);
                            })));
    SchemaValidatorsConfig config =
        SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build();
    return values.stream()
        .flatMap(
            value ->
                factory
                    .getSchema(SchemaLocation.of(value.get(urlField).asText()), config)
                    .validate(value)
                    .stream()
                    .map(message -> value.get(urlField) + " " + message))
        .distinct()
        .toList();
  }

  private static List<JsonNode> events() {
    List<JsonNode> events = new ArrayList<>(Samples.events(Samples.merge()));
    RandomRecords records = new RandomRecords(5);
    for (int i = 0; i < 300; i++) {
      IcewakeRecord.Builder record =
          records.next().toBuilder()
              .startTime(Instant.ofEpochMilli(1_800_000_000_000L + i))
              .durationMillis((long) i);
      if (i % 4 != 0) {
        record.kind(Kind.STATEMENT);
      }
      events.addAll(
          Samples.events((i % 2 == 0 ? record : record.status(Status.SUCCEEDED)).build()));
    }
    return events;
  }
}
