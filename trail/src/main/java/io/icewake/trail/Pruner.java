package io.icewake.trail;

import io.icewake.delivery.storage.Folder;
import io.icewake.delivery.storage.Folder.Child;
import io.icewake.model.RecordIds;
import io.icewake.model.trail.Finding;
import io.icewake.model.trail.Finding.Problem;
import io.icewake.model.trail.RecordFileName;
import io.icewake.model.trail.RecordRange;
import io.icewake.model.trail.TrailVerifier;
import io.icewake.trail.Ledger.Stored;
import io.icewake.trail.LedgerEntry.Kind;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the files whose records all began before a time. Its note is in the ledger before the
 * first file goes, so the trail verifies at every moment, and a prune that was killed can be run
 * again.
 */
public final class Pruner {
  /**
   * What a prune would do.
   *
   * @param files the URIs of the files to delete, with {@code records} and {@code bytes} in them
   * @param olderKept expired records that share a file with newer ones, or whose driver may still
   *     write to it
   * @param filesRead how many files the check had to read
   * @param everything whether all records of the trail have expired
   * @param faults what speaks against deleting
   */
  public record Plan(
      List<String> files,
      long records,
      long bytes,
      long olderKept,
      int filesRead,
      boolean everything,
      List<Finding> faults) {}

  private final TrailFolder trail;
  private final TrailKeys keys;
  private final Instant before;
  private final Survey survey;
  private final List<Child> expired;
  private final List<RecordRange> deleted;

  /** What is or will be pruned of the streams that have a finding. */
  private final Map<String, List<RecordRange>> goneByStream;

  private final List<Finding> faults = new ArrayList<>();

  /** Reads and checks the trail, and changes nothing. */
  public Pruner(TrailFolder trail, TrailKeys keys, Instant before) throws IOException {
    this.trail = trail;
    this.keys = keys;
    this.before = before;
    if (before.isAfter(Instant.now())) {
      throw new TrailException(
          before + " is in the future, so all records began before it; is it mistyped?");
    }
    if (keys.signingKey() == null
        && trail.entries.stream().anyMatch(entry -> entry.kind() == Kind.SEAL)) {
      throw needsKey();
    }
    this.survey = Survey.of(trail, keys, before, Set.of());
    if (keys.signingKey() == null && survey.ledger.claimsSignature) {
      throw needsKey();
    }
    this.expired = survey.days.stream().flatMap(day -> day.expired.stream()).toList();
    this.deleted =
        RecordRange.merge(survey.days.stream().flatMap(day -> day.deleted.stream()).toList());
    Set<String> withFinding =
        survey.findings.stream()
            .map(finding -> String.valueOf(finding.stream()))
            .collect(Collectors.toSet());
    List<RecordRange> gone =
        Stream.concat(
                deleted.stream(),
                survey.ledger.notes.stream().flatMap(note -> note.entry().pruned().stream()))
            .filter(range -> withFinding.contains(range.stream()))
            .toList();
    this.goneByStream =
        RecordRange.merge(gone).stream().collect(Collectors.groupingBy(RecordRange::stream));
    for (Finding finding : survey.findings) {
      // Drivers that run have no closing record. It matters once a stream's last record expires.
      if (finding.problem().isFault()
          && (finding.problem() != Problem.UNCLOSED || expires(finding))) {
        faults.add(finding);
      }
    }
  }

  private static TrailException needsKey() {
    return new TrailException(
        "this trail is signed, so prune needs --key: to verify --public-key, an unsigned deletion is a fault");
  }

  public Plan plan() {
    long records = survey.days.stream().mapToLong(day -> day.expiredRecords).sum();
    long olderKept = survey.days.stream().mapToLong(day -> day.olderKept).sum();
    // A million URIs would take as much memory again as the listing.
    List<String> uris =
        new AbstractList<>() {
          @Override
          public String get(int index) {
            return trail.uri(expired.get(index));
          }

          @Override
          public int size() {
            return expired.size();
          }
        };
    return new Plan(
        uris,
        records,
        expired.stream().mapToLong(Child::size).sum(),
        olderKept,
        survey.days.stream().mapToInt(day -> day.expired.size() + day.kept.size()).sum(),
        records > 0
            && survey.unread.isEmpty()
            && records + olderKept == survey.days.stream().mapToLong(day -> day.records).sum(),
        List.copyOf(faults));
  }

  /** Whether the trail has been pruned, but only by releases that left no checkpoint. */
  public boolean wasPrunedWithoutCheckpoint() {
    return survey.ledger.checkpoint() == null && !Ledger.notes(trail.entries).isEmpty();
  }

