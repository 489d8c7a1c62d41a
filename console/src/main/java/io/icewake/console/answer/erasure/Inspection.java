package io.icewake.console.answer.erasure;

import io.icewake.console.UserError;
import io.icewake.console.answer.erasure.RowHistory.State;
import io.icewake.console.answer.erasure.TaggedStatements.Attempt;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.format.TableName;
import io.icewake.console.erasure.DroppedTable;
import io.icewake.console.erasure.Findings;
import io.icewake.console.erasure.LiveTable;
import io.icewake.console.erasure.Remnant;
import io.icewake.console.erasure.Remnant.Kind;
import io.icewake.engines.EngineException;
import io.icewake.model.DatasetType;
import io.icewake.model.mask.Credentials;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Decides what to look at for one table that may have the values, and looks. */
final class Inspection {
  private static final int THREADS = 8;
  private static final String FAILED_WRITE =
      "a write of the values failed, and may have left some there";

  private final StoredTable stored;
  private final @Nullable RowHistory history;
  private final Folders folders;
  private final Set<String> otherFolders;
  private final CatalogTables tables;
  private final Findings findings;

  /**
   * Reads what it needs of the index, which serves one thread only.
   *
   * @param history null if only a failed write can have brought the values
   */
  Inspection(
      StoredTable stored, @Nullable RowHistory history, Folders folders, CatalogTables tables) {
    this.stored = stored;
    this.history = history;
    this.folders = folders;
    this.otherFolders = new LinkedHashSet<>(folders.setFor(stored));
    this.tables = tables;
    this.findings = new Findings(nameOf(stored));
  }

