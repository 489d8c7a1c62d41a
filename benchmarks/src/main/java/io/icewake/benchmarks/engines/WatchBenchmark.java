package io.icewake.benchmarks.engines;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Times {@code watch}: EMPTY_FOLDER TABLES MINUTES, with whole hundreds of tables. Each has ten
 * daily snapshots. Twenty have a thousand more, and after the first look one of them gets another
 * twice a second.
 */
public final class WatchBenchmark {
  private static final int BUSY = 20;

  private WatchBenchmark() {}

  public static void main(String[] args) throws Exception {
    int tables = Integer.parseInt(args[1]);
    int minutes = Integer.parseInt(args[2]);
    try (MemoryCatalog catalog = new MemoryCatalog(tables)) {
      long now = System.currentTimeMillis();
      for (int table = 0; table < tables; table++) {
        for (int days = 10; days > 0; days--) {
          catalog.commit(table, now - Duration.ofDays(days).toMillis());
        }
        for (int age = table < BUSY ? 1000 : 0; age > 0; age--) {
          catalog.commit(table, now - age * Duration.ofMinutes(1).toMillis() + 60_000);
        }
      }
      long start = System.currentTimeMillis();
      try (RunningCommand watch =
          new RunningCommand(
              args[0],
              "watch",
              "--conf=spark.sql.catalog.lake.type=rest",
              "--conf=spark.sql.catalog.lake.uri=" + catalog.uri())) {
        watch.nextLine();
        System.out.printf(
            "%s After %d s.%n", watch.nextLine(), (System.currentTimeMillis() - start) / 1000);
        watch.readNew(line -> {});
        keepWriting(catalog, watch, minutes);
        System.out.printf("At most %d MiB.%n", watch.peakMebibytes());
      }
    }
  }

  private static void keepWriting(MemoryCatalog catalog, RunningCommand watch, int minutes)
      throws Exception {
    IntStream.range(0, catalog.loads.length()).forEach(table -> catalog.loads.set(table, 0));
    catalog.listings.set(0);
    double cpu = watch.cpuSeconds();
    Map<String, Long> waiting = new HashMap<>();
    List<Long> delays = new ArrayList<>();
    long start = System.currentTimeMillis();
    int commits = 0;
    for (long now = start; now < start + minutes * 60_000L; now = System.currentTimeMillis()) {
      if (now - start > commits * 500L) {
        waiting.put("" + catalog.commit(commits++ % BUSY, now), now);
      }
      watch.readNew(
          line -> {
            Long made =
                waiting.remove(
                    line.replaceFirst(".*\"commits\":\\[\\{\"snapshotId\":\"(\\d+).*|.+", "$1"));
            if (made != null) {
              delays.add(System.currentTimeMillis() - made);
            }
          });
      Thread.sleep(50);
    }
    waiting.values().forEach(made -> delays.add(System.currentTimeMillis() - made));
    delays.sort(null);
    System.out.printf(
        "From commit to sink: median %d ms, at most %d ms, of %d commits.%n",
        delays.get(delays.size() / 2), delays.get(delays.size() - 1), commits);
    System.out.printf(
        "In %d minutes: at most %d requests for an idle table, %d listings, %.0f s of CPU.%n",
        minutes,
        IntStream.range(BUSY, catalog.loads.length()).map(catalog.loads::get).max().orElse(0),
        catalog.listings.get(),
        watch.cpuSeconds() - cpu);
  }
}
