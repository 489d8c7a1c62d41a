package io.icewake.console.answer.erasure;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.icewake.console.answer.erasure.RowHistory.State;
import io.icewake.console.answer.erasure.ValueFlows.Edge;
import io.icewake.console.catalog.Flow;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.fold.SnapshotTree.Snapshot;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.log.Database;
import io.icewake.console.log.Warehouse;
import io.icewake.model.Operation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Replays the commits of all tables that the values can reach, in the order of time. */
final class RowHistories {
  private record Commit(RowHistory history, Snapshot snapshot, TableCommit row) {}

  private record Scan(long n, long snapshot) {}

  private final Map<StoredTable, RowHistory> histories = new LinkedHashMap<>();
  private final Map<StoredTable, StoredTable> migratedFrom = new LinkedHashMap<>();
  private final Map<Long, List<Scan>> scans;
  private final ValueFlows flows;
  private final Predicate<String> isAccepted;

  /** The statements that read a range of snapshots, and so rows that may be deleted since. */
  private final Set<Long> incremental;

  RowHistories(
      Warehouse warehouse, TaggedStatements tagged, ValueFlows flows, Predicate<String> accepted) {
    this.flows = flows;
    this.isAccepted = accepted;
    Database log = warehouse.log();
    incremental =
        new HashSet<>(log.list(Long.class, "SELECT n FROM uses WHERE fromSnapshot IS NOT NULL"));
    Set<StoredTable> tables = new LinkedHashSet<>(flows.origins);
    tables.addAll(flows.edgesByTarget.keySet());
    for (StoredTable old : tables) {
      StoredTable migrated = Folders.migrationOf(old);
      if (migrated != null) {
        migratedFrom.put(migrated, old);
      }
    }
    tables.addAll(migratedFrom.keySet());
    Map<Integer, List<TableCommit>> rows =
        log
            .list(
                TableCommit.class,
                "FROM commits WHERE tableNumber IN %s ORDER BY time, n, rowid"
                    .formatted(Database.set(tables.stream().map(StoredTable::number).toList())))
            .stream()
            .collect(groupingBy(TableCommit::tableNumber));
    scans =
        log
            .list(
                Scan.class,
                "SELECT n, snapshot FROM uses WHERE snapshot IS NOT NULL AND n IN (SELECT n FROM commits WHERE tableNumber IN %s)"
                    .formatted(Database.set(rows.keySet())))
            .stream()
            .collect(groupingBy(Scan::n));
    long pruned = warehouse.state().prunedBefore();
    List<Commit> commits = new ArrayList<>();
    for (StoredTable table : tables) {
      boolean isOrigin = flows.origins.contains(table);
      RowHistory history =
          new RowHistory(
              table,
              rows.getOrDefault(table.number(), List.of()),
              tagged.byTable.getOrDefault(table, List.of()),
              isOrigin ? tagged.start() : 0,
              isOrigin
                  || edgesInto(table).stream().anyMatch(e -> e.flow().runs().first() < pruned)
                  || (migratedFrom.containsKey(table) && table.identity().firstCreated() < pruned));
      histories.put(table, history);
      for (Snapshot snapshot : history.tree.made()) {
        commits.add(new Commit(history, snapshot, requireNonNull(snapshot.commit)));
      }
    }
    commits.sort(comparingLong(commit -> commit.row.time()));
    commits.forEach(this::apply);
  }

  /** Of the tables that have ever held the rows. */
  Map<StoredTable, RowHistory> holders() {
    Map<StoredTable, RowHistory> holders = new LinkedHashMap<>(histories);
    holders.values().removeIf(history -> !history.everHeld());
    return holders;
  }

  private Collection<Edge> edgesInto(StoredTable table) {
    return flows.edgesByTarget.getOrDefault(table, Set.of());
  }

  private void apply(Commit commit) {
    TableCommit row = commit.row;
    StoredTable target = commit.history.table;
    boolean keepsOwn = false;
    // The record of a migration has no source, since the files stay where they are.
    RowHistory old = histories.get(migratedFrom.get(target));
    boolean migrates = row.operation() == Operation.CALL && row.empties();
    String source =
        migrates && old != null && old.everHeld() ? "the table before its migration" : null;
    for (Edge edge : edgesInto(target)) {
      Flow flow = edge.flow();
      boolean ran =
          row.statement() == null
              ? row.streams() && !row.is(TableCommit.COMPACT)
              : row.statement() == flow.statement().id();
      boolean inPlace = row.operation() == Operation.DELETE || row.operation() == Operation.UPDATE;
      if (ran && flow.source() == target && (inPlace || flow.input().pinned().isEmpty())) {
        keepsOwn = true;
      } else if (ran && source == null && carries(edge, row)) {
        source = edge.holder().table().name();
      }
    }
    commit.history.apply(commit.snapshot, keepsOwn, source);
  }

  /** Whether the flow's source had the rows where this commit's statement read it. */
  private boolean carries(Edge edge, TableCommit commit) {
    RowHistory source = histories.get(edge.holder());
    Flow flow = edge.flow();
    if (source == null || !source.everHeld()) {
      // Where clocks disagree, the order of the commits proves nothing.
      return edge.holder().identity().clockDoubt();
    } else if (flow.source() != source.table
        || source.table.isOutside()
        || source.couldArrive(commit.started())
        || source.table.identity().clockDoubt()
        || flow.input().anySnapshot()
        || commit.streams()
        || incremental.contains(commit.n())) {
      return true;
    }
    List<State> read =
        flow.input().pinned().isEmpty()
            ? List.of(
                source.stateOf(source.tree.mainAt(commit.started())),
                source.stateOf(source.tree.mainAt(commit.time() - 1)))
            : flow.input().pinned().stream()
                .map(Long::parseLong)
                .map(id -> source.knows(id) ? source.stateOf(source.tree.snapshot(id)) : State.HELD)
                .toList();
    boolean loadsAreHarmless = isAccepted.test(source.table.table().name());
    // A driver that has cached the table reads an older snapshot than main had by then.
    Stream<State> recorded =
        scans.getOrDefault(commit.n(), List.of()).stream()
            .filter(scan -> source.knows(scan.snapshot))
            .map(scan -> source.stateOf(source.tree.snapshot(scan.snapshot)));
    return Stream.concat(read.stream(), recorded)
        .anyMatch(state -> loadsAreHarmless ? state.held() : state.mayHold());
  }
}