  /** Runs several at once, as most of the time goes into waiting for files. */
  static List<Findings> runAll(List<Inspection> inspections) {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      List<CompletableFuture<Findings>> started =
          inspections.stream()
              .map(one -> CompletableFuture.supplyAsync(one::run, threads))
              .toList();
      return new ArrayList<>(started.stream().map(CompletableFuture::join).toList());
    } finally {
      threads.shutdownNow();
    }
  }

  /** Never fails: what cannot be read is a finding. */
  private Findings run() {
    try {
      inspect();
    } catch (IOException | RuntimeException e) {
      findings.add(Kind.UNKNOWN, (history == null ? FAILED_WRITE + "; " : "") + unreadable(e));
      findings.withhold("the inspection did not finish");
    }
    return findings;
  }

  private static String unreadable(Exception cause) {
    // A path in the message may have a partition's value.
    String masked = EngineException.describe(cause).replaceAll("=[^/]*/", "=?/");
    return "it cannot be inspected: " + masked;
  }

  static String nameOf(StoredTable stored) {
    return stored.isOutside() ? stored.latest().name() : stored.table().name();
  }

  private void inspect() throws IOException {
    if (stored.isOutside()) {
      if (history == null) {
        findings.add(Kind.EXPORT, FAILED_WRITE);
      } else if (history.tree.made().isEmpty()) {
        findings.add(Kind.SOURCE, "the values were read from there");
      } else {
        findings.add(Kind.EXPORT, "the values were written there");
      }
    } else if (!exists(stored)) {
      inspectDropped();
    } else if (history != null && history.now().held()) {
      findings.add(Kind.ROWS, whyHeld(history));
    } else if (stored.type() != DatasetType.ICEBERG || !stored.hasUuid()) {
      findings.add(
          Kind.UNKNOWN,
          history == null ? FAILED_WRITE : "only the files of Iceberg tables can be judged");
    } else if (history == null) {
      Table table = loadOwn();
      LiveTable.inspectFolder(table, neighbours(table.location(), twins(table)), findings);
    } else {
      inspectLive(history);
    }
  }

  private boolean exists(StoredTable table) {
    return Folders.isUnconfirmed(table)
        ? tables.find(nameOf(table), table.identity().id()) != null
        : table.exists();
  }

  private static String whyHeld(RowHistory history) {
    State now = history.now();
    if (history.attempts.isEmpty()) {
      return (now.loadedFrom() == null ? "a source of the values" : "a copy of " + now.loadedFrom())
          + "; delete from it under the tag, or rebuild it";
    }
    Attempt last = history.lastAttempt();
    if (last.dropsColumn()) {
      return "the files keep a dropped column until all are rewritten and expired";
    }
    return last.failed()
        ? "the statement " + last.id() + " did not succeed"
        : "main does not follow the deletion; delete from it again";
  }

  private void inspectLive(RowHistory rows) throws IOException {
    String loadedFrom = rows.now().loadedFrom();
    if (loadedFrom != null) {
      findings.add(Kind.LOADED_AGAIN, "since the deletion it took rows from " + loadedFrom);
    }
    Table table = loadOwn();
    if (!table.partitionStatisticsFiles().isEmpty()) {
      findings.add(Kind.UNKNOWN, "its partition statistics may still name removed partitions");
    }
    if (PropertyUtil.propertyAsInt(
            table.properties(), TableProperties.WRITE_PARTITION_SUMMARY_LIMIT, 0)
        > 0) {
      findings.add(
          Kind.UNKNOWN,
          "its old metadata files may have the values of partitions, as write.summary.partition-limit is set");
    }
    LiveTable.inspect(
        table, rows, neighbours(table.location(), twins(table)), plainNeighbours(table), findings);
  }

  /** Notes on the way the folders other than its present one. */
  private Table loadOwn() {
    Table table = load(stored);
    otherFolders.addAll(stored.identity().locations());
    otherFolders.addAll(Folders.namedIn(table.properties()));
    noteFoldersOutside(List.of(table.location()));
    return table;
  }

  /** Other tables may write there too, so a listing could not tell whose a file is. */
  private void noteFoldersOutside(List<String> listed) {
    otherFolders.stream()
        .filter(folder -> listed.stream().noneMatch(own -> Folders.isWithin(folder, own)))
        .map(Credentials::mask)
        .distinct()
        .forEach(
            folder ->
                findings.add(
                    Kind.UNKNOWN, "files that nothing refers to may also lie in " + folder));
  }

  private void inspectDropped() throws IOException {
    List<String> own = stored.identity().locations();
    if (own.isEmpty() && stored.mayHaveLeftFiles()) {
      findings.add(Kind.UNKNOWN, "dropped without PURGE, and no record has its folder");
    } else if (own.isEmpty() && !stored.identity().failedSources().isEmpty()) {
      findings.add(Kind.UNKNOWN, FAILED_WRITE);
    } else if (own.isEmpty() && stored.type() == DatasetType.UNRESOLVED) {
      findings.add(Kind.UNKNOWN, "the values were read from it, and no record has its folder");
    }
    noteFoldersOutside(own);
    List<Table> twins = twins(null);
    for (String folder : own) {
      String uuid = stored.hasUuid() ? stored.identity().id() : null;
      if (folder.contains("?")) {
        throw new UserError("the records mask a part of its folder " + folder);
      }
      try (FileIO files = tables.filesOf(nameOf(stored))) {
        DroppedTable.inspect(
            files,
            folder,
            uuid,
            neighbours(folder, twins),
            () -> search(List.of(folder)),
            findings);
      }
    }
  }

  private List<Table> search(List<String> overlapping) {
    return tables.search(nameOf(stored), stored.identity().id(), overlapping).stream()
        .map(tables::load)
        .toList();
  }

  private static boolean isReadable(StoredTable other) {
    return other.type() == DatasetType.ICEBERG
        && other.table().stored().stream().anyMatch(StoredTable::hasUuid);
  }

  private List<Table> neighbours(String folder, List<Table> twins) {
    List<Table> neighbours = new ArrayList<>(twins);
    for (StoredTable other : folders.neighbours(stored, folder)) {
      if (!isReadable(other) && Folders.liesAt(other, folder)) {
        throw new UserError("it shares its folder with " + nameOf(other));
      } else if (isReadable(other) && other.hasUuid() && exists(other)) {
        neighbours.add(load(other));
      }
    }
    return neighbours;
  }

  /** No manifest tells their files, and the partitions of an imported one may lie anywhere. */
  private Map<String, Predicate<String>> plainNeighbours(Table table) {
    List<String> own = new ArrayList<>(Folders.namedIn(table.properties()));
    own.add(table.location());
    Map<String, Predicate<String>> plain = new LinkedHashMap<>();
    for (StoredTable other : folders.neighbours(stored, table.location())) {
      if (!isReadable(other)) {
        boolean imported = folders.hasImported(stored, other);
        plain.put(
            nameOf(other),
            file -> Folders.liesAt(other, file) || (imported && !Folders.overlap(own, file)));
      }
    }
    return plain;
  }

  /**
   * The tables that have its UUID by {@code register_table}. Each is a finding too.
   *
   * @param table null if it is gone
   */
  private List<Table> twins(@Nullable Table table) {
    Map<String, Table> twins = new LinkedHashMap<>();
    for (TableName other : stored.otherRegistrations()) {
      try {
        Table twin = tables.find(other.name(), stored.identity().id());
        if (twin != null && (other.written() > 0 || !isSame(twin, table))) {
          twins.put(other.name(), twin);
        }
      } catch (RuntimeException e) {
        findings.add(new Remnant(other.name(), Kind.UNKNOWN, unreadable(e)));
        findings.withhold("they may delete files that " + other.name() + " needs");
      }
    }
    // The original may be in no record, and another engine may have renamed a twin.
    for (Table found :
        table != null && stored.wasRegistered() ? search(List.of()) : List.<Table>of()) {
      if (!isSame(found, table) && twins.values().stream().noneMatch(one -> isSame(found, one))) {
        twins.put(found.name(), found);
      }
    }
    String detail = "%s is registered under this name too; drop one of them without PURGE";
    twins
        .keySet()
        .forEach(
            name -> findings.add(new Remnant(name, Kind.ROWS, detail.formatted(nameOf(stored)))));
    return List.copyOf(twins.values());
  }

  private static boolean isSame(Table one, @Nullable Table other) {
    return other != null
        && TableUtil.metadataFileLocation(one).equals(TableUtil.metadataFileLocation(other));
  }

  private Table load(StoredTable wanted) {
    Table table = tables.load(nameOf(wanted));
    if (!table.uuid().toString().equals(wanted.identity().id())) {
      throw new UserError("the catalog's " + nameOf(wanted) + " is not the table of the records");
    }
    return table;
  }
}
