package io.icewake.console.catalog.fold;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.format.Rename;
import io.icewake.console.catalog.format.Runs;
import io.icewake.console.catalog.format.SeenSnapshot;
import io.icewake.console.catalog.format.TableColumns;
import io.icewake.console.catalog.format.TableIdentity;
import io.icewake.console.catalog.format.TableName;
import io.icewake.console.catalog.format.TableWrites;
import io.icewake.console.catalog.format.TimedState;
import io.icewake.console.catalog.format.WholeBatch;
import io.icewake.console.catalog.format.WriteStatement;
import io.icewake.model.DatasetType;
import io.icewake.model.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Gathers what is known of one stored table: from new records, the index and checkpoints. */
public final class TableFold {
  static final String NAMESPACE = "namespace ";
  private static final int SEEN_SNAPSHOTS_KEPT = 8;
  private static final int BATCHES_KEPT = 64;

  /** Clocks that differ by less than this are not told from a slow statement. */
  private static final long CLOCK_MARGIN = Duration.ofMinutes(10).toMillis();

  final ColumnsFold columns = new ColumnsFold();
  private final String id;
  private final @Nullable TableIdentity stored;
  private final IntSupplier numbers;
  private final List<TableName> names = new ArrayList<>(1);
  private final Set<Rename> renames = new HashSet<>();
  private final Map<String, Long> locations = new HashMap<>();
  private final Map<String, SeenSnapshot> seen = new HashMap<>();
  private final Map<Long, WriteStatement> statements = new TreeMap<>();
  private final Set<WholeBatch> batches = new HashSet<>();
  private final Set<String> pinned = new TreeSet<>();
  private final Set<String> failedSources = new TreeSet<>();
  private final List<TableCommit> commits = new ArrayList<>();
  private TableWrites writes = TableWrites.builder().build();
  private long created;
  private long firstCreated;
  private long firstRead;
  private boolean targetsUnknown;
  private long seenEarly;
  private long seenLate;
  private long purged;
  private boolean clockDoubt;
  private boolean needsReplay;

  TableFold(String id, @Nullable TableIdentity stored, IntSupplier numbers) {
    this.id = id;
    this.stored = stored;
    this.numbers = numbers;
    if (stored != null) {
      names.addAll(stored.names());
      add(stored);
    }
  }

  public boolean isStored() {
    return stored != null;
  }

  /** That of its first name, which stands for the table. */
  public int number() {
    return names.get(0).number();
  }

  int number(String name, DatasetType type) {
    return names.get(place(name, type)).number();
  }

