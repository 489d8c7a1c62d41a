package io.icewake.sink.openlineage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.delivery.Entry;
import io.icewake.delivery.Settings;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.codec.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A MERGE that uses most of the record, and the way from a record to its JSON events. */
final class Samples {
  static final ObjectMapper JSON = new ObjectMapper();

  private Samples() {}

  static IcewakeRecord merge() {
    try (InputStream in = Samples.class.getResourceAsStream("merge-record.json")) {
      return JsonCodec.decode(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Settings settings(Map<String, String> configuration) {
    return Settings.of(configuration).forSink("ol");
  }

  static List<JsonNode> events(IcewakeRecord record) {
    return events(record, Map.of());
  }

  static List<JsonNode> events(IcewakeRecord record, Map<String, String> configuration) {
    List<JsonNode> events = new ArrayList<>();
    try {
      for (byte[] line :
          new OpenLineageFormatFactory().create(settings(configuration)).encode(Entry.of(record))) {
        events.add(JSON.readTree(line));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return events;
  }

  static JsonNode end(IcewakeRecord record) {
    return events(record).get(1);
  }
}
