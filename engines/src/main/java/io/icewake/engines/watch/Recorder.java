package io.icewake.engines.watch;

import io.icewake.engines.ConfiguredCatalog;
import io.icewake.engines.Publisher;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.mask.PropertyMasker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.jspecify.annotations.Nullable;

/** Looks at one name, matches what it finds with what is known, and records the difference. */
final class Recorder {
  private static final long RESTATE_AFTER = Duration.ofDays(1).toMillis();

  /** Later than this after a change, an older answer means that the catalog was set back. */
  private static final long STALE_FOR = Duration.ofHours(1).toMillis();

  /** The names that some known table has lost. */
  final Set<Name> lost = ConcurrentHashMap.newKeySet();

  /**
   * The names whose state must be told again, as a record has said that another table left them.
   */
  final Set<Name> toRestate = ConcurrentHashMap.newKeySet();

  final AtomicLong snapshots = new AtomicLong();
  final AtomicLong changes = new AtomicLong();
  final AtomicLong missed = new AtomicLong();

  private final ConfiguredCatalog catalog;
  private final PropertyMasker masker;
  private final WatchState state;
  private final Publisher publisher;
  private final RequestLimit limit;
  private final long since;
  private final Object[] locks = Stream.generate(Object::new).limit(1024).toArray();

  Recorder(
      ConfiguredCatalog catalog,
      PropertyMasker masker,
      WatchState state,
      Publisher publisher,
      RequestLimit limit,
      long since) {
    this.catalog = catalog;
    this.masker = masker;
    this.state = state;
    this.publisher = publisher;
    this.limit = limit;
    this.since = since;
  }

  /** Null if the catalog says that there is no such table or view. */
  @Nullable Found load(Name name) throws InterruptedException {
    limit.await();
    long now = System.currentTimeMillis();
    try {
      return name.view()
          ? Found.of(name, now, ((ViewCatalog) catalog.iceberg()).loadView(name.identifier()))
          : Found.of(name, now, catalog.load(name.identifier()));
    } catch (NoSuchTableException | NoSuchViewException | NoSuchNamespaceException e) {
      return null;
    }
  }

  /** Records what a look at the name has found. */
  void record(Name name, @Nullable Found found) throws InterruptedException {
    if (found != null && isStale(found)) {
      toRestate.remove(name);
      return;
    }
    for (Known known : state.withName(name)) {
      if (found == null || !found.uuid().equals(known.uuid())) {
        noteAbsence(known, found);
      }
    }
    if (found == null) {
      toRestate.remove(name);
    } else {
      synchronized (lockOf(found.uuid())) {
        compare(found);
      }
    }
  }

  /** Whether a cache or a replica has answered with what was there before a recorded change. */
  private boolean isStale(Found found) throws InterruptedException {
    long recently = found.lookedAt() - STALE_FOR;
    List<Known> same = state.withUuid(found.uuid());
    for (Known known : same) {
      if (known.name().equals(found.name())) {
        return known.lookedAt() > recently && known.isNewerThan(found);
      }
    }
    if (state.leftAt(found.uuid(), found.name()) <= Math.max(recently, found.updated())) {
      return false;
    }
    // It is not back while it still has its new name, or while its successor is all that is known.
    return same.isEmpty()
        ? state.withName(found.name()).stream().anyMatch(known -> known.absence() == null)
        : keepsItsName(same.get(0));
  }

  private boolean keepsItsName(Known known) throws InterruptedException {
    Found now = load(known.name());
    return now != null && now.uuid().equals(known.uuid());
  }

  private void noteAbsence(Known known, @Nullable Found successor) {
    lost.add(known.name());
    long now = System.currentTimeMillis();
    Long taken = successor == null ? null : successor.created();
    // A successor that is older has come by a rename, at some time up to now.
    long goneBy = taken == null || taken <= known.updated() ? now : Math.min(now, taken - 1);
    synchronized (lockOf(known.uuid())) {
      Known.Absence noted = known.absence();
      boolean isNews = noted == null || (successor != null && !noted.nameIsTaken());
      if (isNews && state.withUuid(known.uuid()).contains(known)) {
        Known.Absence absence =
            new Known.Absence(
                now, noted == null ? goneBy : Math.min(goneBy, noted.goneBy()), successor != null);
        state.replace(known, known.absent(absence), List.of());
      }
    }
  }

  private void compare(Found found) throws InterruptedException {
    List<Known> same = state.withUuid(found.uuid());
    Known known =
        same.stream().filter(one -> one.name().equals(found.name())).findAny().orElse(null);
    for (int i = 0; known == null && i < same.size(); i++) {
      if (same.get(i).lookedAt() > found.lookedAt()) {
        return; // It was renamed while this look was under way.
      }
      // If the other name still leads to it, the table is registered twice.
      known = keepsItsName(same.get(i)) ? null : same.get(i);
    }
    boolean restate = toRestate.remove(found.name());
    if (known != null
        && !restate
        && known.absence() == null
        && known.name().equals(found.name())
        && known.version().equals(state.digests.of(found.version()))
        && known.catalog().equals(catalog.description())
        && found.lookedAt() - known.lookedAt() < RESTATE_AFTER) {
      return;
    }
    Observations observations = new Observations(catalog, masker, found);
    state.replace(
        known,
        Known.of(catalog.description(), found, masker, state.digests),
        known == null ? observations.first(since) : observations.since(known, state.digests));
    if (known != null && !known.name().equals(found.name())) {
      left(known.name());
    }
  }

  /** The tables that had this name and have not turned up under another. */
  List<Known> absentFrom(Name name) {
    return state.withName(name).stream().filter(known -> known.absence() != null).toList();
  }

  void drop(Known known, long goneBy, boolean certain) {
    synchronized (lockOf(known.uuid())) {
      if (state.withUuid(known.uuid()).contains(known)) {
        List<IcewakeRecord> records = new ArrayList<>();
        // Settings that now lead to another server tell nothing of the old one's tables.
        if (known.catalog().equals(catalog.description())) {
          records.add(Observations.drop(catalog, known, goneBy, certain));
        }
        state.replace(known, null, records);
        left(known.name());
      }
    }
  }

  private void left(Name name) {
    state.forgetDeparturesBefore(System.currentTimeMillis() - STALE_FOR);
    if (state.withName(name).stream().anyMatch(known -> known.absence() == null)) {
      toRestate.add(name);
    }
  }

  private Object lockOf(String uuid) {
    return locks[Math.floorMod(uuid.hashCode(), locks.length)];
  }

  /** Moves the waiting records to the journal. Returns false if that does not take them now. */
  synchronized boolean flush() throws InterruptedException {
    for (List<WatchState.Unsent> some = state.unsent(); !some.isEmpty(); some = state.unsent()) {
      for (WatchState.Unsent unsent : some) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        } else if (!publisher.publish(unsent.record())) {
          return false;
        }
        state.sent(unsent);
        count(unsent.record());
      }
    }
    return true;
  }

  private void count(IcewakeRecord record) {
    record.writes().forEach(write -> snapshots.addAndGet(write.commits().size()));
    changes.addAndGet(record.changes().size());
    if (record.kind() == Kind.OBSERVED && record.missedCommits() != null) {
      missed.addAndGet(record.missedCommits());
    }
  }
}
