package io.icewake.console.catalog;

import static io.icewake.console.catalog.Span.NEVER;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import io.icewake.console.catalog.format.Rename;
import io.icewake.console.catalog.format.SeenSnapshot;
import io.icewake.console.catalog.format.TableName;
import io.icewake.model.Column;
import io.icewake.model.DatasetType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A table, view or path as its users call it, over all the stored tables that bore its name. */
public final class Table {
  private final String name;
  private final List<TableName> names = new ArrayList<>(1);
  private final List<StoredTable> stored = new ArrayList<>(1);
  private @Nullable StoredTable present;
  private final Map<Flow.Grain, Map<StoredTable, List<Flow>>> outflows =
      new EnumMap<>(Flow.Grain.class);

  /** The stored tables that have been written from it. */
  final Set<StoredTable> consumers = new LinkedHashSet<>(2);

  Table(String name) {
    this.name = name;
  }

  void add(TableName one, StoredTable table) {
    names.add(one);
    if (stored.lastIndexOf(table) < 0) {
      stored.add(table);
    }
  }

  public String name() {
    return name;
  }

  /** All by which statements have known it. */
  public List<TableName> names() {
    return names;
  }

  /** All that bore the name, also those that now bear another. */
  public List<StoredTable> stored() {
    return stored;
  }

  /** The stored table that bears the name, or bore it last. */
  public StoredTable present() {
    if (present == null) {
      present =
          stored.size() == 1
              ? stored.get(0)
              : Collections.max(
                  stored, comparingInt(this::claim).thenComparingLong(StoredTable::seen));
    }
    return present;
  }

  private int claim(StoredTable one) {
    boolean here = one.table() == this;
    boolean isAlias =
        one.type() == DatasetType.PATH && stored.stream().anyMatch(other -> !other.isOutside());
    return isAlias
        ? -1
        : (here && one.exists() ? 4 : 0)
            + (here && one.seen() > 0 ? 2 : 0)
            + (one.hasUuid() && one.exists() ? 1 : 0);
  }

  public DatasetType type() {
    return present().type();
  }

  /** False for a name that only failed statements used. */
  public boolean existed() {
    for (TableName one : names) {
      if (one.type() != DatasetType.UNRESOLVED && (one.seen() > 0 || one.dropped() > 0)) {
        return true;
      }
    }
    return false;
  }

  public boolean dropped() {
    return existed() && !exists();
  }

  public boolean exists() {
    return present().table() == this && present().exists();
  }

  /** The latest of one kind of time over all its names; 0 if there is none. */
  public long latest(ToLongFunction<TableName> time) {
    long latest = 0;
    for (TableName one : names) {
      latest = Math.max(latest, time.applyAsLong(one));
    }
    return latest;
  }

  /** When the rows of main last changed, or a change that no record made was first seen; or 0. */
  public long lastWrite() {
    long filled = latest(TableName::filled);
    StoredTable now = present();
    SeenSnapshot outside = now.writtenOutside();
    if (now.table() == this) {
      long own = now.names().stream().mapToLong(TableName::filled).max().orElse(0);
      filled = Math.max(filled, Math.max(own, outside == null ? 0 : outside.time()));
      // Readers get the rows of a table that is swapped in from its rename on.
      if (own > 0 && !now.renames().isEmpty() && stored.stream().anyMatch(this::wasReplaced)) {
        filled = Math.max(filled, now.renames().get(now.renames().size() - 1).time());
      }
    }
    return filled;
  }

  private boolean wasReplaced(StoredTable earlier) {
    return earlier != present()
        && earlier.hasUuid()
        && earlier.names().stream().anyMatch(one -> one.name().equals(name));
  }

  /** Whether anything has ever been written from it. */
  public boolean hasConsumers() {
    return !consumers.isEmpty();
  }

  /** Whether it, or a copy, may hold rows from before the first record that shows it made. */
  public boolean isOfUnknownOrigin() {
    return holdsOrGave(
        one -> !one.isOutside() && one.identity().created() == 0,
        one ->
            !one.isOutside()
                && !isOnlyName(one)
                && one.identity().firstRead() != 0
                && (one.identity().created() == 0
                    || one.identity().firstRead()
                        < one.identity().firstCreated() - one.identity().seenEarly()));
  }

  /** The same for rows of a snapshot that no record made. */
  public boolean wasWrittenOutside() {
    return holdsOrGave(
        one -> one.writtenOutside() != null,
        one -> !isOnlyName(one) && !one.identity().unrecorded().isEmpty());
  }

  /** Whether it stands for reads that knew no UUID, as Trino's, of a table that has one. */
  private boolean isOnlyName(StoredTable one) {
    return one.type() == DatasetType.ICEBERG
        && !one.hasUuid()
        && stored.stream().anyMatch(StoredTable::hasUuid);
  }

