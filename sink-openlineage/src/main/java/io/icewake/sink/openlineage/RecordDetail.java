package io.icewake.sink.openlineage;

import io.icewake.model.Dataset;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.MicroBatch;
import io.icewake.model.Omission;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.model.Write;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Takes a record's schemas and column lineage away, or puts them back. */
final class RecordDetail {
  private static final int REMEMBERED_BATCHES = 256;

  private final Map<String, IcewakeRecord> wholeBatches = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * Fills a micro-batch from the earlier record that it refers to. Marquez shows a dataset as its
   * latest writer described it, so it would lose the columns.
   */
  IcewakeRecord restore(IcewakeRecord record) {
    MicroBatch batch = record.microBatch();
    if (batch == null) {
      return record;
    }
    if (batch.lineageRecord() == null) {
      wholeBatches.put(record.id(), record);
      if (wholeBatches.size() > REMEMBERED_BATCHES) {
        wholeBatches.remove(wholeBatches.keySet().iterator().next());
      }
      return record;
    }
    IcewakeRecord whole = wholeBatches.get(batch.lineageRecord());
    return whole == null ? record : withDetail(record, whole);
  }

  /** For an endpoint that refused the whole record, which lies at {@code location}. */
  static IcewakeRecord cut(IcewakeRecord record, String location) {
    Omission note =
        new Omission(Part.DELIVERY, "the whole event was refused; the record is in " + location);
    IcewakeRecord bare =
        record.toBuilder().reads(List.of()).writes(List.of()).influences(List.of()).build();
    return withDetail(record, bare).toBuilder()
        .sql(null)
        .incomplete(Stream.concat(record.incomplete().stream(), Stream.of(note)).toList())
        .build();
  }

  private static IcewakeRecord withDetail(IcewakeRecord record, IcewakeRecord from) {
    return record.toBuilder()
        .reads(record.reads().stream().map(read -> withDetail(read, from)).toList())
        .writes(record.writes().stream().map(write -> withDetail(write, from)).toList())
        .influences(from.influences())
        .build();
  }

  private static Read withDetail(Read read, IcewakeRecord from) {
    return read.toBuilder()
        .schema(named(read, from.reads()).flatMap(same -> same.schema().stream()).toList())
        .build();
  }

  private static Write withDetail(Write write, IcewakeRecord from) {
    return write.toBuilder()
        .schema(named(write, from.writes()).flatMap(same -> same.schema().stream()).toList())
        .columns(named(write, from.writes()).flatMap(same -> same.columns().stream()).toList())
        .build();
  }

  private static <T extends Dataset> Stream<T> named(Dataset dataset, List<T> among) {
    return among.stream().filter(each -> each.name().equals(dataset.name())).limit(1);
  }
}
