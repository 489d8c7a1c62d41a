package com.example.sink;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.icewake.delivery.Entry;
import io.icewake.delivery.Setting;
import io.icewake.delivery.Sink;
import io.icewake.delivery.SinkContext;
import io.icewake.delivery.SinkFactory;
import io.icewake.model.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Appends a line for each statement to a local file: its id, operation and status. */
public final class SummarySink implements SinkFactory {
  private static final Setting<String> FILE = Setting.text("file", null, "The file to append to.");

  @Override
  public String type() {
    return "summary";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(FILE);
  }

  @Override
  public String destination(SinkContext context) {
    return Path.of(context.settings().get(FILE)).toAbsolutePath().toString();
  }

  @Override
  public Sink open(SinkContext context) {
    Path file = Path.of(destination(context));
    return batch -> {
      List<String> lines =
          batch.stream()
              .map(Entry::record)
              .filter(record -> record.kind() == Kind.STATEMENT)
              .map(record -> record.id() + " " + record.operation() + " " + record.status())
              .toList();
      Files.write(file, lines, CREATE, APPEND);
    };
  }
}
