package io.icewake.engines.watch;

import io.icewake.delivery.HookSettings;
import io.icewake.delivery.Settings;
import io.icewake.engines.ConfiguredCatalog;
import io.icewake.engines.EngineException;
import io.icewake.engines.Publisher;
import io.icewake.model.Kind;
import io.icewake.model.Watch;
import io.icewake.model.mask.PropertyMasker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Namespace;
import org.jspecify.annotations.Nullable;

/** Decides when to list a catalog, when to look at each table, and when a table is dropped. */
public final class Watcher implements AutoCloseable {
  /** A name that cannot be read may be the new one of a missing table, but not for ever. */
  private static final long PATIENCE_WITH_DROPS = Duration.ofMinutes(10).toMillis();

  private static final long REPEAT_COVERAGE = Duration.ofMinutes(15).toMillis();
  private static final long PROGRESS = Duration.ofSeconds(5).toMillis();

  /**
   * What to watch, and how hard.
   *
   * @param namespaces empty for the whole catalog
   * @param busy between two looks at a table that is being written
   * @param idle between two looks at any other, and between two listings
   */
  public record Options(
      List<Namespace> namespaces, Path state, int requestsPerSecond, Duration busy, Duration idle) {
    public Options(List<Namespace> namespaces, Path state, int requestsPerSecond) {
      this(namespaces, state, requestsPerSecond, Duration.ofSeconds(4), Duration.ofMinutes(1));
    }
  }

  /**
   * What has been recorded since the start.
   *
   * @param problems by table or namespace, why it cannot be read
   */
  public record Summary(
      long tables,
      long views,
      long snapshots,
      long changes,
      long missedCommits,
      Map<String, String> problems) {}

  private final ConfiguredCatalog catalog;
  private final Options options;
  private final Consumer<String> log;
  private final List<Namespace> tops;
  private final RequestLimit limit;
  private final WatchState state;
  private final Recorder recorder;
  private final Schedule schedule;
  private final long since;
  private final Map<String, String> problems = new ConcurrentHashMap<>();
  private @Nullable Listing listing;
  private @Nullable Watch coverage;
  private long coverageTold;

  public Watcher(
      ConfiguredCatalog catalog,
      Options options,
      Settings settings,
      Publisher publisher,
      Consumer<String> log) {
    this.catalog = catalog;
    this.options = options;
    this.log = log;
    tops = options.namespaces().isEmpty() ? List.of(Namespace.empty()) : options.namespaces();
    limit = new RequestLimit(options.requestsPerSecond());
    PropertyMasker masker = new PropertyMasker(settings.get(HookSettings.SHOWN_PROPERTIES));
    state = new WatchState(options.state());
    since = state.since(String.join(",", names(options.namespaces())), System.currentTimeMillis());
    recorder = new Recorder(catalog, masker, state, publisher, limit, since);
    schedule =
        new Schedule(
            recorder, options, (name, error) -> report(catalog.nameOf(name.identifier()), error));
  }

  private List<String> names(List<Namespace> namespaces) {
    return namespaces.stream().map(catalog::nameOf).sorted().distinct().toList();
  }

  /** Looks at everything once. */
  public Summary once() throws InterruptedException {
    flush();
    list();
    addKnown();
    awaitLooks();
    // A table may have been renamed since the listing.
    if (!recorder.lost.isEmpty()
        || !schedule.absent.isEmpty()
        || !lastListing().failures.isEmpty()) {
      list();
    }
    schedule.retryFailed();
    awaitLooks();
    settleDrops(Long.MAX_VALUE);
    recorder.toRestate.forEach(schedule::hurry);
    awaitLooks();
    tellCoverage();
    flush();
    return summary();
  }

  /** Watches until the thread is interrupted. {@code ready} hears of the first look's end. */
  public void run(Consumer<Summary> ready) throws InterruptedException {
    schedule.repeat();
    boolean isReady = false;
    long listed = 0;
    long progress = System.currentTimeMillis();
    for (; ; Thread.sleep(200)) {
      long now = System.currentTimeMillis();
      Duration pause = listing == null ? options.busy() : options.idle();
      if (now - listed >= pause.toMillis()) {
        listed = now;
        listOrReport();
      }
      schedule.rethrow();
      report("the journal", recorder.flush() ? null : new EngineException("it cannot be written"));
      if (listing != null && schedule.waiting() == 0) {
        settleDrops(recorder.lost.isEmpty() ? 0 : schedule.oldestLook());
        recorder.toRestate.forEach(schedule::hurry);
        tellCoverage();
        if (!isReady) {
          ready.accept(summary());
        }
        isReady = true;
      } else if (listing != null && !isReady && now - progress >= PROGRESS) {
        progress = now;
        showProgress();
      }
    }
  }

  private void listOrReport() throws InterruptedException {
    try {
      boolean isFirst = listing == null;
      list();
      if (isFirst) {
        addKnown();
      }
    } catch (EngineException e) {
      if (ConfiguredCatalog.isMisconfigured(e.getCause())) {
        throw e;
      }
      report(catalog.nameOf(Namespace.empty()), e);
    }
  }

