package io.icewake.model.codec;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each method expects the parser to stand on the first token of its value. */
final class JsonValueReader implements ValueReader {
  private final JsonParser json;

  JsonValueReader(JsonParser json) {
    this.json = json;
  }

  @Override
  public void beginRecord() throws IOException {
    expect(JsonToken.START_OBJECT, "an object");
  }

  @Override
  public @Nullable String nextField() throws IOException {
    String name = json.nextFieldName();
    while (name != null && json.nextToken() == JsonToken.VALUE_NULL) {
      name = json.nextFieldName();
    }
    return name;
  }

  @Override
  public void beginList() throws IOException {
    expect(JsonToken.START_ARRAY, "a list");
  }

  @Override
  public boolean nextItem() throws IOException {
    return json.nextToken() != JsonToken.END_ARRAY;
  }

  @Override
  public String string() throws IOException {
    expect(JsonToken.VALUE_STRING, "a string");
    return json.getText();
  }

  @Override
  public long number() throws IOException {
    expect(JsonToken.VALUE_NUMBER_INT, "a whole number");
    return json.getLongValue();
  }

  @Override
  public boolean flag() throws IOException {
    return json.getBooleanValue();
  }

  @Override
  public Instant time() throws IOException {
    return Instant.parse(string());
  }

  @Override
  public Map<String, String> map() throws IOException {
    Map<String, String> entries = new HashMap<>();
    beginRecord();
    for (String key = nextField(); key != null; key = nextField()) {
      entries.put(key, string());
    }
    return entries;
  }

  @Override
  public void skip() throws IOException {
    json.skipChildren();
  }

  private void expect(JsonToken token, String what) throws IOException {
    if (!json.hasToken(token)) {
      String field = json.currentName();
      throw new JsonParseException(json, (field == null ? "a record" : field) + " must be " + what);
    }
  }
}
