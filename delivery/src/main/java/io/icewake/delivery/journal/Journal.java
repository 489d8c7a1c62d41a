package io.icewake.delivery.journal;

import io.icewake.delivery.DeliverySettings;
import io.icewake.delivery.Entry;
import io.icewake.delivery.Host;
import io.icewake.model.Application;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Omission;
import io.icewake.model.OmissionCode;
import io.icewake.model.ParentRun;
import io.icewake.model.Part;
import io.icewake.model.RecordIds;
import io.icewake.model.Status;
import io.icewake.model.codec.JsonCodec;
import io.icewake.model.trail.HashChain;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives one stream's records their sequence and hashes, and appends them. The lock covers the end
 * of the hash and one write; encoding comes before it, and forcing to disk after.
 */
public final class Journal {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

  private static final int ROOM_FOR_GAP = 4096;

  private final SegmentLog segments;
  private final JournalOptions options;
  private final @Nullable Application application;
  private final @Nullable ParentRun parentRun;
  private final JournalSpace space;
  private final SegmentWriter writer;
  private final MicroBatchLineage lineage = new MicroBatchLineage();

  private final Map<String, Frame> intents = new LinkedHashMap<>();
  private Set<String> closedIntents = Set.of();
  private Kind lastKind = Kind.OPEN;
  private @Nullable String lastHash;
  private volatile long lastSequence = -1;
  private volatile long recordsEnd;
  private volatile long dropped;
  private long unreported;
  private boolean closed;
  private boolean released;

  private Journal(
      StreamFolder folder,
      SegmentLog segments,
      List<Cursor> cursors,
      JournalOptions options,
      @Nullable Application application,
      @Nullable ParentRun parentRun) {
    this.segments = segments;
    this.options = options;
    this.application = application;
    this.parentRun = parentRun;
    this.space = new JournalSpace(folder.path(), segments, cursors, options);
    this.writer = new SegmentWriter(folder, segments, cursors, options, space, this::checkpoint);
  }

  public SegmentLog segments() {
    return segments;
  }

  public JournalSpace space() {
    return space;
  }

  /** Starts a stream with its opening record. */
  public static Journal open(
      StreamFolder folder,
      List<Cursor> cursors,
      JournalOptions options,
      Host host,
      @Nullable String previousStream) {
    Journal journal =
        new Journal(
            folder,
            new SegmentLog(folder.stream()),
            cursors,
            options,
            host.application(),
            host.parentRun());
    synchronized (journal) {
      journal.appendOwn(journal.event(Kind.OPEN).previousStream(previousStream).build());
    }
    return journal;
  }

  /** Ends the stream of a driver that died: its writes under way, then a closing record. */
  static void closeForDeadDriver(
      StreamFolder folder, SegmentLog segments, JournalOptions options, StreamTail tail) {
    IcewakeRecord last = tail.last();
    Journal journal =
        new Journal(folder, segments, List.of(), options, last.application(), last.parentRun());
    journal.lastKind = last.kind();
    journal.lastHash = last.hash();
    journal.lastSequence = last.sequence();
    journal.intents.putAll(tail.intents());
    if (tail.damaged()) {
      journal.appendOwn(journal.gap(1, "The journal's end is damaged; more records may be lost"));
    }
    Omission died =
        new Omission(
            Part.OUTCOME, "The driver died; recovery closed its stream", OmissionCode.END_NOT_SEEN);
    journal.finish(journal.event(Kind.CLOSE).status(Status.UNKNOWN).incomplete(List.of(died)));
  }

  /** Notes a write under way. Ignored once the stream is closed. */
  public void begin(IcewakeRecord intent) {
    Frame frame = new Frame(Frame.INTENT, 0, JsonCodec.encode(intent));
    byte[] bytes = frame.encode();
    Segment segment = null;
    restoreIfDeleted();
    synchronized (this) {
      if (closed) {
        return;
      }
      if (writer.hasRoomFor(bytes.length) && writer.fault() == null) {
        segment = writer.append(bytes);
      }
      intents.put(intent.id(), frame);
    }
    forceIfStrict(segment);
  }

  /** Returns false if the stream is closed and holds nothing about this statement. */
  public boolean append(IcewakeRecord record) {
    HashChain.Draft draft = options.chain().draft(record);
    byte[] lineageJson = lineage.of(record);
    Segment segment = null;
    restoreIfDeleted();
    synchronized (this) {
      if (closed) {
        return closedIntents.contains(record.id());
      }
      if (writer.hasRoomFor(draft.size())) {
        reportGap();
        segment = write(record.kind(), draft, lineageJson);
      } else {
        drop();
      }
      intents.remove(record.id());
    }
    forceIfStrict(segment);
    return true;
  }

