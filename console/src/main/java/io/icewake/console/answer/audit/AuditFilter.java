package io.icewake.console.answer.audit;

import io.icewake.console.UserError;
import io.icewake.console.catalog.LabelsFile;
import io.icewake.console.catalog.Table;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which statements to list. Absent and empty parts match everything.
 *
 * @param engine as an entry has it, or {@code unknown}
 * @param access whether they must read or write the table and column, or else any table
 * @param source a table that they took rows from into {@code table}, as an edge of the graph shows
 * @param tags a tag with an empty value matches any value
 * @param hideSettings leaves out SET and USE, unless they are among {@code operations}
 * @param label one that a column which they used held at the time
 */
public record AuditFilter(
    @Nullable String user,
    @Nullable String engine,
    @Nullable String table,
    @Nullable String column,
    @Nullable Use access,
    @Nullable String source,
    @Nullable String sourceColumn,
    Collection<Operation> operations,
    Collection<Status> statuses,
    Map<String, String> tags,
    @Nullable Instant since,
    @Nullable Instant until,
    boolean hideSettings,
    @Nullable String label,
    LabelsFile labels) {

  /** What a statement does with a table. */
  public enum Use {
    READ,
    WRITE
  }

  /** The statements that have read a table, or one of its columns, since a time. */
  public static AuditFilter readers(Table table, @Nullable String column, @Nullable Instant since) {
    return new AuditFilter(
        null,
        null,
        table.name(),
        column,
        Use.READ,
        null,
        null,
        List.of(),
        List.of(Status.SUCCEEDED),
        Map.of(),
        since,
        null,
        false,
        null,
        LabelsFile.NONE);
  }

  public AuditFilter {
    if (since != null && until != null && !since.isBefore(until)) {
      throw new UserError(
          "the period is reversed or empty: since %s is not before until %s"
              .formatted(since, until));
    }
    if ((source != null && table == null) || (sourceColumn != null && source == null)) {
      throw new UserError("a source needs a table, and a source column needs a source");
    }
  }
}
