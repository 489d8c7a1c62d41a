package io.icewake.console.answer.audit;

import io.icewake.console.catalog.LabelsFile;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.Table;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.catalog.format.TableName;
import io.icewake.console.log.Database;
import io.icewake.console.log.Warehouse;
import io.icewake.model.trail.Period;
import io.icewake.trail.TableStatements;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;

/** Chooses for an export the statements that used a table, or its files. */
public final class StatementsOfTable {
  private StatementsOfTable() {}

  public static TableStatements of(Warehouse warehouse, String typed, Period period) {
    Table table = warehouse.table(typed);
    String all = conditions(warehouse, period);
    // A read of a folder above the table's, or of another table over its files, reads it too.
    List<TableName> names = new ArrayList<>(table.names());
    for (StoredTable stored : table.stored()) {
      // Its earlier names count even where a later table has taken one, and with it the folder.
      if (stored.table() == table && stored.hasUuid()) {
        names.addAll(stored.names());
      }
      stored.sharingFiles().stream()
          .filter(other -> !table.stored().contains(other))
          .filter(
              other -> !other.hasUuid() || table.stored().stream().noneMatch(StoredTable::hasUuid))
          .forEach(other -> names.addAll(other.names()));
    }
    String own =
        "%s AND n IN (SELECT n FROM uses WHERE dataset IN %s)"
            .formatted(all, Database.set(names.stream().map(TableName::number).toList()));
    Set<UUID> used =
        new HashSet<>(warehouse.log().list(UUID.class, "SELECT id FROM statements WHERE " + own));
    // Millions of ids fit into memory only as numbers.
    LongStream.Builder ids = LongStream.builder();
    warehouse
        .log()
        .each(UUID.class, "SELECT id FROM statements WHERE " + all, id -> ids.add(shorten(id)));
    long[] known = ids.build().sorted().toArray();
    return new TableStatements(
        table.name(),
        names.stream().map(TableName::name).distinct().sorted().toList(),
        id -> Arrays.binarySearch(known, shorten(TableCommit.recordId(id))) >= 0,
        id -> used.contains(TableCommit.recordId(id)),
        warehouse
            .log()
            .number(
                "SELECT count(*) FROM statements WHERE inDoubt AND NOT observed AND %s AND NOT (%s)"
                    .formatted(all, own)));
  }

  private static long shorten(UUID id) {
    return id.getMostSignificantBits() * 0x9E3779B97F4A7C15L + id.getLeastSignificantBits();
  }

  private static String conditions(Warehouse warehouse, Period period) {
    AuditFilter filter =
        new AuditFilter(
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            List.of(),
            List.of(),
            Map.of(),
            period.since(),
            period.until(),
            false,
            null,
            LabelsFile.NONE);
    return new AuditConditions(warehouse, filter).sql("true");
  }
}