  private void restoreIfDeleted() {
    if (writer.isDeleted()) {
      synchronized (this) {
        if (!closed) {
          writer.restoreIfDeleted();
        }
      }
    }
  }

  private void drop() {
    if (unreported++ == 0) {
      LOG.error(
          "Icewake is losing records: its journal is full or cannot be written, and {} is used up",
          DeliverySettings.MEMORY_SIZE.key());
    }
    dropped = dropped() + 1;
  }

  private void reportGap() {
    if (unreported > 0) {
      LOG.error("Icewake lost {} records; a record of kind GAP says so", unreported);
      appendOwn(gap(unreported, "The journal could not be written, and memory was full"));
      unreported = 0;
    }
  }

  private IcewakeRecord gap(long count, String reason) {
    return event(Kind.GAP)
        .lostRecords(count)
        .incomplete(List.of(new Omission(Part.DELIVERY, reason, OmissionCode.RECORDS_LOST)))
        .build();
  }

  private IcewakeRecord.Builder event(Kind kind) {
    Instant now = Instant.now();
    return IcewakeRecord.builder()
        .kind(kind)
        .id(RecordIds.next(now))
        .startTime(now)
        .user(application == null ? null : application.owner())
        .application(application)
        .parentRun(parentRun);
  }

  private Segment appendOwn(IcewakeRecord record) {
    return write(record.kind(), options.chain().draft(record), null);
  }

  private Segment write(Kind kind, HashChain.Draft draft, byte @Nullable [] lineageJson) {
    long sequence = lastSequence + 1;
    byte[] json = draft.seal(segments.stream(), sequence, lastHash);
    Segment segment =
        writer.append(Frame.encode(new Entry(segments.stream(), sequence, json, lineageJson)));
    segment.endsWith(sequence);
    lastKind = kind;
    lastHash = draft.hash();
    lastSequence = sequence;
    recordsEnd = writer.end();
    return segment;
  }

  private void forceIfStrict(@Nullable Segment segment) {
    try {
      if (segment != null && options.strict()) {
        segment.force();
      }
    } catch (IOException e) {
      synchronized (this) {
        writer.fail(e);
      }
    }
  }

  /** Why records would not reach the disk now, after trying it again; or null. */
  public synchronized @Nullable IOException mend() {
    if (!closed) {
      writer.restoreIfAnyDeleted();
      writer.returnToDisk();
      if (unreported > 0 && writer.hasRoomFor(ROOM_FOR_GAP)) {
        reportGap();
      }
    }
    return writer.fault();
  }

  /** Turns the writes under way into records, and appends the closing record. */
  public void close() {
    finish(event(Kind.CLOSE));
  }

  private synchronized void finish(IcewakeRecord.Builder closing) {
    closed = true;
    space.closing();
    writer.restoreIfAnyDeleted();
    writer.returnToDisk();
    reportGap();
    closedIntents = Set.copyOf(intents.keySet());
    for (Frame intent : new ArrayList<>(intents.values())) {
      IcewakeRecord record = new Entry(segments.stream(), 0, intent.json(), null).record();
      appendOwn(record.toBuilder().status(Status.UNKNOWN).build());
      intents.remove(record.id());
    }
    forceIfStrict(appendOwn(closing.build()));
  }

  /** Frees what the sinks or the spool have. */
  public synchronized void trim() {
    if (!released) {
      writer.trim();
    }
  }

  /** Closes the files. From here on cursors are not saved, so nothing may be freed either. */
  public synchronized void release() {
    released = true;
    segments.close();
  }

  /** The offset after the last record. */
  public long recordsEnd() {
    return recordsEnd;
  }

  public long lastSequence() {
    return lastSequence;
  }

  public long dropped() {
    return dropped;
  }

  /** The frames with which each segment begins. */
  private byte[] checkpoint() {
    ByteArrayOutputStream frames = new ByteArrayOutputStream();
    for (Frame intent : intents.values()) {
      frames.writeBytes(intent.encode());
    }
    IcewakeRecord last = event(lastKind).sequence(lastSequence).hash(lastHash).build();
    frames.writeBytes(new Frame(Frame.CHECKPOINT, lastSequence, JsonCodec.encode(last)).encode());
    return frames.toByteArray();
  }
}
