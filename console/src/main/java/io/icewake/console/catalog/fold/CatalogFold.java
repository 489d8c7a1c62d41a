package io.icewake.console.catalog.fold;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.format.Input;
import io.icewake.console.catalog.format.Rename;
import io.icewake.console.catalog.format.SchemaChange;
import io.icewake.console.catalog.format.SeenLabels;
import io.icewake.console.catalog.format.SeenSnapshot;
import io.icewake.console.catalog.format.TableColumns;
import io.icewake.console.catalog.format.TableIdentity;
import io.icewake.console.catalog.format.TableName;
import io.icewake.console.catalog.format.TableWrites;
import io.icewake.console.catalog.format.TimedState;
import io.icewake.console.catalog.format.WholeBatch;
import io.icewake.model.Change;
import io.icewake.model.ChangeType;
import io.icewake.model.Dataset;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.MicroBatch;
import io.icewake.model.OutputColumn;
import io.icewake.model.Read;
import io.icewake.model.TableState;
import io.icewake.model.Write;
import io.icewake.model.WriteInputs;
import io.icewake.model.names.TableProperties;
import io.icewake.model.rows.AccessRow.Access;
import io.icewake.model.rows.Effects;
import io.icewake.model.rows.MetadataColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What some new records add to the catalog, table by table. */
public final class CatalogFold {
  /** Stands among the sources of failed writes for those that a record does not name. */
  public static final String ANY_SOURCE = "*";

  private static final Set<ChangeType> OF_COLUMNS =
      EnumSet.of(
          ChangeType.COLUMN_ADDED,
          ChangeType.COLUMN_DROPPED,
          ChangeType.COLUMN_RENAMED,
          ChangeType.COLUMN_RETYPED);

  private final Map<String, TableIdentity> stored = new HashMap<>();
  private final Map<Integer, String> ids = new HashMap<>();
  private final Map<String, TableFold> touched = new LinkedHashMap<>();
  private final List<TableCommit> commits = new ArrayList<>();
  private final Set<Integer> newAndRevised = new HashSet<>();
  private WriteStatements statements = new WriteStatements();
  private int nextNumber;

  public CatalogFold(Collection<TableIdentity> identities) {
    identities.forEach(this::stored);
  }

  static String idOf(Dataset dataset) {
    return requireNonNullElse(dataset.uuid(), dataset.name());
  }

  /** Notes what has been stored of a table. */
  public void stored(TableIdentity identity) {
    stored.put(identity.id(), identity);
    ids.put(identity.names().get(0).number(), identity.id());
    identity.names().forEach(name -> nextNumber = Math.max(nextNumber, name.number() + 1));
  }

  public TableFold table(String id) {
    return touched.computeIfAbsent(
        id, unused -> new TableFold(id, stored.get(id), () -> nextNumber++));
  }

  /** The number that stands for a dataset in the log. */
  public int number(Dataset dataset) {
    return table(idOf(dataset)).number(dataset.name(), dataset.type());
  }

  /** The number that stands for its stored table, under whichever name. */
  public int tableNumber(Dataset dataset) {
    return table(idOf(dataset)).number();
  }

  /** Notes that the log no longer has all the commits that the table was worked out from. */
  public void replay(int tableNumber) {
    String id = ids.get(tableNumber);
    if (id != null) {
      table(id).needsReplay();
    } else {
      newAndRevised.add(tableNumber);
    }
  }

  /** Gives a stored table one of the statements that another has stored. */
  public void copy(long statement, TableWrites writes, TableColumns columns, int toTable) {
    TableFold table = table(requireNonNull(ids.get(toTable)));
    writes.statements().stream().filter(one -> one.id() == statement).forEach(table::add);
    columns.lineage().stream()
        .filter(one -> one.statement() == statement)
        .forEach(table.columns::add);
  }

  /** Takes in a table or view as the watcher found it, which is no use of it. */
  public void addState(Write write, long time) {
    TableFold table = table(idOf(write));
    table.add(
        TableName.builder().name(write.name()).type(write.type()).first(time).seen(time).build());
    table.locatedAt(write.location(), time);
    long schema = table.columns.saw(write.schema(), time, time, time);
    table.columns.add(new SeenLabels(schema, write.labels(), time, time, time));
    addState(table, write.state(), true, time, time);
  }

