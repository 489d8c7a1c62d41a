package io.icewake.console.question;

import io.icewake.console.index.Database;
import io.icewake.console.index.Row;
import io.icewake.console.question.SnapshotStory.Built;
import io.icewake.model.ChangeType;
import io.icewake.model.rows.AccessRow.Access;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Follows the rows that one snapshot brought through all later writes. A table's later snapshots
 * hold them too, until their partitions are overwritten or the branch is rolled back; a write is
 * built on them if it scanned such a partition of such a snapshot.
 */
final class Spread {
  private static final String MAIN = "main";

  /** A commit, or with the operation {@code move} a branch that is set to a snapshot. */
  private record Step(
      long n,
      Instant time,
      int dataset,
      @Nullable Long snapshot,
      @Nullable String ref,
      @Nullable String wapId,
      String operation,
      @Nullable String user,
      List<String> partitions,
      boolean replacesAll,
      List<String> replaced) {}

  private record Scan(
      Instant time,
      int dataset,
      @Nullable Long snapshot,
      @Nullable Long after,
      List<String> partitions) {}

  /** What is known of one table, under all its names. */
  private static final class History {
    final Map<Long, Integer> places = new HashMap<>();
    final Map<Long, Taint> snapshots = new HashMap<>();
    final Map<String, Taint> branches = new HashMap<>();
    final Set<String> taintedStagings = new HashSet<>();

    /** By place, the commits that added such rows. */
    final TreeMap<Integer, Step> additions = new TreeMap<>();

    /** What main held from each time on, for reads of snapshots that no record made. */
    final TreeMap<Instant, Taint> main = new TreeMap<>();
  }

  private final Tables tables;
  private final long root;
  private final Map<String, History> histories = new HashMap<>();
  private final Map<Long, List<Scan>> scans = new HashMap<>();
  private final List<Step> steps;
  private final TreeMap<Integer, Built> built = new TreeMap<>();
  private boolean readAhead;

  Spread(Database database, Tables tables, long root, int dataset, Instant since)
      throws SQLException {
    this.tables = tables;
    this.root = root;
    String ids = Tables.idSet(downstream(database, tables.of(dataset), since));
    steps = new ArrayList<>(steps(database, ids, since));
    if (steps.stream().noneMatch(step -> isRoot(step) && !step.operation.equals("move"))) {
      int place = (int) steps.stream().filter(step -> step.time.isBefore(since)).count();
      steps.add(
          place,
          new Step(-1, since, dataset, root, MAIN, null, "", null, List.of(), false, List.of()));
    }
    for (int place = 0; place < steps.size(); place++) {
      Step step = steps.get(place);
      if (step.snapshot != null && !step.operation.equals("move")) {
        history(step.dataset).places.put(step.snapshot, place);
      }
    }
    loadScans(database, ids, since);
    // A reader can end before the statement that it read from, or have an earlier clock.
    sweep();
    for (int found = -1; readAhead && built.size() > found; sweep()) {
      found = built.size();
    }
  }

  List<Built> builtOn() {
    return List.copyOf(built.values());
  }

  List<String> stillIn() {
    Set<String> names = new TreeSet<>();
    for (Table table : tables.all()) {
      History history = histories.get(tables.identity(table.current().id()));
      if (table.exists() && history != null && !branch(history, MAIN).isNone()) {
        names.add(table.name());
      }
    }
    return List.copyOf(names);
  }

  private void sweep() {
    readAhead = false;
    histories.values().forEach(history -> history.branches.clear());
    for (int place = 0; place < steps.size(); place++) {
      Step step = steps.get(place);
      History history = history(step.dataset);
      Taint taint =
          step.operation.equals("move")
              ? history.snapshots.getOrDefault(step.snapshot, Taint.NONE)
              : commit(place, step, history);
      if (step.ref != null) {
        history.branches.put(step.ref, taint);
      }
      if (MAIN.equals(step.ref) && !(taint.isNone() && history.main.isEmpty())) {
        history.main.put(step.time, taint);
      }
    }
  }

  private Taint commit(int place, Step step, History history) {
    Taint taint = step.replacesAll ? Taint.NONE : branch(history, step.ref).minus(step.replaced);
    Built cause = isRoot(step) ? null : cause(place, step, history);
    if (cause != null) {
      built.put(place, cause);
    }
    if (cause != null || isRoot(step)) {
      taint = taint.plus(step.partitions);
      history.additions.put(place, step);
      if (step.wapId != null) {
        history.taintedStagings.add(step.wapId);
      }
    }
    if (step.snapshot != null && !taint.isNone()) {
      history.snapshots.put(step.snapshot, taint);
    }
    return taint;
  }

