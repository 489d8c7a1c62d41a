package io.icewake.console.command;

import io.icewake.console.answer.audit.AuditFilter;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import io.icewake.model.trail.Period;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which statements {@code audit} and {@code tail} show. */
final class FilterOptions {
  @Option(names = "--user", paramLabel = "USER", description = "Run by this user.")
  private @Nullable String user;

  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      description = "Run by this engine, such as spark, trino, flink or unknown.")
  private @Nullable String engine;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Reading or writing this table, under any of its names.")
  private @Nullable String table;

  @Option(
      names = "--column",
      paramLabel = "COLUMN",
      description = "Reading or writing this column or field; also as TABLE.COLUMN.")
  private @Nullable String column;

  @Option(names = "--access", paramLabel = "ACCESS", description = "Only read, or only write.")
  private AuditFilter.@Nullable Use access;

  @Option(
      names = "--source",
      paramLabel = "TABLE",
      description = "Writing --table from this one, as an edge of the lineage shows.")
  private @Nullable String source;

  @Option(
      names = "--source-column",
      paramLabel = "COLUMN",
      description = "The same, from this column of the source.")
  private @Nullable String sourceColumn;

  @Option(names = "--hide-settings", description = "Leave out SET and USE.")
  private boolean hideSettings;

  @Option(
      names = "--operation",
      paramLabel = "OPERATION",
      split = ",",
      description = "Such as QUERY, MERGE or DROP_TABLE.")
  private List<Operation> operations = new ArrayList<>();

  @Option(
      names = "--status",
      paramLabel = "STATUS",
      split = ",",
      description = "${COMPLETION-CANDIDATES}.")
  private List<Status> statuses = new ArrayList<>();

  @Option(
      names = "--tag",
      paramLabel = "KEY[=VALUE]",
      mapFallbackValue = "",
      description = "With this tag.")
  private Map<String, String> tags = new LinkedHashMap<>();

  @Option(
      names = "--label",
      paramLabel = "LABEL",
      description = "Reading or writing a column that held values with this label.")
  private @Nullable String label;

  @Mixin private LabelsOption labels = new LabelsOption();
  @Mixin private PeriodOptions periodOptions = new PeriodOptions();

  AuditFilter filter() throws IOException {
    Period period = periodOptions.period();
    return new AuditFilter(
        user,
        engine,
        table,
        column,
        access,
        source,
        sourceColumn,
        operations,
        statuses,
        tags,
        period.since(),
        period.until(),
        hideSettings,
        label,
        labels.read());
  }
}