  private static void addState(
      TableFold table, @Nullable TableState state, boolean onlySeen, long start, long end) {
    if (state != null) {
      table.columns.add(new TimedState(end, state));
      if (state.snapshotId() != null && onlySeen) {
        table.saw(
            new SeenSnapshot(
                state.snapshotId(),
                start,
                end,
                start,
                state.totalRows(),
                state.totalFiles(),
                state.totalBytes(),
                true));
      }
    }
  }

  /** The same for the name that a renamed table had before. */
  public int numberBefore(Write write, String oldName) {
    return table(requireNonNullElse(write.uuid(), oldName)).number(oldName, write.type());
  }

  public int size() {
    return touched.size();
  }

  /** Hands over the tables that have changed, and starts again with none. */
  public List<TableFold> take() {
    List<TableFold> taken = List.copyOf(touched.values());
    taken.stream()
        .filter(table -> newAndRevised.contains(table.number()))
        .forEach(TableFold::needsReplay);
    newAndRevised.clear();
    touched.clear();
    statements = new WriteStatements();
    return taken;
  }

  /** Returns the statement's commits, until the next call. */
  public List<TableCommit> add(long n, Execution execution) {
    commits.clear();
    for (Read read : execution.rows().reads()) {
      add(execution, read);
    }
    for (Write write : execution.record().writes()) {
      TableFold table = table(idOf(write));
      table.number(write.name(), write.type());
      table.columns.names(
          write.schema(), write.columns().stream().map(OutputColumn::name).toList());
      // Trino's target of unknown type would else replace the table or view of that name.
      boolean isOfKnownType =
          write.type() != DatasetType.UNRESOLVED || execution.record().engine() == null;
      if (!execution.rows().tookEffect(write)) {
        addFailed(table, execution, write);
      } else if (isOfKnownType) {
        add(table, execution, write);
        new TableCommits(n, execution, write, this).addTo(table, statements);
      }
    }
    // The watcher knows only bounds for a change's time, and the schemas tell the rest.
    if (!execution.record().changes().isEmpty() && !execution.isObserved()) {
      addChanges(execution);
    }
    return commits;
  }

  /** The tasks that had finished leave their files, though no snapshot refers to them. */
  private static void addFailed(TableFold table, Execution execution, Write write) {
    List<String> sources = new ArrayList<>(0);
    for (Read read : execution.record().reads()) {
      if (execution.mayHaveSeen(read) && WriteInputs.feeds(read, write)) {
        sources.add(idOf(read));
      }
    }
    if (execution.record().cost() != null && execution.effects().whySourcesUnknown() != null) {
      sources.add(ANY_SOURCE);
    }
    sources.forEach(table::failedToCopy);
    if (!sources.isEmpty() && write.uuid() != null) {
      table.locatedAt(write.location(), execution.start());
    }
  }

  private void add(Execution execution, Read read) {
    TableFold table = table(idOf(read));
    long time = execution.start();
    TableName.Builder name = TableName.builder().name(read.name()).type(read.type());
    if (!execution.ran()) {
      table.add(name.build());
      table.columns.names(read.schema(), read.columns());
      return;
    }
    Access access = execution.access(read);
    table.add(name.first(time).seen(time).read(access == Access.READ ? time : 0).build());
    table.locatedAt(read.location(), time);
    if (access == Access.READ) {
      table.readAt(time, execution.effects().mayHaveUnknownTarget());
    }
    boolean onMain = Effects.readsMain(read);
    long schema = table.columns.saw(read.schema(), time, onMain ? time : 0, 0);
    if (access == Access.INSPECT) {
      table.columns.names(read.schema(), read.columns());
    } else {
      table.columns.read(schema, read.columns());
      table.columns.read(schema, WriteStatements.named(execution, read));
      table.columns.read(schema, MetadataColumns.used(read, read.columns()));
      table.columns.read(schema, execution.lacksColumnsOf(read) ? List.of("*") : List.of());
    }
    if (!read.labels().isEmpty() && schema != 0) {
      table.columns.add(new SeenLabels(schema, read.labels(), time, time, 0));
    }
    if (onMain && read.snapshotIds().size() == 1 && read.refs().contains(TableCommit.MAIN)) {
      boolean whole =
          read.metadataTables().isEmpty()
              && read.fromSnapshotId() == null
              && execution.record().influences().isEmpty()
              && execution.record().incomplete().isEmpty();
      Long rows = read.files() == null ? null : read.rows();
      table.saw(
          new SeenSnapshot(
              read.snapshotIds().get(0),
              time,
              execution.end(),
              time,
              rows,
              read.files(),
              read.bytes(),
              whole));
    }
  }

