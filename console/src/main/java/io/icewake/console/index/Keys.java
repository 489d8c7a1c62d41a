package io.icewake.console.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.model.Column;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import io.icewake.model.codec.JsonCodec;
import io.icewake.model.codec.Writable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the tallies count. */
final class Keys {
  private Keys() {}

  record Activity(int dataset, Event event) implements Tally.Key {
    @Override
    public Digest digest() {
      return new Digest().and(dataset).and(event);
    }
  }

  record User(int dataset, boolean writes, @Nullable String who) implements Tally.Key {
    @Override
    public Digest digest() {
      return new Digest().and(dataset).and(writes).and(who);
    }
  }

  record TableDay(int day, int dataset, boolean writes) implements Tally.Key {
    @Override
    public Digest digest() {
      return new Digest().and(day).and(dataset).and(writes);
    }
  }

  record PartitionDay(int day, int dataset, String partition) implements Tally.Key {
    @Override
    public Digest digest() {
      return new Digest().and(day).and(dataset).and(partition);
    }
  }

  record StatusDay(int day, @Nullable Status status) implements Tally.Key {
    @Override
    public Digest digest() {
      return new Digest().and(day).and(status);
    }
  }

  record Denial(int day, @Nullable Integer dataset, @Nullable String who) implements Tally.Key {
    @Override
    public Digest digest() {
      return new Digest().and(day).and(dataset).and(who);
    }
  }

  record Edge(int source, int target, @Nullable Operation operation, boolean certain)
      implements Tally.Key {
    @Override
    public Digest digest() {
      return new Digest().and(source).and(target).and(operation).and(certain);
    }
  }

  /** The field ids keep a column apart from a later one of its name. */
  record ColumnEdge(
      int source,
      String sourceColumn,
      @Nullable Integer sourceField,
      int target,
      @Nullable String targetColumn,
      @Nullable Integer targetField,
      String how)
      implements Tally.Key {
    @Override
    public Digest digest() {
      return new Digest()
          .and(source)
          .and(sourceColumn)
          .and(sourceField)
          .and(target)
          .and(targetColumn)
          .and(targetField)
          .and(how);
    }
  }

  record UsedColumn(int dataset, String name) implements Tally.Key {
    @Override
    public Digest digest() {
      return new Digest().and(dataset).and(name);
    }
  }

  record Schema(int dataset, List<Column> columns) implements Tally.Key {
    private record Stored(int dataset, String names, String json) {}

    @Override
    public Digest digest() {
      Digest digest = new Digest().and(dataset);
      for (Column column : columns) {
        digest.and(column.name()).and(column.type()).and(column.required()).and(column.comment());
      }
      return digest;
    }

    @Override
    public Record row() {
      return new Stored(
          dataset,
          Appender.join(columns.stream().map(Column::name).toList()),
          Appender.join(
              columns.stream()
                  .map(column -> json(column.toBuilder().fieldId(null).build()))
                  .toList()));
    }
  }

  static String json(Writable value) {
    return new String(JsonCodec.encode(value), UTF_8);
  }
}
