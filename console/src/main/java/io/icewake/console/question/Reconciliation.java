package io.icewake.console.question;

import io.icewake.console.index.Database;
import io.icewake.console.index.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table's real snapshots, held against the records. */
public record Reconciliation(String table, int snapshots, List<Snapshot> unaccounted) {
  /** A snapshot, with what its summary says of its maker. */
  public record Snapshot(
      Instant time,
      String snapshotId,
      @Nullable String operation,
      @Nullable String engine,
      @Nullable String applicationId,
      @Nullable Long addedRows,
      @Nullable Long removedRows) {}

  /** Ids are random, so they are matched under whatever name the table had. */
  public static Reconciliation of(Database database, String table, List<Snapshot> real)
      throws SQLException {
    String ids = Database.set(real.stream().map(one -> Long.valueOf(one.snapshotId)).toList());
    Set<String> recorded =
        new HashSet<>(
            database.list(
                "SELECT snapshot::VARCHAR FROM commits WHERE snapshot IN " + ids, Row::text));
    return new Reconciliation(
        table,
        real.size(),
        real.stream().filter(one -> !recorded.contains(one.snapshotId)).toList());
  }
}