  /** The same for rows whose record does not name all their tables. */
  public boolean hasUnknownSources() {
    return holdsOrGave(one -> one.identity().sourcesUnknown(), one -> one.identity().everUnknown());
  }

  /** Whether its rows may have gone to a place that no record names. */
  public boolean hasUnknownTargets() {
    return stored.stream().anyMatch(one -> one.identity().targetsUnknown());
  }

  /** A doubt outlives the rows, since their copies may. */
  private boolean holdsOrGave(Predicate<StoredTable> holds, Predicate<StoredTable> held) {
    return (exists() && holds.test(present()))
        || (hasConsumers() && stored.stream().anyMatch(held));
  }

  /** The numbers of its names in the log. */
  public List<Integer> numbers() {
    return names.stream().map(TableName::number).toList();
  }

  /** When each stored table bore the name, which is how a view finds its source. */
  Map<StoredTable, Span> bearers() {
    List<Map.Entry<StoredTable, Long>> ends = new ArrayList<>();
    for (StoredTable one : stored) {
      long until = one.gone();
      for (Rename rename : one.table() == this ? List.<Rename>of() : one.renames()) {
        until = rename.from().equals(name) ? rename.time() : until;
      }
      if (one.seen() > 0 && (one.hasUuid() || one.latest().name().equals(name))) {
        ends.add(Map.entry(one, until));
      }
    }
    ends.sort(Map.Entry.comparingByValue());
    Map<StoredTable, Span> bearers = new LinkedHashMap<>();
    long since = Long.MIN_VALUE;
    for (Map.Entry<StoredTable, Long> end : ends) {
      bearers.put(end.getKey(), new Span(since, end.getValue()));
      since = end.getValue() == NEVER ? since : end.getValue();
    }
    return bearers.isEmpty() ? Map.of(present(), Span.ALWAYS) : bearers;
  }

  /**
   * Every flow that ever left one of its stored tables, while that was this table to the reader.
   */
  public List<Flow> outflows(StoredTable source, Flow.Grain grain) {
    Map<StoredTable, List<Flow>> bySource = outflows.get(grain);
    if (bySource == null) {
      bySource = new HashMap<>();
      for (StoredTable consumer : consumers) {
        for (Flow flow : new Inflows(consumer).of(grain, table -> table == this)) {
          bySource.computeIfAbsent(flow.source(), unused -> new ArrayList<>()).add(flow);
        }
      }
      outflows.put(grain, bySource);
    }
    return bySource.getOrDefault(source, List.of());
  }

  /** The column of the present stored table that took over from another one's, by its name. */
  public Field successor(StoredTable earlier, Field field) {
    StoredTable now = present();
    if (now == earlier || !field.exists() || earlier.isOutside() || earlier.isOnlyAName()) {
      return field;
    }
    long arrived = now.hasUuid() ? now.latest().first() : earlier.seen();
    String name = earlier.hasUuid() ? field.name() : now.schemas().spelled(field.name());
    return now.schemas().resolve(name, null, field.path(), null, arrived - 1);
  }

  /**
   * The column or field that is called so in any letter case, or else the last one that was.
   *
   * @throws UnknownNameException with the nearest names
   */
  public Field field(String typed) {
    Map<String, Field> known = new LinkedHashMap<>();
    List<StoredTable> ordered = new ArrayList<>(stored);
    ordered.sort(
        comparing((StoredTable one) -> one != present()).thenComparingLong(one -> -one.seen()));
    for (StoredTable one : ordered) {
      SchemaHistory schemas = one.schemas();
      for (int i = schemas.versions().size() - 1; i >= 0; i--) {
        SchemaHistory.Version version = schemas.versions().get(i);
        for (String fullName : version.names()) {
          known.putIfAbsent(
              fullName, successor(one, schemas.resolve(version.seen(), fullName, version.known())));
        }
      }
    }
    // Not every source's record has a schema.
    for (StoredTable one : ordered) {
      for (SchemaHistory.Spelling used : one.schemas().spellings()) {
        if (used.schema() == 0 && !used.name().equals("*")) {
          Field field = used.field();
          known.putIfAbsent(used.name(), successor(one, field));
          known.putIfAbsent(
              field.name(), new Field(field.name(), "", field.dropped(), field.dropped()));
        }
      }
    }
    String wanted = typed.replace("`", "").strip();
    Field found = known.get(known.containsKey(typed) ? typed : wanted);
    for (Map.Entry<String, Field> one : known.entrySet()) {
      found = found == null && one.getKey().equalsIgnoreCase(wanted) ? one.getValue() : found;
    }
    if (found == null) {
      throw UnknownNameException.of("column", typed, known.keySet());
    }
    return found;
  }

  /** The columns that it has; none if no record has its schema. */
  public List<Column> columns() {
    SchemaHistory.Version version = present().schemas().present();
    return version == null ? List.of() : version.columns();
  }
}
