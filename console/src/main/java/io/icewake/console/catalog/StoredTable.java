package io.icewake.console.catalog;

import static io.icewake.console.catalog.Span.NEVER;
import static java.util.Objects.requireNonNull;

import io.icewake.console.catalog.format.KeptSnapshot;
import io.icewake.console.catalog.format.Rename;
import io.icewake.console.catalog.format.Runs;
import io.icewake.console.catalog.format.SeenSnapshot;
import io.icewake.console.catalog.format.TableColumns;
import io.icewake.console.catalog.format.TableIdentity;
import io.icewake.console.catalog.format.TableName;
import io.icewake.console.catalog.format.TableWrites;
import io.icewake.console.catalog.format.WriteStatement;
import io.icewake.model.DatasetType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the names of one UUID, or one name that has no UUID. The rows go with it. */
public final class StoredTable {
  final Catalog catalog;
  private final TableIdentity identity;
  private final List<TableName> names;
  private final List<Rename> renames;

  /** For each of its names, the table that users mean by it. */
  private final List<Table> tables = new ArrayList<>(1);

  private TableName latest;
  private long seen;
  private long dropped;
  private long gone;
  private @Nullable TableWrites writes;
  private @Nullable TableColumns columns;
  private @Nullable SchemaHistory schemas;
  private @Nullable Map<Long, WriteStatement> statements;
  private @Nullable List<StoredTable> sharing;
  private final Map<Flow.Grain, List<Flow>> inflows = new EnumMap<>(Flow.Grain.class);

  StoredTable(Catalog catalog, TableIdentity identity) {
    this.catalog = catalog;
    this.identity = identity;
    long asOf = catalog.asOf();
    boolean isLatest = asOf == Catalog.LATEST;
    names =
        isLatest
            ? identity.names()
            : identity.names().stream().map(one -> clipped(one, asOf)).toList();
    renames =
        isLatest
            ? identity.renames()
            : identity.renames().stream().filter(one -> one.time() <= asOf).toList();
    List<TableName> left =
        names.stream().anyMatch(TableName::registered)
            ? names.stream().filter(this::isInUse).toList()
            : List.of();
    latest = left.isEmpty() ? names.get(0) : left.get(0);
    for (TableName name : left.isEmpty() ? names : left) {
      // Writers name a table better than readers, who may reach it through another catalog.
      int order = Long.compare(name.written(), latest.written());
      boolean isLastRename =
          !renames.isEmpty() && renames.get(renames.size() - 1).to().equals(name.name());
      if (order > 0
          || (order == 0 && (name.seen() > latest.seen() || (isLastRename && name.seen() > 0)))) {
        latest = name;
      }
      seen = Math.max(seen, name.seen());
      dropped = Math.max(dropped, name.dropped());
    }
    gone = dropped > 0 && dropped >= seen ? dropped : NEVER;
  }

  public boolean wasRegistered() {
    return names.stream().anyMatch(TableName::registered);
  }

  /**
   * The other names under which {@code register_table} may have let it go its own way. One that was
   * only read may also be the same table in another catalog.
   */
  public List<TableName> otherRegistrations() {
    return wasRegistered()
        ? names.stream().filter(one -> isInUse(one) && !one.name().equals(latest.name())).toList()
        : List.of();
  }

  private boolean isInUse(TableName name) {
    return name.seen() > name.dropped()
        && renames.stream()
            .noneMatch(one -> one.from().equals(name.name()) && one.time() >= name.seen());
  }

  /** Only the last time of each use is kept, so one after {@code asOf} counts as at that time. */
  private static TableName clipped(TableName name, long asOf) {
    long limit = name.first() > asOf ? 0 : asOf;
    return new TableName(
        name.number(),
        name.name(),
        name.type(),
        limit == 0 ? 0 : name.first(),
        Math.min(name.seen(), limit),
        Math.min(name.read(), limit),
        Math.min(name.written(), limit),
        Math.min(name.filled(), limit),
        name.dropped() > asOf ? 0 : name.dropped(),
        name.registered());
  }

  /** As it is stored, whatever time was asked about. */
  public TableIdentity identity() {
    return identity;
  }

  public int number() {
    return names.get(0).number();
  }

  public List<TableName> names() {
    return names;
  }

  List<Rename> renames() {
    return renames;
  }

  /** Its last name. */
  public TableName latest() {
    return latest;
  }

  public boolean hasUuid() {
    return !identity.id().equals(latest.name());
  }

  public DatasetType type() {
    return latest.type();
  }

  /** Whether it is files, a database, a topic or the like, and in no catalog. */
  public boolean isOutside() {
    return switch (type()) {
      case PATH, JDBC, KAFKA, OTHER -> true;
      case ICEBERG, TABLE, VIEW, UNRESOLVED -> false;
    };
  }

  long seen() {
    return type() == DatasetType.UNRESOLVED ? 0 : seen;
  }

  long dropped() {
    return dropped;
  }

  /** When it was dropped, or another one turned up under its name. */
  public long gone() {
    return gone;
  }