  private int place(String name, DatasetType type) {
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).type() == type && names.get(i).name().equals(name)) {
        return i;
      }
    }
    names.add(TableName.builder().number(numbers.getAsInt()).name(name).type(type).build());
    return names.size() - 1;
  }

  void add(TableName next) {
    int place = place(next.name(), next.type());
    TableName old = names.get(place);
    names.set(
        place,
        new TableName(
            old.number(),
            old.name(),
            old.type(),
            ColumnsFold.earliest(old.first(), next.first()),
            Math.max(old.seen(), next.seen()),
            Math.max(old.read(), next.read()),
            Math.max(old.written(), next.written()),
            Math.max(old.filled(), next.filled()),
            Math.max(old.dropped(), next.dropped()),
            old.registered() || next.registered()));
  }

  void add(Rename rename) {
    renames.add(rename);
  }

  void locatedAt(@Nullable String location, long time) {
    if (location != null) {
      locations.merge(location, time, Math::max);
    }
  }

  void createdAt(long time) {
    created = Math.max(created, time);
    firstCreated = ColumnsFold.earliest(firstCreated, time);
  }

  void readAt(long time, boolean forUnknownTarget) {
    firstRead = ColumnsFold.earliest(firstRead, time);
    targetsUnknown |= forUnknownTarget;
  }

  void failedToCopy(String source) {
    failedSources.add(source);
  }

  void purgedAt(long time) {
    purged = Math.max(purged, time);
  }

  /** The first to see a snapshot tells its time, and one that scanned all of it its size. */
  void saw(SeenSnapshot next) {
    SeenSnapshot old = seen.putIfAbsent(next.id(), next);
    if (old != null) {
      SeenSnapshot first = old.time() <= next.time() ? old : next;
      SeenSnapshot larger = scanned(next) > scanned(old) ? next : old;
      seen.put(
          next.id(),
          larger.toBuilder()
              .time(first.time())
              .ended(first.ended())
              .last(Math.max(old.last(), next.last()))
              .build());
    }
  }

  private static long scanned(SeenSnapshot seen) {
    return seen.files() == null
        ? -1
        : requireNonNullElse(seen.rows(), 0L) * 2 + (seen.whole() ? 1 : 0);
  }

  /** Whether the statement is new to this fold. */
  boolean add(WriteStatement statement) {
    return statements.putIfAbsent(statement.id(), statement) == null;
  }

  void add(WholeBatch batch) {
    batches.add(batch);
  }

  void pin(List<String> snapshots) {
    pinned.addAll(snapshots);
  }

  void add(TableCommit commit) {
    commits.add(commit);
  }

  private void add(TableIdentity other) {
    other.names().forEach(this::add);
    renames.addAll(other.renames());
    failedSources.addAll(other.failedSources());
    long last = other.names().stream().mapToLong(TableName::seen).max().orElse(0);
    for (int i = 0; i < other.locations().size(); i++) {
      locatedAt(other.locations().get(i), last - other.locations().size() + i);
    }
    other.unrecorded().forEach(this::saw);
    createdAt(other.created());
    createdAt(other.firstCreated());
    readAt(other.firstRead(), other.targetsUnknown());
    seenEarly = Math.max(seenEarly, other.seenEarly());
    seenLate = Math.max(seenLate, other.seenLate());
    purgedAt(other.purged());
    clockDoubt |= other.clockDoubt();
  }

  /** Takes in all of a checkpoint's table but its runs, from which a replay starts. */
  public void add(TableIdentity identity, TableWrites other, TableColumns otherColumns) {
    add(identity);
    other.statements().forEach(this::add);
    batches.addAll(other.batches());
    pinned.addAll(other.pinned());
    columns.add(
        otherColumns, identity.names().stream().mapToLong(TableName::written).max().orElse(0));
  }

  /** Takes in what the index has of the table. */
  public void addStored(TableWrites storedWrites, TableColumns storedColumns) {
    add(requireNonNull(stored), storedWrites, storedColumns);
    writes = storedWrites;
  }

  void needsReplay() {
    needsReplay = true;
  }

  /** Forgets the commits of statements that turn out to be copies. */
  public void dropCommitsOf(Set<Long> numbers) {
    commits.removeIf(commit -> numbers.contains(commit.n()));
  }

  /**
   * Whether the new commits can go on from what is stored. That keeps few snapshots, so it serves
   * only for plain commits to main that come in the order of time.
   */
  public boolean goesOn(long checkpointed) {
    return !needsReplay
        && commits.stream().allMatch(commit -> commit.started() >= checkpointed)
        && (writes.until() == 0
            || (writes.pinned().containsAll(pinned)
                && commits.stream()
                    .allMatch(
                        one ->
                            one.isOnMain()
                                && one.origin() == null
                                && one.time() >= writes.until())));
  }

  public void replayNew() {
    commits.sort(comparingLong(TableCommit::time));
    replay(writes, commits, Long.MAX_VALUE);
  }

  /** The snapshots from {@code keepFrom} on are kept, whether or not anything refers to them. */
  public void replay(TableWrites base, List<TableCommit> all, long keepFrom) {
    Set<String> kept = new HashSet<>(pinned);
    TimedState refs = keepFrom == Long.MAX_VALUE ? null : columns.result().refs();
    kept.addAll(refs == null ? List.of() : refs.state().tags().values());
    writes = new WritesFold(base, all, batches).result(kept, keepFrom);
    base.snapshots().forEach(snapshot -> made(snapshot.id(), 0, snapshot.time()));
    for (TableCommit commit : all) {
      made(String.valueOf(commit.snapshot()), commit.started(), commit.time());
      // A table with a UUID is made once, and nothing can use it before.
      clockDoubt |=
          (commit.operation() == Operation.CREATE_TABLE
                  || commit.operation() == Operation.CREATE_TABLE_AS_SELECT)
              && commit.empties()
              && names.stream()
                  .anyMatch(
                      name ->
                          !name.name().equals(id)
                              && name.first() != 0
                              && name.first() < commit.started() - CLOCK_MARGIN);
    }
  }

  /** The snapshots that were seen, and whose commits have not been met. */
  public Set<String> unmatched() {
    return Set.copyOf(seen.keySet());
  }

  /**
   * Notes that a statement made a snapshot, and by how much those that read it were out of step.
   */
  public void made(String snapshot, long started, long ended) {
    SeenSnapshot read = seen.remove(snapshot);
    if (read != null) {
      clockDoubt |= read.ended() < started - CLOCK_MARGIN;
      seenEarly = Math.max(seenEarly, started + 1 - read.time());
      boolean cameBack =
          writes.runs().stream()
              .anyMatch(
                  runs ->
                      runs.first() <= ended && runs.published() > Math.max(ended, runs.ended()));
      for (Runs runs : cameBack ? List.<Runs>of() : writes.runs()) {
        boolean wasInIt =
            runs.validFrom() != 0 && runs.validFrom() <= ended && runs.validTo() > ended;
        seenLate = wasInIt ? Math.max(seenLate, read.last() + 1 - runs.validTo()) : seenLate;
      }
    }
  }

  public TableWrites writes() {
    return writes.toBuilder()
        .statements(List.copyOf(statements.values()))
        .pinned(List.copyOf(pinned))
        .batches(latest(batches, WholeBatch::time, BATCHES_KEPT))
        .build();
  }

  public TableColumns columns() {
    return columns.result();
  }

  public TableIdentity identity() {
    List<WriteStatement> held =
        writes.runs().stream()
            .filter(runs -> runs.validFrom() != 0 && runs.validTo() == 0)
            .map(runs -> statements.get(runs.statement()))
            .filter(Objects::nonNull)
            .toList();
    Set<String> sources = new TreeSet<>();
    statements.values().forEach(one -> one.inputs().forEach(input -> sources.add(input.table())));
    return TableIdentity.builder()
        .id(id)
        .isNamespace(id.startsWith(NAMESPACE))
        .names(names)
        .renames(distinctRenames())
        .locations(
            latest(
                locations.keySet(), one -> requireNonNull(locations.get(one)), Integer.MAX_VALUE))
        .sources(List.copyOf(sources))
        .failedSources(List.copyOf(failedSources))
        .created(created)
        .firstCreated(firstCreated)
        .firstRead(firstRead)
        .targetsUnknown(targetsUnknown)
        .seenEarly(seenEarly)
        .seenLate(seenLate)
        .emptied(writes.emptied())
        .cleared(held.isEmpty() && writes.runs().stream().anyMatch(runs -> runs.validFrom() != 0))
        .schemaChanged(columns.schemaChanged())
        .labelled(columns.hasLabels())
        .sourcesUnknown(held.stream().anyMatch(one -> one.tableDoubt() != null))
        .columnsUnknown(held.stream().anyMatch(one -> one.columnDoubt() != null))
        .everUnknown(
            writes.runs().stream()
                .map(runs -> statements.get(runs.statement()))
                .anyMatch(one -> one != null && one.tableDoubt() != null))
        .purged(purged)
        .clockDoubt(clockDoubt)
        .unrecorded(latest(seen.values(), SeenSnapshot::time, SEEN_SNAPSHOTS_KEPT))
        .build();
  }

  /** The watcher sees a rename some time after the statement that made it. */
  private List<Rename> distinctRenames() {
    List<Rename> distinct = new ArrayList<>();
    for (Rename rename : latest(renames, Rename::time, Integer.MAX_VALUE)) {
      boolean isRepeat =
          !distinct.isEmpty() && distinct.get(distinct.size() - 1).to().equals(rename.to());
      if (!isRepeat || id.equals(rename.to())) {
        distinct.add(rename);
      }
    }
    return distinct;
  }

  /** The latest last. */
  static <T> List<T> latest(Collection<T> items, ToLongFunction<T> time, int limit) {
    List<T> sorted = new ArrayList<>(items);
    sorted.sort(comparingLong(time));
    return sorted.subList(Math.max(0, sorted.size() - limit), sorted.size());
  }
}
