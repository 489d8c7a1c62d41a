package io.icewake.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the JSON files of a local file sink, as any consumer would. */
public final class Records {
  private Records() {}

  public static List<String> lines(Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".jsonl")).sorted().toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }

  public static List<IcewakeRecord> all(Path folder) throws IOException {
    List<IcewakeRecord> records = new ArrayList<>();
    for (String line : lines(folder)) {
      records.add(JsonCodec.decode(line.getBytes(UTF_8)));
    }
    return records;
  }

  public static List<IcewakeRecord> statements(Path folder) throws IOException {
    return all(folder).stream().filter(record -> record.kind() == Kind.STATEMENT).toList();
  }
}
