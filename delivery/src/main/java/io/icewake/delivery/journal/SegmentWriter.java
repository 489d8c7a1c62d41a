package io.icewake.delivery.journal;

import java.io.File;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends frames to a stream's folder, or to memory while that fails or is full. Sinks read both
 * alike, so a full disk alone loses nothing. Guarded by its journal's lock.
 */
final class SegmentWriter {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentWriter.class);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** So many files stay open, and can be written again if a clean-up job deletes them. */
  private static final int PINNED_SEGMENTS = 64;

  private final StreamFolder folder;
  private final SegmentLog segments;
  private final List<Cursor> cursors;
  private final JournalOptions options;
  private final JournalSpace space;
  private final Supplier<byte[]> preamble;
  private final Deque<Segment> pinned = new ArrayDeque<>();

  private final List<File> neededForRecovery;
  private volatile @Nullable Segment active;
  private long end;
  private boolean folderReady;
  private volatile @Nullable IOException fault;
  private long lastAttempt;

  /**
   * Continues after the existing segments.
   *
   * @param cursors those to create with the folder; empty for a folder that is already claimed
   * @param preamble gives the frames with which each segment begins
   */
  SegmentWriter(
      StreamFolder folder,
      SegmentLog segments,
      List<Cursor> cursors,
      JournalOptions options,
      JournalSpace space,
      Supplier<byte[]> preamble) {
    this.folder = folder;
    this.segments = segments;
    this.cursors = cursors;
    this.options = options;
    this.space = space;
    this.preamble = preamble;
    this.end = segments.end();
    this.neededForRecovery = folder.neededForRecovery(cursors);
  }

  /** Why the disk is not in use, or null. Needs no lock. */
  @Nullable IOException fault() {
    return fault;
  }

  long end() {
    return end;
  }

  boolean hasRoomFor(int bytes) {
    if (fault != null && System.nanoTime() - lastAttempt > RETRY_NANOS) {
      returnToDisk();
    }
    while (fault != null && !space.memoryHasRoomFor(bytes)) {
      if (bytes > options.memoryBytes() || !space.dropOldest()) {
        return false;
      }
      returnToDisk();
    }
    return true;
  }

  Segment append(byte[] frame) {
    if (fault == null) {
      try {
        Segment segment = active;
        if (segment == null || space.isFull(segment, frame.length)) {
          segment = startFile(frame.length);
        }
        segment.append(frame);
        end = segment.end();
        return segment;
      } catch (IOException e) {
        fail(e);
      }
    }
    Segment segment = active;
    if (segment == null || segment.end() <= segments.start() || space.isFull(segment, 0)) {
      segment = Segment.inMemory(end, preamble.get());
      activate(segment);
      space.heldInMemory(segment.length());
    }
    segment.hold(frame);
    space.heldInMemory(frame.length);
    end = segment.end();
    return segment;
  }

  /**
   * Looks only at what recovery needs for the next record. It needs no lock, so that no thread
   * waits for another's look at the disk.
   */
  boolean isDeleted() {
    Segment segment = active;
    return fault == null
        && segment != null
        && !cursors.isEmpty()
        && (segment.isUnlinked() || !isFolderWhole());
  }

  private boolean isFolderWhole() {
    for (int i = 0; i < neededForRecovery.size(); i++) {
      if (!neededForRecovery.get(i).exists()) {
        return false;
      }
    }
    return true;
  }

  void restoreIfDeleted() {
    if (isDeleted()) {
      restore();
    }
  }

  /** Looks at the older segments too. */
  void restoreIfAnyDeleted() {
    if (fault == null && segments.all().stream().anyMatch(Segment::isUnlinked)) {
      restore();
    }
    restoreIfDeleted();
  }

  private void restore() {
    fail(new IOException("its files have been deleted"));
    returnToDisk();
  }

  void fail(IOException cause) {
    if (fault == null) {
      LOG.error(
          "Icewake cannot write its journal in {}: {}. Records are held in memory, where a crash"
              + " would lose them.",
          folder.path(),
          cause.toString());
      if (active != null) {
        active.finishWriting();
      }
      active = null;
      if (!cursors.isEmpty()) {
        folder.markContinuedInMemory(true);
      }
    }
    fault = cause;
    lastAttempt = System.nanoTime();
  }

  /** Writes out what memory holds and what has been deleted, if the disk takes it again. */
  void returnToDisk() {
    if (fault == null) {
      return;
    }
    try {
      for (Segment segment : segments.all()) {
        boolean inMemory = segment.isInMemory();
        if (inMemory) {
          space.reserve(segment.length(), segment);
        }
        if (inMemory || segment.isUnlinked()) {
          save(segment);
          segment.finishWriting();
          space.heldInMemory(inMemory ? -segment.length() : 0);
          active = segment == active ? null : active;
        }
      }
      startFile(0);
      folder.markContinuedInMemory(false);
      fault = null;
      LOG.warn("Icewake writes its journal in {} again", folder.path());
    } catch (IOException e) {
      fail(e);
    }
  }

  private Segment startFile(int firstFrame) throws IOException {
    if (active != null && options.strict()) {
      active.force();
    }
    space.reserve(firstFrame, active);
    Segment segment = Segment.inMemory(end, preamble.get());
    save(segment);
    activate(segment);
    return segment;
  }

  private void save(Segment segment) throws IOException {
    if (!cursors.isEmpty() && !(folderReady && isFolderWhole())) {
      folderReady = false;
      folder.create(cursors);
      folder.markContinuedInMemory(fault != null);
      if (options.strict()) {
        for (Cursor cursor : cursors) {
          cursor.force();
        }
      }
      folderReady = true;
    }
    segment.moveTo(folder.segment(segment.base()), options.strict());
    pinned.remove(segment);
    pinned.add(segment);
    if (pinned.size() > PINNED_SEGMENTS) {
      pinned.remove().unpin();
    }
    if (options.strict()) {
      forceName();
    }
  }

  /** The segment is in its file by now, so a failure here must not make it count as unsaved. */
  private void forceName() {
    try {
      folder.force();
    } catch (IOException e) {
      LOG.error("Icewake cannot force {} to disk: {}", folder.path(), e.toString());
    }
  }

  private void activate(Segment segment) {
    if (active != null) {
      active.finishWriting();
    }
    segments.add(segment);
    active = segment;
    end = segment.end();
  }

  /** Drops the segments that no destination needs, except the file being written. */
  void trim() {
    space.trim(fault == null ? active : null);
  }
}