  /**
   * Deletes whatever the faults. Those that expire are noted; the others remain faults.
   *
   * @param writer called once if a file is to go or a fault expires; if it throws, nothing changes
   */
  public void delete(CheckpointWriter writer) throws IOException {
    List<Finding> passedOver = faults.stream().filter(this::expires).toList();
    Checkpoint last = survey.ledger.checkpoint();
    // A new checkpoint mends the loss of the last one, as far as that can be done.
    List<Finding> lostCheckpoint =
        faults.stream()
            .filter(fault -> last != null && fault.detail().contains(last.file()))
            .toList();
    if (lostCheckpoint.stream().anyMatch(fault -> fault.problem() == Problem.UNREADABLE)) {
      throw new TrailException(lostCheckpoint.get(0).detail());
    }
    boolean sound = passedOver.size() == faults.size();
    boolean alone;
    if (!expired.isEmpty() || !passedOver.isEmpty() || !lostCheckpoint.isEmpty()) {
      Checkpoint next =
          Checkpoint.write(
              trail.ledger, out -> write(writer, lostCheckpoint.isEmpty() ? last : null, out));
      NoteWriter notes = new NoteWriter(trail, keys, survey, next);
      if (!notes.isAlone()) {
        throw new TrailException("another prune ran meanwhile, so this one has deleted nothing");
      }
      List<Finding> noted = Stream.concat(passedOver.stream(), lostCheckpoint.stream()).toList();
      notes.announce(deleted, noted);
      deleteFiles();
      if (sound) {
        notes.summarize(deleted, noted);
      }
      alone = notes.isAlone();
    } else {
      alone = Ledger.notes(trail.ledger.list()).equals(Ledger.notes(trail.entries));
    }
    // A seal that came in between has not been checked, and the next prune must then read it.
    List<Stored> entries = trail.ledger.list();
    Set<Stored> checked = new HashSet<>(trail.entries);
    if (sound
        && alone
        && entries.stream()
            .allMatch(entry -> entry.kind() == Kind.PRUNE || checked.contains(entry))) {
      trail.ledger.writeMemo(PruneMemo.FILE, survey.memo(entries), keys);
    }
  }

  private void write(CheckpointWriter writer, @Nullable Checkpoint last, OutputStream out)
      throws IOException {
    List<Child> expiring = survey.days.stream().flatMap(day -> day.expiring.stream()).toList();
    try (InputStream previous = last == null ? null : last.open(trail.ledger)) {
      writer.write(previous, new ChosenFiles(trail.records, expiring), survey.retainedFrom, out);
    }
  }

  private void deleteFiles() throws IOException {
    Folder folder = trail.records.folder();
    for (SurveyedDay day : survey.days) {
      for (Child file : day.expired) {
        folder.delete(file.name());
      }
      if (!day.expired.isEmpty() && !day.name.isEmpty()) {
        tidy(folder, day);
      }
    }
  }

  /** Deletes the day's folder if it is empty, and makes sure that its records have not moved. */
  private static void tidy(Folder folder, SurveyedDay day) throws IOException {
    try {
      List<Child> left = folder.children(day.name);
      Set<String> kept = day.kept.stream().map(Child::name).collect(Collectors.toSet());
      if (left.stream()
          .anyMatch(file -> RecordFileName.isMerged(file.name()) && !kept.contains(file.name()))) {
        throw new TrailException(
            "a compact has run in "
                + folder.uri(day.name)
                + " meanwhile, so some records remain; prune again");
      }
      // What a compact has begun to write holds copies of the expired records.
      List<Child> begun =
          left.stream().filter(file -> Folder.isUncommitted(file, "merged-")).toList();
      for (Child file : begun) {
        folder.delete(file.name());
      }
      if (left.size() == begun.size() && !day.mayGrow) {
        folder.delete(day.name);
      }
    } catch (FileNotFoundException goneWithItsLastObject) {
      // An object store has no empty folders.
    }
  }

  /** Whether all that the finding is about lies before the retention period. */
  private boolean expires(Finding finding) {
    String stream = finding.stream();
    if (stream == null) {
      String uri = finding.detail().replaceFirst("(?s):\\d+: .*", "");
      return finding.problem() == Problem.DAMAGED
          && survey.days.stream()
              .filter(day -> uri.startsWith(trail.records.folder().uri(day.name)))
              .anyMatch(day -> day.expired.stream().anyMatch(file -> uri.endsWith(file.name())));
    }
    TrailVerifier.Loss loss = survey.losses.get(finding);
    if (loss == null) {
      return isGone(stream, finding.first(), finding.last());
    }
    return (finding.last() == 0 && lacksOnlyExpiredStart(stream, loss))
        || isGone(stream, finding.last() + 1, finding.last() + 1)
        || (!loss.seals().isEmpty()
            && loss.seals().stream().allMatch(range -> range.latest().isBefore(before)));
  }

  /** A stream that is wholly missing may have gone on at least until the next one began. */
  private boolean lacksOnlyExpiredStart(String stream, TrailVerifier.Loss loss) {
    Instant began = RecordIds.timeOf(stream);
    return began != null
        && began.isBefore(before)
        && (loss.followedAt() == null || loss.followedAt().isBefore(before));
  }

  private boolean isGone(String stream, long first, long last) {
    return goneByStream.getOrDefault(stream, List.of()).stream()
        .anyMatch(range -> range.includes(first, last));
  }
}
