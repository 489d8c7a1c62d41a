package io.icewake.console.erasure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/** Reads a table's manifests, but never their bounds, which hold values. */
final class Manifests {
  /**
   * How a snapshot's delete files bear on its data files.
   *
   * @param dataFiles how many may have deleted rows
   * @param dangling whether some position deletes apply to none
   */
  record Deletes(long dataFiles, boolean dangling) {}

  private record LiveDelete(String location, FileContent content) {}

  private final Table table;
  private final Map<String, List<LiveDelete>> deletesByManifest = new HashMap<>();
  private final Map<Long, Deletes> deletesBySnapshot = new HashMap<>();

  Manifests(Table table) {
    this.table = table;
  }

  /** A snapshot keeps the list that it has read, so a long history would fill the heap. */
  List<ManifestFile> of(Snapshot snapshot) {
    return snapshot.manifestListLocation() == null
        ? snapshot.allManifests(table.io())
        : SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(table.io());
  }

  static boolean isLive(ManifestFile manifest) {
    return manifest.hasAddedFiles() || manifest.hasExistingFiles();
  }

  boolean hasDeletes(List<ManifestFile> manifests) {
    return !liveDeletes(manifests).isEmpty();
  }

  /** Counts the live delete files of one kind. */
  long count(List<ManifestFile> manifests, FileContent content) {
    return liveDeletes(manifests).stream().filter(file -> file.content == content).count();
  }

  Deletes deletes(Snapshot snapshot) {
    return deletesBySnapshot.computeIfAbsent(snapshot.snapshotId(), id -> plan(snapshot));
  }

  private Deletes plan(Snapshot snapshot) {
    List<LiveDelete> live = liveDeletes(of(snapshot));
    if (live.isEmpty()) {
      return new Deletes(0, false);
    }
    Set<String> applied = new HashSet<>();
    Set<String> dataFiles = new HashSet<>();
    each(
        table.newScan().useSnapshot(snapshot.snapshotId()).planFiles(),
        (FileScanTask task) -> {
          for (DeleteFile delete : task.deletes()) {
            applied.add(delete.location());
            dataFiles.add(task.file().location());
          }
        });
    return new Deletes(
        dataFiles.size(),
        live.stream()
            .anyMatch(
                file ->
                    file.content == FileContent.POSITION_DELETES
                        && !applied.contains(file.location)));
  }

  private List<LiveDelete> liveDeletes(List<ManifestFile> manifests) {
    List<LiveDelete> all = new ArrayList<>();
    for (ManifestFile manifest : manifests) {
      if (manifest.content() == ManifestContent.DELETES && isLive(manifest)) {
        all.addAll(deletesByManifest.computeIfAbsent(manifest.path(), path -> read(manifest)));
      }
    }
    return all;
  }

  private List<LiveDelete> read(ManifestFile manifest) {
    List<LiveDelete> files = new ArrayList<>();
    each(
        ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())
            .select(List.of("file_path", "content")),
        file -> files.add(new LiveDelete(file.location(), file.content())));
    return files;
  }

  /** Gives the location of each file that a snapshot needs, perhaps more than once. */
  void referenced(Consumer<String> location) {
    ReachableFileUtil.statisticsFilesLocations(table).forEach(location);
    referenced(table.snapshots(), location);
  }

  /** The same for some snapshots, without their statistics. */
  void referenced(Iterable<Snapshot> snapshots, Consumer<String> location) {
    Set<String> seen = new HashSet<>();
    for (Snapshot snapshot : snapshots) {
      if (snapshot.manifestListLocation() != null) {
        location.accept(snapshot.manifestListLocation());
      }
      for (ManifestFile manifest : of(snapshot)) {
        if (seen.add(manifest.path())) {
          location.accept(manifest.path());
          filesOf(manifest, location);
        }
      }
    }
  }

  /** Gives the locations of a manifest's live files. */
  void filesOf(ManifestFile manifest, Consumer<String> location) {
    if (manifest.content() == ManifestContent.DELETES) {
      liveDeletes(List.of(manifest)).forEach(file -> location.accept(file.location));
    } else if (isLive(manifest)) {
      each(ManifestFiles.readPaths(manifest, table.io(), table.specs()), location);
    }
  }

  private static <T> void each(CloseableIterable<T> items, Consumer<T> action) {
    try (items) {
      items.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
