package io.icewake.endtoend.erasure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;

/** Searches every file for a value, and knows nothing of Iceberg. Parquet must be uncompressed. */
final class Disk {
  private Disk() {}

  /** Each folder directly below this one that has the value, with one of the files that do. */
  static Map<String, Path> holders(Path namespace, String value) throws IOException {
    Map<String, Path> holders = new TreeMap<>();
    List<Path> files;
    try (Stream<Path> all = Files.walk(namespace)) {
      files = all.filter(Files::isRegularFile).toList();
    }
    for (Path file : files) {
      if (file.toString().contains(value) || contents(file).contains(value)) {
        holders.put(namespace.relativize(file).getName(0).toString(), file);
      }
    }
    return holders;
  }

  /** Does what a user would do by hand. */
  static void delete(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path one : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(one);
      }
    }
  }

  private static String contents(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    StringBuilder text = new StringBuilder(new String(bytes, ISO_8859_1));
    if (text.indexOf("Obj\1") == 0) {
      try (DataFileStream<Object> avro =
          new DataFileStream<>(new ByteArrayInputStream(bytes), new GenericDatumReader<>())) {
        while (avro.hasNext()) {
          text.append(ISO_8859_1.decode(avro.nextBlock()));
        }
      }
    }
    return text.toString();
  }
}