  private void add(TableFold table, Execution execution, Write write) {
    Effects effects = execution.effects();
    long time = execution.end();
    // A table's old snapshots do not show since when its reads have been recorded.
    long first = execution.isObserved() && !effects.drops() ? 0 : time;
    TableName.Builder name = TableName.builder().name(write.name()).type(write.type()).first(first);
    if (effects.drops()) {
      // Iceberg's Hadoop catalog deletes the folder even without PURGE.
      boolean hadoop = write.catalog() != null && "hadoop".equals(write.catalog().type());
      table.purgedAt(effects.isCertain(write) && (write.purged() || hadoop) ? time : 0);
      table.add(name.dropped(time).build());
    } else {
      table.add(
          name.registered(effects.registers())
              .seen(time)
              .written(time)
              .filled(effects.changesMain(write) ? time : 0)
              .build());
      table.columns.writtenBy(execution.record().user(), time);
      table.createdAt(effects.replacesAll(write) ? time : 0);
    }
    table.locatedAt(write.location(), time);
    long schema = table.columns.saw(write.schema(), time, time, time);
    if (tellsLabels(execution.record(), write)) {
      table.columns.add(new SeenLabels(schema, write.labels(), time, time, time));
    }
    boolean onlySeen = write.commits().isEmpty() && effects.branchMoves(write).isEmpty();
    addState(table, write.state(), onlySeen, execution.start(), time);
    String oldName = effects.nameBefore(write);
    if (oldName != null) {
      numberBefore(write, oldName);
      table.createdAt(write.uuid() == null ? time : 0);
      table.add(new Rename(oldName, write.name(), time));
    }
    MicroBatch batch = execution.record().microBatch();
    if (batch != null && batch.lineageRecord() == null && !execution.isObserved()) {
      WriteStatements.Lineage lineage = statements.of(execution, write);
      add(table, lineage);
      table.add(
          new WholeBatch(execution.record().id(), lineage.statement().id(), execution.start()));
    }
  }

  /** A record of 0.1.0 has no labels whatever the table declares, so their absence needs proof. */
  private static boolean tellsLabels(IcewakeRecord record, Write write) {
    TableState state = write.state();
    if (write.schema().isEmpty() || !write.labels().isEmpty()) {
      return !write.schema().isEmpty();
    } else if (state != null) {
      return state.properties().keySet().stream().noneMatch(TableProperties::isLabel);
    }
    return record.changes().stream()
        .anyMatch(
            change ->
                change.type() == ChangeType.PROPERTY
                    && change.after() == null
                    && TableProperties.isLabel(String.valueOf(change.subject())));
  }

  private void addChanges(Execution execution) {
    long time = execution.end();
    int position = 0;
    for (Change change : execution.record().changes()) {
      position++;
      boolean created = change.type() == ChangeType.NAMESPACE_CREATED;
      if (created || change.type() == ChangeType.NAMESPACE_DROPPED) {
        TableName.Builder name = TableName.builder().name(change.target()).type(DatasetType.OTHER);
        table(TableFold.NAMESPACE + change.target())
            .add((created ? name.seen(time) : name.dropped(time)).first(time).build());
      }
      String path = change.subject();
      for (Write write : execution.record().writes()) {
        if (path != null
            && OF_COLUMNS.contains(change.type())
            && write.name().equals(change.target())) {
          table(idOf(write)).columns.add(schemaChange(change, path, time, position));
        }
      }
    }
  }

  private static SchemaChange schemaChange(Change change, String path, long time, int position) {
    String from = path;
    String to = path;
    if (change.type() == ChangeType.COLUMN_RENAMED) {
      String after = requireNonNullElse(change.after(), "");
      String parent =
          path.endsWith("." + after) ? path.substring(0, path.length() - after.length()) : "";
      from = parent + requireNonNullElse(change.before(), "");
      to = parent + after;
    }
    return new SchemaChange(time, position, change.type(), change.fieldId(), from, to);
  }

  void add(TableFold table, WriteStatements.Lineage lineage) {
    if (table.add(lineage.statement())) {
      table.columns.add(lineage.columns());
      for (Input input : lineage.statement().inputs()) {
        table(input.table()).pin(input.pinned());
      }
    }
  }

  void add(TableFold table, TableCommit commit) {
    table.add(commit);
    commits.add(commit);
  }
}
