package io.icewake.console.answer.report;

import io.icewake.console.answer.Coverage;
import io.icewake.console.answer.Listed;
import io.icewake.console.answer.OtherEngines;
import io.icewake.console.answer.loads.Rhythm;
import io.icewake.console.answer.loads.Rhythms;
import io.icewake.console.answer.table.Profile;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The parts of the governance report. */
public enum Section {
  READS(
      "Reads per table",
      Usage.TableReads.class,
      "Successful statements that read each table: today, and in 7 and 30 days with today.",
      null),
  PARTITIONS(
      "Reads per partition",
      Usage.PartitionReads.class,
      "Successful statements that scanned each partition: today, and in 7 and 30 days with today.",
      null),
  FILTERED_COLUMNS(
      "Columns most filtered on",
      Usage.FilteredColumn.class,
      "Successful statements that chose rows by each column. These are the ones to partition or sort by.",
      null),
  COSTLIEST(
      "Costliest statements",
      Usage.Costly.class,
      "The CPU time of Spark's tasks in %d days, for all the runs of a statement together."
          .formatted(Profile.DAYS),
      null),
  LATE(
      "Late tables",
      Rhythms.Late.class,
      "Tables whose next load is overdue by their own rhythm, and recent loads that came late.",
      "See the table's last attempt, and when its sources arrived."),
  ODD_VOLUMES(
      "Odd volumes",
      Rhythms.OddVolume.class,
      "Recent loads with over %s times more or fewer rows than usual, and far outside the table's own spread."
          .formatted(Rhythm.ODD_FACTOR),
      "Look for a double or a partial load. The snapshot's page says what to rerun."),
  UNREAD(
      "Tables unread for a long time",
      Findings.Unread.class,
      "Tables that no recorded statement has read for DAYS days.",
      "Ask the owner whether the table is still needed."),
  NEVER_READ(
      "Written but never read",
      Findings.NeverRead.class,
      "Tables that were filled, and that no recorded query or other table's statement has read.",
      "Ask the writers whether the table is still needed."),
  UNUSED_COLUMNS(
      "Unused columns",
      Findings.UnusedColumns.class,
      "In tables and views that are read, the columns that no recorded statement has used.",
      "Ask the writers whether the columns are still needed."),
  SMALL_FILES(
      "Small-file writers",
      Findings.SmallFiles.class,
      "Users who added %d or more files to a table in %d days, averaging under %d MiB, and watched tables that have as many small files or delete files."
          .formatted(Findings.MANY_FILES, Profile.DAYS, Findings.SMALL_FILE_BYTES >> 20),
      "Write larger batches, or run rewrite_data_files."),
  STALE(
      "Stale tables",
      Findings.Stale.class,
      "Tables with a source whose rows changed after their own last did, by any length of time.",
      "Run the table's job again, or find out why it has not run."),
  BROKEN_COLUMNS(
      "Dropped, renamed or retyped columns used downstream",
      Findings.BrokenColumn.class,
      "Columns that have changed since a table's job or a view's definition last used them.",
      "Change the job or view before it next runs, or restore the column."),
  UNRECORDED_WRITERS(
      "Writers without the hook",
      Writers.Unrecorded.class,
      "Engines whose snapshots of the last %d days only the watcher has recorded."
          .formatted(Profile.DAYS),
      "Give the job the hook, or declare it with --expected-writer."),
  DENIALS(
      "Repeated denials",
      Findings.Denials.class,
      "Users whom access control refused %d or more times in %d days."
          .formatted(Findings.REPEATED, Profile.DAYS),
      "Grant the access if it is needed, or ask why it is being tried.");

  private final String title;
  private final Class<? extends Record> rowType;
  private final String meaning;
  private final @Nullable String advice;

  /**
   * The first rows of a section.
   *
   * @param advice what to do about a row; absent for figures of use, which are no findings
   * @param caveat what the records cannot show
   * @param coverage the period and the doubts of this section
   */
  public record Rows(
      String title,
      List<? extends Record> rows,
      boolean more,
      long total,
      String meaning,
      @Nullable String advice,
      @Nullable String caveat,
      Coverage coverage) {}

  Section(String title, Class<? extends Record> rowType, String meaning, @Nullable String advice) {
    this.title = title;
    this.rowType = rowType;
    this.meaning = meaning;
    this.advice = advice;
  }

  public Class<? extends Record> rowType() {
    return rowType;
  }

  /** False for figures of use. */
  public boolean isFinding() {
    return advice != null;
  }

  public Rows rows(Report report, int limit) {
    Findings findings = report.findings;
    Usage usage = report.usage;
    Listed<? extends Record> found =
        switch (this) {
          case READS -> Listed.first(usage.tableReads(), limit);
          case PARTITIONS -> usage.partitionReads(null, limit);
          case FILTERED_COLUMNS -> Listed.first(usage.filteredColumns(), limit);
          case COSTLIEST -> usage.costliest(limit);
          case LATE -> Listed.first(report.judgement().late(), limit);
          case ODD_VOLUMES -> Listed.first(report.judgement().oddVolumes(), limit);
          case UNREAD -> Listed.first(findings.unread(report.unreadDays), limit);
          case NEVER_READ -> Listed.first(findings.neverRead(), limit);
          case UNUSED_COLUMNS -> Listed.first(findings.unusedColumns(), limit);
          case SMALL_FILES -> Listed.first(findings.smallFiles(), limit);
          case STALE -> Listed.first(findings.stale(), limit);
          case BROKEN_COLUMNS ->
              Listed.first(new BrokenColumns(report.warehouse.catalog()).find(), limit);
          case UNRECORDED_WRITERS -> Listed.first(report.unrecordedWriters(), limit);
          case DENIALS -> Listed.first(findings.denials(), limit);
        };
    return new Rows(
        title,
        found.rows(),
        found.total() > limit,
        found.total(),
        meaning.replace("DAYS", String.valueOf(report.unreadDays)),
        advice,
        caveat(OtherEngines.of(report.warehouse)),
        this == STALE || this == BROKEN_COLUMNS
            ? Coverage.ofLineage(report.warehouse)
            : Coverage.ofLog(report.warehouse));
  }

  private @Nullable String caveat(OtherEngines others) {
    return switch (this) {
      case SMALL_FILES, DENIALS, COSTLIEST, BROKEN_COLUMNS -> null;
      case LATE, ODD_VOLUMES ->
          "A table is judged once it has had %d loads. %s"
              .formatted(Rhythm.ENOUGH, others.writes());
      case STALE, UNRECORDED_WRITERS -> others.writes();
      case PARTITIONS, FILTERED_COLUMNS ->
          others.trinoSince() == null
              ? others.reads()
              : "Only Spark with Icewake tells this. Trino's queries are not counted.";
      default -> others.reads();
    };
  }

  /** As users type it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
