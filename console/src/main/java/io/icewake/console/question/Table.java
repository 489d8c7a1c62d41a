package io.icewake.console.question;

import io.icewake.console.index.Database;
import io.icewake.model.DatasetType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A table, view or path over its whole history: under earlier names, and before a re-creation. */
public final class Table {
  private final String name;
  private final List<Dataset> datasets = new ArrayList<>();

  /** One line of a list of tables. */
  public record Summary(
      String name,
      DatasetType type,
      boolean dropped,
      long reads,
      long writes,
      @Nullable Instant lastRead,
      @Nullable Instant lastWrite) {}

  /** One name and UUID, with the times of its latest events, or 0 where there was none. */
  record Dataset(
      int id,
      String name,
      @Nullable String uuid,
      DatasetType type,
      long seen,
      long read,
      long written,
      long filled,
      long dropped,
      long reads,
      long writes) {}

  private DatasetType type = DatasetType.UNRESOLVED;
  private long seen;
  private long read;
  private long filled;
  private long dropped;
  private long reads;
  private long writes;

  Table(String name) {
    this.name = name;
  }

  void add(Dataset dataset) {
    datasets.add(dataset);
    if (dataset.seen > seen || type == DatasetType.UNRESOLVED) {
      type = dataset.type;
    }
    seen = Math.max(seen, dataset.seen);
    read = Math.max(read, dataset.read);
    filled = Math.max(filled, dataset.filled);
    dropped = Math.max(dropped, dataset.dropped);
    reads += dataset.reads;
    writes += dataset.writes;
  }

  public String name() {
    return name;
  }

  DatasetType type() {
    return type;
  }

  /** False for a name that only failed statements used. */
  boolean existed() {
    return seen > 0 || (dropped > 0 && type != DatasetType.UNRESOLVED);
  }

  boolean dropped() {
    return dropped > 0 && dropped >= seen;
  }

  public boolean exists() {
    return existed() && !dropped();
  }

  long reads() {
    return reads;
  }

  long uses() {
    return reads + writes;
  }

  /** When its rows last changed. */
  @Nullable Instant lastWrite() {
    return time(filled);
  }

  List<Dataset> datasets() {
    return datasets;
  }

  /** The dataset that was seen last. */
  Dataset current() {
    return Collections.max(datasets, Comparator.comparingLong(Dataset::seen));
  }

  List<Integer> ids() {
    return datasets.stream().map(Dataset::id).toList();
  }

  /** The numbers of its datasets, for an IN. */
  String idSet() {
    return Database.set(ids());
  }

  SortedSet<String> otherNames() {
    SortedSet<String> names = new TreeSet<>();
    datasets.forEach(dataset -> names.add(dataset.name));
    names.remove(name);
    return names;
  }

  public Summary summary() {
    return new Summary(name, type, dropped(), reads, writes, time(read), lastWrite());
  }

  private static @Nullable Instant time(long millis) {
    return millis == 0 ? null : Instant.ofEpochMilli(millis);
  }
}
