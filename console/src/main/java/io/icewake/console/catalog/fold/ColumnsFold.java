package io.icewake.console.catalog.fold;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import io.icewake.console.catalog.format.ColumnLineage;
import io.icewake.console.catalog.format.SchemaChange;
import io.icewake.console.catalog.format.SeenLabels;
import io.icewake.console.catalog.format.SeenSchema;
import io.icewake.console.catalog.format.SeenSnapshot;
import io.icewake.console.catalog.format.TableColumns;
import io.icewake.console.catalog.format.TimedState;
import io.icewake.model.ChangeType;
import io.icewake.model.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a table's schemas, labels and metadata, in whichever order they come. */
final class ColumnsFold {
  private static final class Schema {
    final List<Column> columns;
    final Set<String> read = new HashSet<>();
    final Set<String> others = new HashSet<>();
    long first;
    long last;
    long firstOnMain;
    long written;

    Schema(List<Column> columns) {
      this.columns = columns;
    }
  }

  private final Map<Long, Schema> schemas = new TreeMap<>();
  private final List<SeenLabels> labels = new ArrayList<>(0);
  private final Set<SchemaChange> changes = new HashSet<>();
  private final Map<Long, ColumnLineage> lineage = new TreeMap<>();
  private @Nullable TimedState state;
  private @Nullable TimedState refs;
  private @Nullable SeenSnapshot oldest;
  private @Nullable String lastWriter;
  private long lastWritten;

  /** The earlier of two times, of which either may be never. */
  static long earliest(long one, long other) {
    return one == 0 || other == 0 ? Math.max(one, other) : Math.min(one, other);
  }

  /** Returns the schema's id. */
  long saw(List<Column> columns, long time, long onMain, long written) {
    long id = Digest.ofSchema(columns);
    saw(id, columns, time, time, onMain, written);
    return id;
  }

  private Schema saw(
      long id, List<Column> columns, long first, long last, long onMain, long written) {
    Schema schema = schemas.computeIfAbsent(id, unused -> new Schema(columns));
    schema.first = earliest(schema.first, first);
    schema.last = Math.max(schema.last, last);
    schema.firstOnMain = earliest(schema.firstOnMain, onMain);
    schema.written = Math.max(schema.written, written);
    return schema;
  }

  void read(long schema, List<String> names) {
    requireNonNull(schemas.get(schema)).read.addAll(names);
  }

  /** Notes names that took no values, so that the log can be searched for them. */
  void names(List<Column> columns, List<String> names) {
    if (!names.isEmpty()) {
      Schema schema = saw(Digest.ofSchema(columns), columns, 0, 0, 0, 0);
      if (columns.isEmpty()) {
        schema.others.addAll(names);
      }
    }
  }

  void add(SeenLabels seen) {
    for (int i = 0; i < labels.size(); i++) {
      SeenLabels old = labels.get(i);
      if (old.schema() == seen.schema() && old.labels().equals(seen.labels())) {
        labels.set(
            i,
            new SeenLabels(
                old.schema(),
                old.labels(),
                Math.min(old.first(), seen.first()),
                Math.max(old.last(), seen.last()),
                Math.max(old.written(), seen.written())));
        return;
      }
    }
    labels.add(seen);
  }

  void add(SchemaChange change) {
    changes.add(change);
  }

  void add(ColumnLineage columns) {
    lineage.put(columns.statement(), columns);
  }

  void add(TimedState next) {
    state = state == null || state.time() <= next.time() ? next : state;
    if (!next.state().branches().isEmpty() || !next.state().tags().isEmpty()) {
      refs = refs == null || refs.time() <= next.time() ? next : refs;
    }
    String id = next.state().oldestSnapshotId();
    if (id != null) {
      keepsFrom(SeenSnapshot.builder().id(id).time(next.time()).ended(next.time()).build());
    }
  }

  private void keepsFrom(SeenSnapshot next) {
    oldest = oldest == null || oldest.time() <= next.time() ? next : oldest;
  }

  void writtenBy(@Nullable String user, long time) {
    if (user != null && time >= lastWritten) {
      lastWriter = user;
      lastWritten = time;
    }
  }

  /** {@code written} is when the other's table was last changed. */
  void add(TableColumns other, long written) {
    for (SeenSchema seen : other.schemas()) {
      Schema schema =
          saw(
              seen.id(),
              seen.columns(),
              seen.first(),
              seen.last(),
              seen.firstOnMain(),
              seen.written());
      schema.read.addAll(seen.read());
      schema.others.addAll(seen.others());
    }
    other.labels().forEach(this::add);
    changes.addAll(other.changes());
    other.lineage().forEach(this::add);
    Stream.of(other.refs(), other.state()).filter(Objects::nonNull).forEach(this::add);
    Stream.ofNullable(other.oldest()).forEach(this::keepsFrom);
    writtenBy(other.lastWriter(), written);
  }

  boolean hasLabels() {
    return labels.stream().anyMatch(seen -> !seen.labels().isEmpty());
  }

  /** Another engine, a swap or a replaced view changes a schema without a recorded change. */
  long schemaChanged() {
    List<Schema> known =
        schemas.values().stream().filter(one -> !one.columns.isEmpty() && one.last > 0).toList();
    long changed = known.size() > 1 ? known.stream().mapToLong(one -> one.last).max().orElse(0) : 0;
    for (SchemaChange change : changes) {
      changed =
          change.type() == ChangeType.COLUMN_ADDED ? changed : Math.max(changed, change.time());
    }
    return changed;
  }

  TableColumns result() {
    List<SeenSchema> seen = new ArrayList<>();
    schemas.forEach(
        (id, one) ->
            seen.add(
                new SeenSchema(
                    id,
                    one.columns,
                    one.first,
                    one.last,
                    one.firstOnMain,
                    one.written,
                    List.copyOf(new TreeSet<>(one.read)),
                    List.copyOf(new TreeSet<>(one.others)))));
    return new TableColumns(
        seen,
        labels,
        changes.stream()
            .sorted(comparingLong(SchemaChange::time).thenComparingInt(SchemaChange::position))
            .toList(),
        List.copyOf(lineage.values()),
        state,
        refs,
        oldest,
        lastWriter);
  }
}