  private @Nullable Built cause(int place, Step step, History history) {
    if (step.wapId != null && step.ref != null && history.taintedStagings.contains(step.wapId)) {
      return built(step, step.dataset, null);
    }
    // A compaction moves rows and makes none.
    if (!step.operation.equals("replace")) {
      for (Scan scan : scans.getOrDefault(step.n, List.of())) {
        if (isTainted(scan, place)) {
          return built(step, scan.dataset, scan.snapshot);
        }
      }
    }
    return null;
  }

  private boolean isTainted(Scan scan, int readerPlace) {
    History history = history(scan.dataset);
    Integer place = history.places.get(scan.snapshot);
    if (place == null) {
      Map.Entry<Instant, Taint> main = history.main.floorEntry(scan.time);
      return main != null && main.getValue().reaches(scan.partitions);
    }
    readAhead |= place > readerPlace;
    if (scan.after == null) {
      return history.snapshots.getOrDefault(scan.snapshot, Taint.NONE).reaches(scan.partitions);
    }
    int after = Math.min(place, history.places.getOrDefault(scan.after, -1));
    return history.additions.subMap(after, false, place, true).values().stream()
        .anyMatch(addition -> Taint.NONE.plus(addition.partitions).reaches(scan.partitions));
  }

  private Built built(Step step, int source, @Nullable Long sourceSnapshot) {
    return new Built(
        step.time,
        tables.of(step.dataset).name(),
        Objects.toString(step.snapshot, null),
        step.user,
        tables.of(source).name(),
        Objects.toString(sourceSnapshot, null));
  }

  private boolean isRoot(Step step) {
    return step.snapshot != null && step.snapshot == root;
  }

  /** A staged write starts from main, and so does a branch that a write makes. */
  private static Taint branch(History history, @Nullable String ref) {
    Taint main = history.branches.getOrDefault(MAIN, Taint.NONE);
    return ref == null ? main : history.branches.getOrDefault(ref, main);
  }

  private History history(int dataset) {
    return histories.computeIfAbsent(tables.identity(dataset), identity -> new History());
  }

  private Set<Table> downstream(Database database, Table start, Instant since) throws SQLException {
    Set<Table> all = new HashSet<>(Set.of(start));
    for (List<Table> level = List.of(start); !level.isEmpty(); ) {
      level =
          database
              .list(
                  "SELECT DISTINCT target FROM edges WHERE last >= ? AND source IN "
                      + Tables.idSet(level),
                  Row::integer,
                  early(since))
              .stream()
              .map(tables::of)
              .filter(all::add)
              .toList();
    }
    return all;
  }

  /** Allows for statements that began before the snapshot's own had ended. */
  static Instant early(Instant since) {
    return since.minus(Duration.ofDays(1));
  }

  private static List<Step> steps(Database database, String ids, Instant since)
      throws SQLException {
    return database.list(
        """
        SELECT n, time, dataset, snapshot, ref, wap_id, operation, who, partitions, replaces_all,
               replaced_partitions, rowid AS place
        FROM commits WHERE dataset IN %1$s AND time >= $1
        UNION ALL
        SELECT n, time, dataset, try_cast(new_value AS BIGINT) AS snapshot, subject, NULL, 'move',
               who, NULL, false, NULL, 1::BIGINT << 62
        FROM changes WHERE dataset IN %1$s AND time >= $1 AND type = $2 AND snapshot IS NOT NULL
        ORDER BY time, n, place"""
            .formatted(ids),
        row ->
            new Step(
                row.number(),
                row.time(),
                row.integer(),
                row.optionalNumber(),
                row.optionalText(),
                row.optionalText(),
                row.text(),
                row.optionalText(),
                row.list(),
                row.flag(),
                row.list()),
        early(since),
        ChangeType.BRANCH);
  }

  /** Leaves out reads of snapshots that are known to be older. */
  private void loadScans(Database database, String ids, Instant since) throws SQLException {
    database.each(
        """
        SELECT n, time, dataset, snapshot, from_snapshot, partitions FROM access a
        SEMI JOIN (SELECT n FROM commits WHERE dataset IN %1$s AND time >= $1) USING (n)
        ANTI JOIN (SELECT snapshot FROM commits WHERE dataset IN %1$s AND time < $1) USING (snapshot)
        WHERE dataset IN %1$s AND time >= $1 AND scanned AND access IN ($2, $3)"""
            .formatted(ids),
        row ->
            scans
                .computeIfAbsent(row.number(), n -> new ArrayList<>(2))
                .add(
                    new Scan(
                        row.time(),
                        row.integer(),
                        row.optionalNumber(),
                        row.optionalNumber(),
                        row.list())),
        early(since),
        Access.READ,
        Access.READ_TARGET);
  }
}
