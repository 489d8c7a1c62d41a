package io.icewake.console.erasure;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import io.icewake.console.output.Text;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopConfigurable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** The files in a folder that could hold values, less those that tables refer to. */
public final class UnreferencedFiles {
  private final String folder;
  private final String prefix;

  /** By their paths below the folder. */
  private final Set<String> files = new HashSet<>();

  /** Those of {@code metadata.json} files, which hold no values, with their times. */
  private final Map<String, Long> metadata = new HashMap<>();

  /** Those that were taken out, since a table refers to them. */
  private final Set<String> inUse = new HashSet<>();

  UnreferencedFiles(FileIO io, String folder) throws IOException {
    this.folder = folder.replaceFirst("/*$", "/");
    this.prefix = pathOf(this.folder);
    if (isLocal(io, folder)) {
      listLocal(Path.of(prefix));
    } else if (io instanceof SupportsPrefixOperations store) {
      list(store);
    } else {
      throw new IOException(io.getClass().getName() + " cannot list a folder");
    }
  }

  /** A location without scheme, server and doubled slashes, which writers spell differently. */
  public static String pathOf(String location) {
    int slash = location.indexOf('/');
    int start = slash > 0 && location.charAt(slash - 1) == ':' ? slash : 0;
    if (start > 0 && location.startsWith("//", start)) {
      int path = location.indexOf('/', start + 2);
      start = path < 0 ? location.length() : path;
    }
    String path = location.substring(start);
    return path.contains("//") ? path.replaceAll("/+", "/") : path;
  }

  /** A path without a scheme is on Hadoop's default file system. */
  private static boolean isLocal(FileIO io, String folder) {
    return folder.startsWith("file:")
        || (!folder.matches("[\\w+.-]+:.*")
            && io instanceof HadoopConfigurable hadoop
            && "file".equals(FileSystem.getDefaultUri(hadoop.getConf()).getScheme()));
  }

  /** Hadoop would start a process for each local file, to learn its owner. */
  private void listLocal(Path root) throws IOException {
    Files.walkFileTree(
        root,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          private final int length = root.toString().length() + 1;

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            long time = attributes.lastModifiedTime().toMillis();
            add(file.toString().substring(length), attributes.size(), time);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof NoSuchFileException) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
  }

  private void list(SupportsPrefixOperations store) throws IOException {
    boolean started = false;
    try {
      for (FileInfo file : store.listPrefix(folder)) {
        started = true;
        add(
            pathOf(file.location()).substring(prefix.length()),
            file.size(),
            file.createdAtMillis());
      }
    } catch (UncheckedIOException e) {
      if (started || !(e.getCause() instanceof FileNotFoundException)) {
        throw e.getCause();
      }
    }
  }

  private void add(String path, long size, long time) {
    if (path.endsWith(".metadata.json") || path.endsWith(".metadata.json.gz")) {
      metadata.put(path, time);
    } else if (size > 0 && !path.endsWith(".crc") && !path.endsWith("/version-hint.text")) {
      files.add(path);
    }
  }

  void subtract(Table table) {
    if (!files.isEmpty()) {
      new Manifests(table)
          .referenced(
              location -> {
                if (files.remove(below(location))) {
                  inUse.add(below(location));
                }
              });
    }
  }

  /**
   * Whether a PURGE of the table would delete a file outside the folder, or one of another table.
   */
  boolean sharesAnyOf(Table table) {
    Set<String> own = new HashSet<>();
    new Manifests(table).referenced(location -> own.add(below(location)));
    return own.contains("") || !Collections.disjoint(own, inUse);
  }

  private String below(String location) {
    String path = pathOf(location);
    return path.startsWith(prefix) ? path.substring(prefix.length()) : "";
  }

  boolean isEmpty() {
    return files.isEmpty();
  }

  boolean hasManifestListsOf(Table table) {
    return ReachableFileUtil.manifestListLocations(table).stream()
        .allMatch(location -> files.contains(below(location)));
  }

  /** The newest first. Their names begin with a version, which settles equal times. */
  List<String> metadataFiles() {
    return metadata.entrySet().stream()
        .sorted(
            comparingLong((Map.Entry<String, Long> file) -> file.getValue())
                .thenComparing(Map.Entry::getKey)
                .reversed())
        .map(file -> folder + file.getKey())
        .toList();
  }

  /**
   * Adds the statements that delete just these files, unless the table refers to them by then.
   * Without a list, the procedure spares all files of the last day.
   */
  void remove(String table, Findings findings) {
    String source;
    if (files.stream().anyMatch(path -> path.contains("="))) {
      // A partition's folder may be named after the very value, so Spark has to find it.
      findings.run(
          "CREATE OR REPLACE TEMPORARY VIEW icewake_files USING binaryFile OPTIONS (path %s, recursiveFileLookup 'true')"
              .formatted(Sql.text(folder)));
      source =
          files.stream()
              .sorted()
              .map(path -> Sql.text(path.substring(path.lastIndexOf('/') + 1)))
              .collect(
                  joining(", ", "icewake_files WHERE substring_index(path, '/', -1) IN (", ")"));
    } else {
      source =
          files.stream()
              .sorted()
              .map(path -> Sql.text(folder + path))
              .collect(joining(", ", "VALUES ", " AS files(path)"));
    }
    findings.run(
        "CREATE OR REPLACE TEMPORARY VIEW icewake_orphans AS SELECT path AS file_path, TIMESTAMP '1970-01-02' AS last_modified FROM "
            + source);
    findings.run(
        Sql.call(
            table, "remove_orphan_files", "file_list_view => 'icewake_orphans', location => ''"),
        "any of these files that belongs to a running write, or to another table or dataset than those with a folder here");
  }

  @Override
  public String toString() {
    return Text.count(files.size(), "file");
  }
}
