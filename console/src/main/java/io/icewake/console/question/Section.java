package io.icewake.console.question;

import io.icewake.console.index.Database;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** The parts of the governance report. */
public enum Section {
  READS("Reads per table", Usage.TableReads.class),
  PARTITIONS("Reads per partition", Usage.PartitionReads.class),
  NEVER_READ("Written but never read", Findings.NeverRead.class),
  UNUSED_COLUMNS("Unused columns", Findings.UnusedColumns.class),
  SMALL_FILES("Small-file writers", Findings.SmallFiles.class),
  STALE("Stale tables", Findings.Stale.class),
  BROKEN_COLUMNS("Dropped or retyped columns used downstream", Findings.BrokenColumn.class),
  DENIALS("Repeated denials", Findings.Denials.class);

  private final String title;
  private final Class<? extends Record> rowType;

  /** The first rows of a section, and whether it has more. */
  public record Rows(String title, List<? extends Record> rows, boolean more) {}

  Section(String title, Class<? extends Record> rowType) {
    this.title = title;
    this.rowType = rowType;
  }

  public Class<? extends Record> rowType() {
    return rowType;
  }

  public Rows rows(Database database, Tables tables, Instant now, int limit) throws SQLException {
    Usage usage = new Usage(database, tables, now);
    Findings findings = new Findings(database, tables, now);
    List<? extends Record> rows =
        switch (this) {
          case READS -> usage.tableReads();
          case PARTITIONS -> usage.partitionReads(null, limit + 1);
          case NEVER_READ -> findings.neverRead();
          case UNUSED_COLUMNS -> findings.unusedColumns();
          case SMALL_FILES -> findings.smallFiles();
          case STALE -> findings.stale();
          case BROKEN_COLUMNS -> findings.brokenColumns();
          case DENIALS -> findings.denials();
        };
    return new Rows(title, rows.subList(0, Math.min(limit, rows.size())), rows.size() > limit);
  }

  /** As users type it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
