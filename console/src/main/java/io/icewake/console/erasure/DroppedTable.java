package io.icewake.console.erasure;

import io.icewake.console.erasure.Remnant.Kind;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Looks into the folder of a table that was dropped, or never made. Even a PURGE leaves orphans.
 */
public final class DroppedTable {
  private DroppedTable() {}

  /**
   * Adds what remains to the findings.
   *
   * @param uuid null unless it was an Iceberg table
   * @param neighbours the live tables that may refer to files in its folder
   * @param inCatalogs asks the catalogs for the tables with its UUID or folder, which takes long
   */
  public static void inspect(
      FileIO io,
      String folder,
      @Nullable String uuid,
      List<Table> neighbours,
      Supplier<List<Table>> inCatalogs,
      Findings findings)
      throws IOException {
    UnreferencedFiles files = new UnreferencedFiles(io, folder);
    neighbours.forEach(files::subtract);
    for (Table live : uuid == null || files.isEmpty() ? List.<Table>of() : inCatalogs.get()) {
      if (live.uuid().toString().equals(uuid)) {
        findings.add(Kind.UNKNOWN, "it lives on as " + live.name());
        findings.withhold("they would delete files that " + live.name() + " needs");
        return;
      }
      files.subtract(live);
    }
    if (files.isEmpty()) {
      return;
    }
    String left = "%s in %s".formatted(files, folder);
    for (String metadata : uuid == null ? List.<String>of() : files.metadataFiles()) {
      Table table = new BaseTable(new StaticTableOperations(metadata, io), findings.table);
      if (table.uuid().toString().equals(uuid)) {
        if (!files.hasManifestListsOf(table)
            || !LiveTable.collectsGarbage(table)
            || files.sharesAnyOf(table)) {
          break;
        }
        findings.add(Kind.DROPPED_TABLE, left);
        // Only a table in a catalog can be purged.
        String name =
            Sql.beside(findings.table, "icewake_purge_" + table.uuid().toString().substring(0, 8));
        findings.run(Sql.call(name, "register_table", "metadata_file => " + Sql.text(metadata)));
        files.subtract(table);
        if (!files.isEmpty()) {
          files.remove(name, findings);
        }
        findings.run(
            "DROP TABLE " + name + " PURGE",
            "the files of the dropped %s, and so any table made from them"
                .formatted(findings.table));
        return;
      }
    }
    findings.add(
        Kind.UNKNOWN, "it is in no catalog, but there are " + left + "; delete its own by hand");
  }
}
