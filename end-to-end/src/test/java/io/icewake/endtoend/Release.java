package io.icewake.endtoend;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A release, with the sample of what it stored that src/test/resources/releases describes. */
public enum Release {
  V0_1_0("0.1.0"),
  V0_2_0("0.2.0");

  private final Path sample;

  Release(String version) {
    sample = Path.of("src/test/resources/releases", version);
  }

  /** The settings under which `viewfs://sample/`, where the sample was written, is this folder. */
  public static Map<String, String> mount(Path folder) {
    return Map.of(
        "spark.hadoop.fs.viewfs.mounttable.sample.linkFallback",
        "file:" + folder,
        "spark.hadoop.fs.viewfs.impl.disable.cache",
        "true");
  }

  public void copyTo(Path folder) throws IOException {
    copy(sample, folder);
    try (FileSystem tables = FileSystems.newFileSystem(sample.resolve("tables.zip"))) {
      copy(tables.getPath("/"), folder);
    }
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    for (Path file : files(from)) {
      Path target = to.resolve(from.relativize(file).toString());
      Files.createDirectories(target.getParent());
      Files.copy(file, target);
    }
  }
}