  private void list() throws InterruptedException {
    Listing before = listing;
    Listing now = new Listing(catalog, tops, limit);
    listing = now;
    List<Namespace> named = new ArrayList<>(tops);
    named.addAll(now.failures.keySet());
    named.addAll(before == null ? List.of(Namespace.empty()) : before.failures.keySet());
    for (Namespace namespace : named) {
      report(
          catalog.nameOf(namespace),
          now.missing.contains(namespace)
              ? new EngineException("there is no such namespace")
              : now.failures.get(namespace));
    }
    schedule.absent.keySet().retainAll(now.names);
    now.names.forEach(schedule::add);
    if (before != null) {
      before.names.stream()
          .filter(name -> !now.names.contains(name) && now.covers(name))
          .forEach(schedule::hurry);
    }
  }

  /** Only a look at a name that is no longer listed shows that its table is gone. */
  private void addKnown() {
    state.names().stream()
        .filter(name -> tops.stream().anyMatch(name::liesIn))
        .forEach(schedule::add);
  }

  private Listing lastListing() {
    return Objects.requireNonNull(listing);
  }

  private void awaitLooks() throws InterruptedException {
    for (long shown = System.currentTimeMillis(); schedule.waiting() > 0; Thread.sleep(20)) {
      schedule.rethrow();
      if (System.currentTimeMillis() - shown >= PROGRESS) {
        shown = System.currentTimeMillis();
        showProgress();
      }
    }
    schedule.rethrow();
  }

  private void showProgress() {
    int all = schedule.size();
    log.accept("looked at " + (all - schedule.waiting()) + " of " + all + " tables and views");
  }

  /**
   * A table is dropped when the catalog has said that its name leads nowhere or elsewhere, a later
   * listing agrees, and a look at every other name since then has not found it.
   */
  private void settleDrops(long allLookedAtSince) {
    Listing last = lastListing();
    boolean mayHide =
        !recorder.lost.isEmpty()
            && (!last.failures.isEmpty()
                || schedule.failing().stream().anyMatch(name -> state.withName(name).isEmpty()));
    for (Name name : List.copyOf(recorder.lost)) {
      recorder.lost.remove(name);
      for (Known known : recorder.absentFrom(name)) {
        Known.Absence absence = Objects.requireNonNull(known.absence());
        boolean isGone =
            absence.noticed() <= Math.min(last.started, allLookedAtSince)
                && last.covers(name)
                && (absence.nameIsTaken() || !last.names.contains(name));
        long waited = System.currentTimeMillis() - absence.noticed();
        if (isGone && (!mayHide || waited > PATIENCE_WITH_DROPS)) {
          recorder.drop(known, absence.goneBy(), !mayHide && options.namespaces().isEmpty());
        } else {
          recorder.lost.add(name);
        }
      }
    }
  }

  private void tellCoverage() {
    long time = System.currentTimeMillis();
    if (time - coverageTold < options.idle().toMillis()) {
      return;
    }
    Listing last = lastListing();
    // A mistyped namespace must not count as watched.
    List<Namespace> present =
        options.namespaces().stream().filter(one -> !last.missing.contains(one)).toList();
    if (present.isEmpty() && !options.namespaces().isEmpty()) {
      return;
    }
    Watch now =
        new Watch(
            catalog.description().name(),
            names(present),
            Instant.ofEpochMilli(since),
            last.failures.size() + schedule.failing().size() + listedButAbsent().size());
    if (!now.equals(coverage) || time - coverageTold >= REPEAT_COVERAGE) {
      coverage = now;
      coverageTold = time;
      state.replace(null, null, List.of(Observations.record(Kind.STATE, time).watch(now).build()));
    }
  }

  private void flush() throws InterruptedException {
    if (!recorder.flush()) {
      throw new EngineException(
          "the journal cannot be written; the records wait in " + options.state());
    }
  }

  /** Logs a problem when it begins and when it ends. */
  private void report(String subject, @Nullable Throwable error) {
    if (error == null) {
      if (problems.remove(subject) != null) {
        log.accept(subject + " is back");
      }
      return;
    }
    String reason =
        error instanceof EngineException
            ? String.valueOf(error.getMessage())
            : EngineException.describe(error);
    if (problems.put(subject, reason) == null) {
      log.accept(subject + ": " + reason);
    }
  }

  private Summary summary() {
    long views = lastListing().names.stream().filter(Name::view).count();
    Map<String, String> all = new TreeMap<>(problems);
    for (Name name : listedButAbsent()) {
      all.put(
          catalog.nameOf(name.identifier()),
          "the catalog lists it, and says that it does not exist");
    }
    return new Summary(
        lastListing().names.size() - views,
        views,
        recorder.snapshots.get(),
        recorder.changes.get(),
        recorder.missed.get(),
        all);
  }

  /** Some catalogs answer so when a right is missing. */
  private List<Name> listedButAbsent() {
    return schedule.absent.entrySet().stream()
        .filter(since -> since.getValue() <= lastListing().started)
        .map(Map.Entry::getKey)
        .filter(lastListing().names::contains)
        .toList();
  }

  @Override
  public void close() {
    schedule.close();
    state.close();
  }
}
