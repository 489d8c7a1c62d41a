package io.icewake.console.command;

import static java.util.Objects.requireNonNull;

import io.icewake.console.UserError;
import io.icewake.console.answer.Coverage;
import io.icewake.console.answer.CoveredCsv;
import io.icewake.console.answer.report.Report;
import io.icewake.console.answer.report.Section;
import io.icewake.console.answer.report.Writers;
import io.icewake.console.log.Warehouse;
import io.icewake.console.output.Csv;
import io.icewake.console.output.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "List what governance should look into.")
public final class ReportCommand extends QuestionCommand {
  private static final int FOUND = 3;

  @Parameters(
      paramLabel = "SECTION",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Section> sections = List.of();

  @Mixin private FormatOption format = new FormatOption();

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Positive.class,
      description = "Rows in a section, or all. Default: 20 as text, else all.")
  private @Nullable Integer limit;

  @Option(
      names = "--fail-on",
      paramLabel = "SECTION",
      split = ",",
      description = "Exit with " + FOUND + " if any of these sections has a finding.")
  private List<Section> failOn = List.of();

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "Count late loads, odd volumes and snapshots that expired unseen from then on. Default: "
              + Report.USUAL_SINCE
              + ".")
  private @Nullable String since;

  @Option(
      names = "--unread-days",
      paramLabel = "N",
      converter = Positive.class,
      description =
          "The days without a read that make a table unread. Default: "
              + Report.USUAL_UNREAD_DAYS
              + ".")
  private int unreadDays = Report.USUAL_UNREAD_DAYS;

  @Option(
      names = "--expected-writer",
      paramLabel = "ENGINE[=TABLE]",
      split = ",",
      description = "Leave it out of unrecorded-writers, as in flink=raw.*. It may be repeated.")
  private List<String> expectedWriters = List.of();

  @Override
  protected void checkOptions() {
    for (Section section : failOn) {
      if (!section.isFinding()) {
        throw new UserError(
            "--fail-on " + section + ": that section has figures of use, and no findings");
      }
    }
  }

  @Override
  int answer(Warehouse warehouse) throws IOException {
    boolean text = format.chosen == FormatOption.Format.TEXT;
    int rows = limit != null ? limit : text ? 20 : Positive.ALL;
    Instant now = Instant.now();
    Report parts = new Report(warehouse, now, since, unreadDays);
    parts.expect(new Writers(expectedWriters));
    Set<Section> wanted =
        sections.isEmpty() ? EnumSet.allOf(Section.class) : EnumSet.copyOf(sections);
    wanted.addAll(failOn);
    Map<Section, Section.Rows> report = new EnumMap<>(Section.class);
    wanted.forEach(section -> report.put(section, section.rows(parts, rows)));
    switch (format.chosen) {
      case JSON -> out().println(Json.encode(report));
      case CSV -> {
        for (Map.Entry<Section, Section.Rows> one : report.entrySet()) {
          printCsv(one.getKey(), one.getValue(), report.size() > 1);
        }
      }
      case TEXT -> {
        out().println("Report of " + now.toString().substring(0, 10) + "; days are UTC");
        report.forEach(this::printText);
        CoverageText.print(
            out(), Coverage.ofBoth(report.values().stream().map(Section.Rows::coverage).toList()));
      }
    }
    if (failOn.stream().anyMatch(section -> requireNonNull(report.get(section)).total() > 0)) {
      return FOUND;
    }
    if (failOn.contains(Section.UNRECORDED_WRITERS)) {
      String reason = parts.whyWritersAreNotRuledOut();
      if (reason != null) {
        throw new UserError("unrecorded writers cannot be ruled out, as " + reason);
      }
    }
    return 0;
  }

  private void printText(Section section, Section.Rows found) {
    Sections.print(out(), found.title(), section.rowType(), found.rows());
    if (found.more()) {
      out()
          .printf(
              "  The first %,d of %,d. For all: icewake report %s --limit all%n",
              found.rows().size(), found.total(), section);
    }
    if (found.caveat() != null) {
      out().println("  " + found.caveat());
    }
  }

  private void printCsv(Section section, Section.Rows found, boolean titled) throws IOException {
    out().print(titled ? Csv.line(List.of(found.title())) : "");
    new CoveredCsv(out(), section.rowType(), found.coverage()).add(found.rows()).finish();
    out().print(titled ? "\n" : "");
  }
}
