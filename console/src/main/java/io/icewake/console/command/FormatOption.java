package io.icewake.console.command;

import io.icewake.console.output.Csv;
import io.icewake.console.output.Json;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Option;

/** The choice between text for people and data for programs. */
public final class FormatOption {
  enum Format {
    TEXT,
    JSON,
    CSV
  }

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), json or csv.")
  Format chosen = Format.TEXT;

  /** Prints the whole answer as JSON, or its main rows as CSV, or runs {@code text}. */
  public <T extends Record> void print(
      PrintWriter out, Object whole, Class<T> type, List<T> rows, Runnable text) {
    switch (chosen) {
      case JSON -> out.println(Json.encode(whole));
      case CSV -> out.print(Csv.of(type, rows));
      case TEXT -> text.run();
    }
  }
}
