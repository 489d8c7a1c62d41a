package io.icewake.console.answer.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icewake.console.answer.Times;
import io.icewake.console.answer.loads.Rhythms;
import io.icewake.console.log.Warehouse;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the sections of one report share. */
public final class Report {
  /** How far back late loads and odd volumes are listed, unless the user says otherwise. */
  public static final String USUAL_SINCE = "7d";

  public static final int USUAL_UNREAD_DAYS = 30;

  final Warehouse warehouse;
  final Findings findings;
  final Usage usage;
  final int unreadDays;
  private final long now;
  private final long since;
  private final Rhythms rhythms;
  private Writers writers = new Writers(List.of());
  private Rhythms.@Nullable Judgement judgement;

  public Report(Warehouse warehouse, Instant now, @Nullable String since, int unreadDays) {
    this.warehouse = warehouse;
    this.now = now.toEpochMilli();
    this.findings = new Findings(warehouse, now);
    this.usage = new Usage(warehouse, now);
    Instant start = requireNonNull(Times.start(requireNonNullElse(since, USUAL_SINCE)));
    this.since = start.toEpochMilli();
    this.rhythms = new Rhythms(warehouse, now, start);
    this.unreadDays = unreadDays;
  }

  /** Leaves out the writers that are expected. */
  public void expect(Writers declared) {
    writers = declared;
  }

  /** Null if an empty list of unrecorded writers can be relied on, or else why not. */
  public @Nullable String whyWritersAreNotRuledOut() {
    return Writers.whyNotRuledOut(warehouse, since, now);
  }

  List<Writers.Unrecorded> unrecordedWriters() {
    return writers.unrecorded(warehouse, now);
  }

  public Rhythms.Judgement judgement() {
    if (judgement == null) {
      judgement = rhythms.judgeAll();
    }
    return judgement;
  }

  /** Takes a recent judgement of the loads in place of a new one. */
  public void reuse(Rhythms.Judgement recent) {
    judgement = recent;
  }
}
