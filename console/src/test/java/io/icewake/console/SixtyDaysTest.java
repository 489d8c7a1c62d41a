package io.icewake.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.model.Operation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Plants late and double loads in 60 days of tables of several kinds, and prints the misses. */
class SixtyDaysTest extends ConsoleTest {
  private static final int DAYS = 60;
  private static final int TABLES_OF_A_KIND = 10;
  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;

  private enum Sort {
    STEADY,
    UNTAGGED,
    GROWING,
    QUIET_WEEKENDS,
    WEEKDAYS_ONLY,
    HOURLY,
    NOISY,
    OVERWRITTEN
  }

  private final Random random = new Random(Long.getLong("seed", 1));
  private final Instant start =
      Instant.now().minus(Duration.ofDays(DAYS)).plus(Duration.ofMinutes(50));
  private final Set<String> late = new TreeSet<>();
  private final Set<String> doubled = new TreeSet<>();
  private int loads;

  @Test
  void theReportFindsWhatWasPlanted() throws IOException {
    for (Sort sort : Sort.values()) {
      for (int i = 0; i < TABLES_OF_A_KIND; i++) {
        generate(sort, sort + "_" + i);
      }
    }
    JsonNode report = json("report late odd-volumes --since 60d");
    Set<String> foundLate = found(report.at("/late/rows"), "due");
    Set<String> foundOdd = found(report.at("/odd-volumes/rows"), "time");

    System.out.printf(
        "%d loads%nlate: %s%ndouble: %s%n",
        loads, score(late, foundLate), score(doubled, foundOdd));
    assertThat(without(late, foundLate)).hasSizeLessThanOrEqualTo(late.size() / 20);
    assertThat(without(doubled, foundOdd))
        .filteredOn(miss -> !miss.startsWith("NOISY"))
        .hasSizeLessThanOrEqualTo(doubled.size() / 20);
    assertThat(without(foundLate, late).size() + without(foundOdd, doubled).size())
        .isLessThan(loads / 200);
    assertThat(foundOdd)
        .as("a rerun that overwrites is no double load")
        .noneMatch(one -> one.startsWith("OVERWRITTEN"));
  }

  private void generate(Sort sort, String table) {
    int perDay = sort == Sort.HOURLY ? 24 : 1;
    int lateDay = weekday(10 + random.nextInt(22));
    int doubleDay = weekday(36 + random.nextInt(22));
    long base = 1000L + random.nextInt(1_000_000);
    for (int day = 0; day < DAYS; day++) {
      boolean weekend = day % 7 >= 5;
      for (int slot = 0; slot < perDay && !(weekend && sort == Sort.WEEKDAYS_ONLY); slot++) {
        long jitter = (long) (random.nextGaussian() * (sort == Sort.HOURLY ? 2 : 15) * MINUTE);
        Instant time = start.plusMillis(day * 24L * HOUR + slot * HOUR + jitter);
        double size =
            base
                * (sort == Sort.GROWING
                    ? Math.pow(1.02, day)
                    : weekend && sort == Sort.QUIET_WEEKENDS ? 0.4 : 1);
        long rows =
            Math.round(size * Math.exp(random.nextGaussian() * (sort == Sort.NOISY ? 0.2 : 0.05)));
        boolean planted = slot == perDay / 2;
        if (day == lateDay && planted) {
          time =
              time.plusMillis(sort == Sort.HOURLY ? 35 * MINUTE : (3 + random.nextInt(8)) * HOUR);
          late.add(table + " " + day);
        }
        load(sort, table, time, day, rows, 0);
        if (day == doubleDay && planted) {
          load(
              sort,
              table,
              time.plusMillis((1 + random.nextInt(sort == Sort.HOURLY ? 10 : 180)) * MINUTE),
              day,
              rows,
              sort == Sort.OVERWRITTEN ? rows : 0);
          doubled.addAll(sort == Sort.OVERWRITTEN ? List.of() : List.of(table + " " + day));
        }
        loads++;
      }
    }
  }

  private static int weekday(int day) {
    return day % 7 >= 5 ? day - 2 : day;
  }

  private void load(Sort sort, String table, Instant time, int day, long rows, long removed) {
    history.setClock(time);
    history
        .insert(
            history
                .target(table)
                .commits(
                    List.of(
                        History.snapshot(random.nextLong())
                            .addedRows(rows)
                            .removedRows(removed)
                            .build())))
        .operation(sort == Sort.OVERWRITTEN ? Operation.INSERT_OVERWRITE : Operation.INSERT)
        .tags(sort == Sort.UNTAGGED ? Map.of() : Map.of("businessDate", "day " + day));
  }

  /** Each as its table and the number of its day. */
  private Set<String> found(JsonNode rows, String field) {
    Set<String> found = new TreeSet<>();
    for (JsonNode row : rows) {
      found.add(
          row.get("table").asText()
              + " "
              + Duration.between(start, Instant.parse(row.get(field).asText()))
                  .plusHours(2)
                  .toDays());
    }
    return found;
  }

  private static String score(Set<String> planted, Set<String> found) {
    return planted.size()
        + " planted, missed "
        + without(planted, found)
        + ", false alarms "
        + without(found, planted);
  }

  private static List<String> without(Set<String> all, Set<String> others) {
    return all.stream().filter(one -> !others.contains(one)).toList();
  }
}
