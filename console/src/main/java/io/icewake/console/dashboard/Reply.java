package io.icewake.console.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.console.output.Csv;
import io.icewake.console.output.Json;
import java.util.List;
import java.util.Map;

/** A response. */
final class Reply {
  static final String JSON = "application/json";
  static final String CSV = "text/csv";

  final int status;
  final String type;
  final byte[] body;

  Reply(int status, String type, byte[] body) {
    this.status = status;
    this.type = type;
    this.body = body;
  }

  static Reply of(int status, String type, String body) {
    return new Reply(status, type, body.getBytes(UTF_8));
  }

  static Reply json(Object value) {
    return of(200, JSON, Json.encode(value));
  }

  static Reply csv(Class<? extends Record> type, List<? extends Record> rows) {
    // Without the byte order mark, Excel reads UTF-8 as the local code page.
    return of(200, CSV, "\uFEFF" + Csv.of(type, rows));
  }

  static Reply error(int status, String message) {
    return of(status, JSON, Json.encode(Map.of("message", message)));
  }
}
