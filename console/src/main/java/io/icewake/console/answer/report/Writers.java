package io.icewake.console.answer.report;

import io.icewake.console.UserError;
import io.icewake.console.answer.OtherEngines;
import io.icewake.console.answer.table.Profile;
import io.icewake.console.log.Database;
import io.icewake.console.log.Warehouse;
import io.icewake.console.output.Text;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds who writes to watched tables without leaving a record of the statement. */
public final class Writers {
  /**
   * The snapshots of the last 30 days that only the watcher has recorded.
   *
   * @param engine as they claim; absent if they name none
   * @param user the same, of the last one
   * @param application the same, of the last one
   */
  public record Unrecorded(
      String table,
      @Nullable String engine,
      long commits,
      Instant last,
      @Nullable String user,
      @Nullable String application) {}

  private record Row(
      int canonical,
      @Nullable String engine,
      long commits,
      Instant last,
      @Nullable String who,
      @Nullable String application) {}

  private final List<Pattern> expected;

  /**
   * Each of the expected ones is {@code ENGINE} or {@code ENGINE=TABLE}, with {@code *} for any
   * text.
   */
  public Writers(List<String> expected) {
    this.expected = expected.stream().map(Writers::pattern).toList();
  }

  private static Pattern pattern(String typed) {
    String[] sides = (typed.contains("=") ? typed : typed + "=*").replace("`", "").split("=", 2);
    if (sides[0].isBlank() || sides[1].isBlank()) {
      throw new UserError("an expected writer is ENGINE or ENGINE=TABLE, not '" + typed + "'");
    }
    // A table may be named without its catalog and namespace.
    return Pattern.compile("(?is)" + glob(sides[0]) + "=(.*\\.)?" + glob(sides[1]));
  }

  private static String glob(String typed) {
    return Pattern.quote(typed.strip()).replace("*", "\\E.*\\Q");
  }

  List<Unrecorded> unrecorded(Warehouse warehouse, long now) {
    String commits =
        "(SELECT dataset, engine, s.time, s.who, application FROM commits JOIN statements s USING (n) WHERE observed AND snapshot IS NOT NULL AND s.time >= %d)"
            .formatted(now - Profile.DAYS * Database.DAY);
    return warehouse
        .log()
        .list(
            Row.class,
            """
            SELECT canonical, engine, count(*) AS commits, max(time) AS last, arg_max_null(who, time) AS who,
                   arg_max_null(application, time) AS application
            FROM %s GROUP BY 1, 2 ORDER BY commits DESC, 1, 2"""
                .formatted(warehouse.withCanonical(commits)))
        .stream()
        .map(
            row ->
                new Unrecorded(
                    warehouse.catalog().table(row.canonical).name(),
                    row.engine,
                    row.commits,
                    row.last,
                    row.who,
                    row.application))
        .filter(writer -> !isExpected(writer))
        .toList();
  }

  /** Null if the watcher has seen every snapshot since that time, or else why not. */
  static @Nullable String whyNotRuledOut(Warehouse warehouse, long since, long now) {
    String lapse =
        OtherEngines.of(warehouse).lapseOfWatch(Instant.ofEpochMilli(now - Database.DAY));
    String table =
        warehouse
            .log()
            .first(
                String.class,
                "SELECT name FROM expired WHERE noticed >= ? ORDER BY noticed DESC LIMIT 1",
                since);
    return lapse != null || table == null
        ? lapse
        : "snapshots of %s expired unseen; once you know who made them, give a later --since"
            .formatted(Text.line(table));
  }

  private boolean isExpected(Unrecorded writer) {
    String both =
        (writer.engine == null ? "unknown" : writer.engine) + "=" + writer.table.replace("`", "");
    return expected.stream().anyMatch(pattern -> pattern.matcher(both).matches());
  }
}
