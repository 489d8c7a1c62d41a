package io.icewake.console.answer.erasure;

import static java.util.stream.Collectors.groupingBy;

import io.icewake.console.catalog.Flow;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.format.TimedState;
import io.icewake.console.erasure.UnreferencedFiles;
import io.icewake.console.log.Warehouse;
import io.icewake.model.DatasetType;
import io.icewake.model.Operation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** Tells from the records where the files of tables lie, and which tables may share them. */
final class Folders {
  private static final List<String> FOLDER_PROPERTIES =
      List.of(
          TableProperties.WRITE_DATA_LOCATION,
          TableProperties.WRITE_METADATA_LOCATION,
          "write.object-storage.path",
          "write.folder-storage.path");

  private record OldProperty(int tableNumber, String subject, String oldValue) {}

  private final Map<Integer, List<OldProperty>> oldProperties;

  /** Each table that may exist, with the tables and paths whose files it has imported. */
  private final Map<StoredTable, List<StoredTable>> imports = new LinkedHashMap<>();

  Folders(Warehouse warehouse) {
    oldProperties =
        warehouse
            .log()
            .list(
                OldProperty.class,
                """
                SELECT DISTINCT tableNumber, subject, oldValue FROM changes
                WHERE type = 'PROPERTY' AND subject LIKE 'write.%.path' AND oldValue IS NOT NULL ORDER BY ALL""")
            .stream()
            .collect(groupingBy(OldProperty::tableNumber));
    for (StoredTable table : warehouse.catalog().stored()) {
      boolean hasFiles = !table.isOutside() && table.type() != DatasetType.VIEW;
      if (hasFiles && (table.exists() || isUnconfirmed(table)) && migrationOf(table) == null) {
        boolean mayImport =
            table.identity().sources().stream()
                .anyMatch(id -> warehouse.catalog().stored(id).type() != DatasetType.ICEBERG);
        imports.put(table, mayImport ? importedBy(table) : List.of());
      }
    }
  }

  /** Whether only failed statements name it, so that the records cannot tell if it exists. */
  static boolean isUnconfirmed(StoredTable table) {
    return table.hasUuid()
        && table.names().stream().allMatch(name -> name.seen() == 0 && name.dropped() == 0);
  }

  /** A procedure that has a source takes over its files, and copies none. */
  private static List<StoredTable> importedBy(StoredTable table) {
    return table.inflows(Flow.Grain.TABLES).stream()
        .filter(flow -> flow.statement().operation() == Operation.CALL)
        .map(Flow::source)
        .toList();
  }

  boolean hasImported(StoredTable table, StoredTable source) {
    return imports.getOrDefault(table, List.of()).contains(source);
  }

  private List<String> importedFolders(StoredTable table) {
    return imports.getOrDefault(table, List.of()).stream()
        .flatMap(
            source ->
                source.isOutside()
                    ? Stream.of(source.latest().name())
                    : source.identity().locations().stream())
        .toList();
  }

  /** The Iceberg table that has taken over another's name and folder, as by {@code migrate}. */
  static @Nullable StoredTable migrationOf(StoredTable old) {
    List<String> folders = old.identity().locations();
    for (StoredTable next :
        old.type() == DatasetType.TABLE ? old.table().stored() : List.<StoredTable>of()) {
      long made = next.identity().firstCreated();
      if (next.hasUuid()
          && made > old.latest().first()
          && made < old.gone()
          && folders.size() == 1
          && next.identity().locations().stream().anyMatch(own -> isWithin(folders.get(0), own))) {
        return next;
      }
    }
    return null;
  }

  /** The folders that a table's properties have sent its files to. It reads the index. */
  List<String> setFor(StoredTable table) {
    TimedState last = table.columns().state();
    List<String> folders =
        new ArrayList<>(namedIn(last == null ? Map.of() : last.state().properties()));
    for (OldProperty old : oldProperties.getOrDefault(table.number(), List.of())) {
      folders.addAll(namedIn(Map.of(old.subject, old.oldValue)));
    }
    return folders;
  }

  static List<String> namedIn(Map<String, String> properties) {
    return FOLDER_PROPERTIES.stream().filter(properties::containsKey).map(properties::get).toList();
  }

  /**
   * The other tables that may refer to files in a table's folder, or to those that it has imported.
   * After a rename or a drop, a new table of the same name often gets the same folder.
   */
  List<StoredTable> neighbours(StoredTable table, String folder) {
    List<String> own = new ArrayList<>(importedFolders(table));
    own.add(folder);
    return imports.keySet().stream()
        .filter(other -> other != table)
        .filter(
            other ->
                hasImported(table, other)
                    || own.stream()
                        .anyMatch(
                            one -> liesAt(other, one) || overlap(importedFolders(other), one)))
        .toList();
  }

  static boolean liesAt(StoredTable table, String folder) {
    return overlap(table.identity().locations(), folder);
  }

  static boolean overlap(List<String> folders, String other) {
    return folders.stream().anyMatch(one -> isWithin(one, other) || isWithin(other, one));
  }

  static boolean isWithin(String folder, String outer) {
    return UnreferencedFiles.pathOf(folder + "/").startsWith(UnreferencedFiles.pathOf(outer + "/"));
  }
}