  void goneBy(long time) {
    gone = Math.min(gone, time);
  }

  public boolean exists() {
    return seen() > 0 && gone == NEVER;
  }

  /** Whether it is gone from its catalog, and no record shows that its files are. */
  public boolean mayHaveLeftFiles() {
    boolean hasFiles = type() == DatasetType.ICEBERG || type() == DatasetType.TABLE;
    boolean renamed = !hasUuid() && dropped < seen && !catalog.renamedTo(this).isEmpty();
    return hasFiles && gone != NEVER && !renamed && identity.purged() < seen;
  }

  /**
   * The latest snapshot of main that no record made, if it came after the rows were last replaced.
   */
  public @Nullable SeenSnapshot writtenOutside() {
    SeenSnapshot found = null;
    for (SeenSnapshot one : identity.unrecorded()) {
      found = one.time() <= catalog.asOf() && one.time() >= identity.created() ? one : found;
    }
    return found;
  }

  /** Whether it has left a folder, in which files that it once had may still lie. */
  public boolean hasMoved() {
    return type() == DatasetType.TABLE && identity.locations().size() > 1;
  }

  /** The table of its last name. */
  public Table table() {
    return tables.get(names.indexOf(latest));
  }

  /** In the order of its names. */
  public List<Table> tables() {
    return tables;
  }

  /** The table that it was to a statement which knew it by this name. */
  Table tableNamed(String name) {
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).name().equals(name)) {
        return tables.get(i);
      }
    }
    return table();
  }

  public TableWrites writes() {
    if (writes == null) {
      writes = catalog.store.writes(number());
    }
    return writes;
  }

  public TableWrites checkpointed() {
    return catalog.store.checkpointed(number());
  }

  public TableColumns columns() {
    if (columns == null) {
      columns = catalog.store.columns(number());
    }
    return columns;
  }

  public SchemaHistory schemas() {
    if (schemas == null) {
      SchemaHistory named = isOnlyAName() ? meant().schemas() : null;
      schemas = new SchemaHistory(type(), columns(), catalog.asOf(), named);
    }
    return schemas;
  }

  /** Whether it stands for a table with a UUID in records that have no schema, as Trino's. */
  boolean isOnlyAName() {
    return !hasUuid()
        && !isOutside()
        && table().present().hasUuid()
        && columns().schemas().stream().allMatch(seen -> seen.id() == 0);
  }

  private StoredTable meant() {
    return isOnlyAName() ? table().present() : this;
  }

  WriteStatement statement(long id) {
    if (statements == null) {
      statements = new HashMap<>();
      for (WriteStatement statement : writes().statements()) {
        statements.put(statement.id(), statement);
      }
    }
    return requireNonNull(statements.get(id));
  }

  /** Itself, and the others whose rows lie in the same files. */
  public List<StoredTable> sharingFiles() {
    if (sharing == null) {
      Set<StoredTable> found = new LinkedHashSet<>(List.of(this));
      // The record of a write whose driver died may lack its table's UUID.
      for (StoredTable other : table().stored()) {
        if (other.hasUuid() != hasUuid() && !other.isOutside() && !isOutside()) {
          found.add(other);
        }
      }
      found.addAll(catalog.locations.overlapping(this));
      sharing = List.copyOf(found);
    }
    return sharing;
  }

  /** Whether what one of its columns holds is read as this column of the reader. */
  public boolean isReadAs(Field held, StoredTable reader, Field read) {
    if (reader.meant() == meant() && (held.name().equals(read.name()) || !isOutside())) {
      return held.overlaps(read);
    }
    return schemas().isReadAs(held, reader.schemas(), read);
  }

  /** Every flow that ever went into it. */
  public List<Flow> inflows(Flow.Grain grain) {
    List<Flow> flows = inflows.get(grain);
    if (flows == null) {
      flows = new Inflows(this).of(grain, source -> true);
      inflows.put(grain, flows);
    }
    return flows;
  }

  /** Every run of a statement that wrote it, as a flow from itself. */
  public List<Flow> writers() {
    return new Inflows(this).writers();
  }

  /**
   * The time as of which one of these snapshots holds the rows of some runs; 0 if none does. One
   * that no record made may hold any rows.
   */
  public long timeHolding(List<String> snapshots, Flow flow) {
    long time = 0;
    for (String id : snapshots) {
      KeptSnapshot snapshot =
          writes().snapshots().stream().filter(one -> one.id().equals(id)).findAny().orElse(null);
      if (snapshot == null) {
        return NEVER;
      }
      Runs runs = flow.runs();
      boolean holds =
          (runs.validFrom() != 0 && Flow.validity(runs).has(snapshot.mainAt()))
              || snapshot.runs().stream()
                  .anyMatch(
                      one ->
                          one.statement() == runs.statement()
                              && one.first() <= runs.last()
                              && one.last() >= runs.first());
      time = holds ? Math.max(time, snapshot.time()) : time;
    }
    return time;
  }
}
