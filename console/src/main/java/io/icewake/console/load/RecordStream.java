package io.icewake.console.load;

import io.icewake.console.load.Slice.Span;
import io.icewake.delivery.read.RecordSource;
import io.icewake.delivery.read.RecordSource.Position;
import io.icewake.delivery.read.StoredRecord;
import io.icewake.model.Application;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** Cuts what is new into batches, and these into slices for the executors. */
final class RecordStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  private static final int SLICES_PER_CORE = 8;

  /** Today and yesterday still get files, so each of theirs is remembered by itself. */
  private static final Duration RECENT = Duration.ofDays(2);

  private final RecordSource source;
  private final Slice.Readers readers;
  private final boolean topic;

  /** The ends of the names of the tables that are loaded. */
  private final List<String> ownTables;

  /** In bytes of files, or in messages. */
  private final long sliceSize;

  private final long batchSize;
  private @Nullable Map<String, Long> available;
  private @Nullable Map<String, Long> listed;
  private @Nullable Map<String, Long> onlyOwn;

  RecordStream(String from, String namespace, Map<String, String> options) {
    ownTables = Stream.of(SqlTable.values()).map(table -> plain(namespace + "." + table)).toList();
    SparkContext spark = SparkSession.active().sparkContext();
    topic = isTopic(from);
    sliceSize = topic ? 10_000 : 32 << 20;
    batchSize = sliceSize * SLICES_PER_CORE * spark.defaultParallelism();
    readers =
        new Slice.Readers(
            from,
            new HashMap<>(options),
            new SerializableConfiguration(spark.hadoopConfiguration()),
            topic);
    try {
      source = readers.open();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isTopic(String from) {
    return from.strip().toLowerCase(Locale.ROOT).startsWith("kafka:");
  }

  @Override
  public Offset initialOffset() {
    return new Ends(Map.of());
  }

  @Override
  public Offset deserializeOffset(String json) {
    return Ends.parse(json);
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    available = ends();
  }

  @Override
  public Offset latestOffset() {
    throw new UnsupportedOperationException("Spark calls the variant with a start");
  }

  @Override
  public Offset latestOffset(Offset start, ReadLimit limit) {
    Ends reached = (Ends) start;
    Map<String, Long> ends = available == null ? ends() : available;
    List<Span> spans = spans(reached, reached.unread(ends));
    if (ends.equals(onlyOwn) || areOwn(spans)) {
      onlyOwn = ends;
      return start;
    }
    Map<String, Long> taken = new HashMap<>();
    long size = 0;
    for (int i = 0; i < spans.size() && size < batchSize; i++) {
      taken.put(spans.get(i).part(), spans.get(i).end());
      size += spans.get(i).size();
    }
    return reached.after(taken, ends, Instant.now().minus(RECENT));
  }

  @Override
  public InputPartition[] planInputPartitions(Offset start, Offset end) {
    List<Slice> slices = new ArrayList<>();
    long size = sliceSize;
    Ends reached = (Ends) start;
    for (Span span : spans(reached, reached.upTo((Ends) end, listed == null ? ends() : listed))) {
      if (size + span.size() > sliceSize) {
        slices.add(new Slice(new ArrayList<>()));
        size = 0;
      }
      slices.get(slices.size() - 1).spans().add(span);
      size += span.size();
    }
    return slices.toArray(InputPartition[]::new);
  }

  /** A partition can be cut at any offset, and a file nowhere. */
  private List<Span> spans(Ends start, Map<String, Long> ends) {
    List<Span> spans = new ArrayList<>();
    ends.forEach(
        (part, end) -> {
          long step = topic ? sliceSize : end;
          for (long from = first(part, start.start(part, end), end); from < end; from += step) {
            spans.add(new Span(part, from, Math.min(end, from + step)));
          }
        });
    return spans;
  }

  /** Skips the offsets that a topic's retention has deleted, of which there can be billions. */
  private long first(String part, long from, long end) {
    if (!topic || end - from <= sliceSize) {
      return from;
    }
    return Math.max(from, read(new Span(part, from, from + 1), new OwnCheck()).offset() - 1);
  }

  /**
   * With the hook or the watcher on, each batch makes records. If these alone could start a batch,
   * the job would feed itself for ever; so they wait for the next record of another application.
   */
  private boolean areOwn(List<Span> spans) {
    if (spans.stream().mapToLong(Span::size).sum() > sliceSize / 16) {
      return false;
    }
    OwnCheck check = new OwnCheck();
    for (int i = 0; i < spans.size() && check.allOwn; i++) {
      read(spans.get(i), check);
    }
    return check.allOwn;
  }

  private Position read(Span span, RecordSource.Visitor visitor) {
    try {
      return source.read(span.part(), new Position(span.from(), 0), span.end(), visitor);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String plain(String table) {
    return "." + table.replace("`", "").toLowerCase(Locale.ROOT);
  }

  private boolean isOwn(IcewakeRecord record) {
    Application application = record.application();
    return record.kind() == Kind.STATEMENT
        ? application != null && LoadJob.NAME.equals(application.name())
        : record.writes().stream()
            .allMatch(write -> ownTables.stream().anyMatch(plain(write.name())::endsWith));
  }

  private final class OwnCheck implements RecordSource.Visitor {
    boolean allOwn = true;

    @Override
    public void record(StoredRecord stored) {
      allOwn &= !SqlTable.takes(stored.record()) || isOwn(stored.record());
    }

    @Override
    public void damaged(String part, long line, String reason) {
      allOwn = false;
    }
  }

  private Map<String, Long> ends() {
    try {
      listed = source.ends();
      for (String part : listed.keySet()) {
        // A folder that cannot be listed must not pass for a pruned one. Reading it gives the
        // reason.
        if (part.endsWith("/")) {
          read(new Span(part, 0, 1), new OwnCheck());
        }
      }
      return listed;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return readers;
  }

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {
    try {
      source.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
