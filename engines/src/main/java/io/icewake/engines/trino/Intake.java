package io.icewake.engines.trino;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.icewake.delivery.HookSettings;
import io.icewake.delivery.Settings;
import io.icewake.engines.Publisher;
import io.icewake.model.IcewakeRecord;
import java.io.IOException;
import java.io.InputStream;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes one event at a time into the journal, from whichever listener it comes. */
public final class Intake {
  static final int MAX_BYTES = 64 << 20;
  static final String TOO_LARGE =
      "an event may have up to 64 MiB, and its query 4 million characters";

  /** A later repeat gets the same id, and readers count an id once. */
  private static final int IDS_REMEMBERED = 100_000;

  private static final ObjectReader READER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxDocumentLength(MAX_BYTES)
                          .maxStringLength(4_000_000)
                          .build())
                  .build())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .withConfigOverride(
              List.class,
              lists -> lists.setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL)))
          .build()
          .readerFor(Event.class);

  /** An event that can never be taken. Its message holds nothing of the event. */
  static final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    final boolean isTooLarge;

    Refusal(String message) {
      super(
          message.equals(TOO_LARGE)
              ? message
              : "this is no event of a completed query: " + message);
      this.isTooLarge = message.equals(TOO_LARGE);
    }
  }

  private final Publisher publisher;
  private final TrinoNames names;
  private final TrinoSql sql;
  private final Set<String> recent = new LinkedHashSet<>();

  /** {@code catalogs} maps Trino's names to Spark's, where they differ. */
  public Intake(Settings settings, Map<String, String> catalogs, Publisher publisher) {
    this.publisher = publisher;
    this.names = new TrinoNames(catalogs, settings.asMap());
    this.sql =
        new TrinoSql(
            settings.get(HookSettings.KEEP_LITERALS), settings.get(HookSettings.MAX_SQL_LENGTH));
  }

  /** Returns false if the journal cannot take it now. */
  boolean take(InputStream json) throws Refusal, IOException, InterruptedException {
    IcewakeRecord record = recordOf(json);
    if (record == null) {
      return true;
    }
    synchronized (recent) {
      if (recent.contains(record.id())) {
        return true;
      } else if (!publisher.publish(record)) {
        return false;
      }
      recent.add(record.id());
      if (recent.size() > IDS_REMEMBERED) {
        recent.remove(recent.iterator().next());
      }
    }
    return true;
  }

  /** Null for the events of a query's start and of its splits. */
  private @Nullable IcewakeRecord recordOf(InputStream json) throws Refusal, IOException {
    Event event = read(json);
    event = event.eventPayload() == null ? event : event.eventPayload();
    Event.Metadata metadata = event.metadata();
    Event.Context context = event.context();
    if (metadata == null && event.taskId() != null) {
      return null;
    } else if (metadata == null || context == null || event.createTime() == null) {
      throw new Refusal("it lacks metadata, context or createTime");
    } else if (event.endTime() == null && !metadata.queryState().matches("FINISHED|FAILED")) {
      return null;
    }
    try {
      return new Query(event, metadata, context, names, sql).record();
    } catch (DateTimeParseException | ArithmeticException e) {
      throw new Refusal("createTime or endTime is no time");
    }
  }

  private static Event read(InputStream json) throws Refusal, IOException {
    try {
      Event event = READER.readValue(json);
      if (event == null) {
        throw new Refusal("it is null");
      }
      return event;
    } catch (JsonProcessingException e) {
      // Jackson's own message may quote the event.
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof StreamConstraintsException) {
          throw new Refusal(TOO_LARGE);
        } else if (cause instanceof NullPointerException) {
          throw new Refusal("it lacks " + cause.getMessage());
        }
      }
      JsonLocation place = e.getLocation();
      throw new Refusal(
          "its JSON is wrong"
              + (place == null ? "" : " near byte " + Math.max(0, place.getByteOffset())));
    }
  }
}
