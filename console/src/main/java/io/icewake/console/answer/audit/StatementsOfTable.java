package io.icewake.console.answer.audit;

import io.icewake.console.catalog.LabelsFile;
import io.icewake.console.catalog.Table;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.log.Warehouse;
import io.icewake.model.trail.Period;
import io.icewake.trail.TableStatements;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Chooses for an export the statements that {@code audit --table} lists. */
public final class StatementsOfTable {
  private StatementsOfTable() {}

  public static TableStatements of(Warehouse warehouse, String typed, Period period) {
    Table table = warehouse.table(typed);
    String all = conditions(warehouse, null, period);
    String own = conditions(warehouse, table.name(), period);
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
        table.names().stream().map(one -> one.name()).distinct().sorted().toList(),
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

  private static String conditions(Warehouse warehouse, @Nullable String table, Period period) {
    AuditFilter filter =
        new AuditFilter(
            null,
            null,
            table,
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
