package io.icewake.console.erasure;

import static io.icewake.console.erasure.UnreferencedFiles.pathOf;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.apache.iceberg.SnapshotRef.MAIN_BRANCH;

import io.icewake.console.erasure.Remnant.Kind;
import io.icewake.console.output.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** Inspects a table whose rows in question were deleted, or overwritten. */
public final class LiveTable {
  private final Table table;
  private final Findings findings;
  private final Manifests manifests;
  private final Set<Long> heads;

  private LiveTable(Table table, Findings findings) {
    this.table = table;
    this.findings = findings;
    this.manifests = new Manifests(table);
    this.heads = table.refs().values().stream().map(SnapshotRef::snapshotId).collect(toSet());
  }

  /**
   * Adds what remains to the findings.
   *
   * @param neighbours the other tables that may refer to its files, or to files in its folder
   * @param plainTables by name, those that are not Iceberg's, and whether a file may be theirs
   */
  public static void inspect(
      Table table,
      RecordedRows rows,
      List<Table> neighbours,
      Map<String, Predicate<String>> plainTables,
      Findings findings)
      throws IOException {
    LiveTable live = new LiveTable(table, findings);
    live.inspectSnapshots(rows);
    if (!findings.steps().isEmpty() && !(neighbours.isEmpty() && plainTables.isEmpty())) {
      live.spareFilesOf(neighbours, plainTables);
    }
    inspectFolder(table, neighbours, findings);
  }

  /** Adds only the files that nothing refers to, which is all that a failed write can leave. */
  public static void inspectFolder(Table table, List<Table> neighbours, Findings findings)
      throws IOException {
    UnreferencedFiles files = new UnreferencedFiles(table.io(), table.location());
    files.subtract(table);
    neighbours.forEach(files::subtract);
    if (!files.isEmpty()) {
      findings.add(Kind.UNREFERENCED_FILES, files + " that no snapshot refers to");
      files.remove(findings.table, findings);
    }
    if (!collectsGarbage(table)) {
      findings.withhold("gc.enabled is false");
    }
  }

  /** An expiry deletes the files that this table no longer needs, whoever else does. */
  private void spareFilesOf(List<Table> neighbours, Map<String, Predicate<String>> plainTables) {
    Map<String, String> expiring = new HashMap<>();
    manifests.referenced(file -> expiring.put(pathOf(file), file));
    List<ManifestFile> onMain =
        table.currentSnapshot() == null ? List.of() : manifests.of(table.currentSnapshot());
    // Without delete files, no data file is rewritten.
    if (!manifests.hasDeletes(onMain)) {
      onMain.forEach(one -> manifests.filesOf(one, file -> expiring.remove(pathOf(file))));
    }
    plainTables.forEach(
        (name, mayHave) -> {
          if (expiring.values().stream()
              .anyMatch(file -> mayHave.test(file) && table.io().newInputFile(file).exists())) {
            findings.withhold("they would delete files that " + name + " needs");
          }
        });
    for (Table other : neighbours) {
      List<Snapshot> present =
          other.refs().values().stream().map(ref -> other.snapshot(ref.snapshotId())).toList();
      if (needsAny(other, present, expiring.keySet())) {
        findings.withhold("they would delete files that " + other.name() + " needs");
      } else if (needsAny(other, other.snapshots(), expiring.keySet())) {
        findings.alsoGivesUp("the old snapshots of " + other.name() + " that share its files");
      }
    }
  }

  private static boolean needsAny(Table table, Iterable<Snapshot> snapshots, Set<String> paths) {
    Set<String> needed = new HashSet<>();
    new Manifests(table).referenced(snapshots, file -> needed.add(pathOf(file)));
    return !Collections.disjoint(needed, paths);
  }

  static boolean collectsGarbage(Table table) {
    return PropertyUtil.propertyAsBoolean(table.properties(), TableProperties.GC_ENABLED, true);
  }

  private void inspectSnapshots(RecordedRows rows) {
    Snapshots snapshots = new Snapshots(table, manifests, rows, id -> true);
    Snapshot main = table.currentSnapshot();
    Set<Kind> onMain = main == null ? Set.of() : snapshots.holds(main.snapshotId());
    if (onMain.contains(Kind.ROWS)) {
      findings.add(Kind.ROWS, "main is at a snapshot that does not follow the deletion");
      return;
    }
    onMain.forEach(kind -> findings.add(kind, describe(kind, main)));
    boolean rewrites = !onMain.isEmpty();
    Snapshots afterExpiry =
        rewrites ? new Snapshots(table, manifests, rows, heads::contains) : snapshots;
    List<Long> holding = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      long id = snapshot.snapshotId();
      Snapshots judge = heads.contains(id) ? afterExpiry : snapshots;
      if (!judge.holds(id).isEmpty() && (main == null || id != main.snapshotId())) {
        holding.add(id);
      }
    }
    dropRefs(afterExpiry);
    long old = holding.stream().filter(id -> !heads.contains(id)).count();
    if (old > 0) {
      findings.add(Kind.OLD_SNAPSHOTS, Text.count(old, "old or staged snapshot"));
    }
    if (rewrites) {
      Rewrite.plan(table, manifests, findings);
      // A branch's own retention overrules these arguments, but not the ids.
      boolean ownRetention =
          table.refs().values().stream()
              .anyMatch(ref -> ref.minSnapshotsToKeep() != null || ref.maxSnapshotAgeMs() != null);
      expire(
          "9999-01-01",
          ownRetention ? holding : List.of(),
          "all time travel and rollback in %s, and its staged writes".formatted(findings.table));
    } else if (!holding.isEmpty()) {
      expire(
          "1970-01-02",
          holding,
          "time travel to %s of %s, and the staged writes among them"
              .formatted(Text.count(holding.size(), "snapshot"), findings.table));
    }
  }

  private void dropRefs(Snapshots snapshots) {
    for (Map.Entry<String, SnapshotRef> entry : new TreeMap<>(table.refs()).entrySet()) {
      SnapshotRef ref = entry.getValue();
      if (!entry.getKey().equals(MAIN_BRANCH) && !snapshots.holds(ref.snapshotId()).isEmpty()) {
        Kind kind = ref.isTag() ? Kind.TAG : Kind.BRANCH;
        String named = (ref.isTag() ? "the tag " : "the branch ") + entry.getKey();
        findings.add(kind, named + " keeps the snapshot " + ref.snapshotId());
        findings.run(
            "ALTER TABLE %s DROP %s %s".formatted(findings.table, kind, Sql.name(entry.getKey())),
            named + (ref.isTag() ? "" : ", and the rows that only it has"));
      }
    }
  }

  private void expire(String olderThan, List<Long> ids, String givesUp) {
    String arguments = "older_than => TIMESTAMP '" + olderThan + "', retain_last => 1";
    if (!ids.isEmpty()) {
      arguments +=
          ids.stream().map(id -> id + "L").collect(joining(", ", ", snapshot_ids => array(", ")"));
    }
    findings.run(Sql.call(findings.table, "expire_snapshots", arguments), givesUp);
  }

  private String describe(Kind kind, Snapshot main) {
    return switch (kind) {
      case BEHIND_DELETES ->
          Text.count(manifests.deletes(main).dataFiles(), "live data file") + " with deleted rows";
      case EQUALITY_DELETES ->
          Text.count(manifests.count(manifests.of(main), FileContent.EQUALITY_DELETES), "file")
              + " with the keys of deleted rows";
      default -> "main's manifests keep the bounds or partitions of removed files";
    };
  }
}
