package io.icewake.console.index;

import io.icewake.console.index.Keys.Activity;
import io.icewake.console.index.Keys.ColumnEdge;
import io.icewake.console.index.Keys.Denial;
import io.icewake.console.index.Keys.Edge;
import io.icewake.console.index.Keys.PartitionDay;
import io.icewake.console.index.Keys.Schema;
import io.icewake.console.index.Keys.StatusDay;
import io.icewake.console.index.Keys.TableDay;
import io.icewake.console.index.Keys.UsedColumn;
import io.icewake.console.index.Keys.User;
import io.icewake.model.Dataset;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Operation;
import io.icewake.model.Partitions;
import io.icewake.model.Read;
import io.icewake.model.Status;
import io.icewake.model.TableState;
import io.icewake.model.Write;
import io.icewake.model.rows.AccessRow.Access;
import io.icewake.model.rows.ColumnLineageRow;
import io.icewake.model.rows.Rows;
import io.icewake.model.rows.TableLineageRow;
import java.sql.SQLException;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tallies and latest states, whose size follows the tables and not the statements. */
final class Summaries {
  private record StateKey(int dataset, boolean hasRefs) {}

  private record State(Instant time, @Nullable String location, @Nullable TableState state) {}

  private final Tally<Activity> activity = new Tally<>("activity");
  private final Tally<User> users = new Tally<>("users");
  private final Tally<TableDay> tableDays = new Tally<>("table_days");
  private final Tally<PartitionDay> partitionDays = new Tally<>("partition_days");
  private final Tally<StatusDay> statusDays = new Tally<>("status_days");
  private final Tally<Denial> denials = new Tally<>("denials");
  private final Tally<Edge> edges = new Tally<>("edges");
  private final Tally<ColumnEdge> columnEdges = new Tally<>("column_edges");
  private final Tally<UsedColumn> usedColumns = new Tally<>("used_columns");
  private final Tally<Schema> schemas = new Tally<>("schemas");
  private final List<Tally<?>> tallies =
      List.of(
          activity,
          users,
          tableDays,
          partitionDays,
          statusDays,
          denials,
          edges,
          columnEdges,
          usedColumns,
          schemas);
  private final Map<StateKey, State> states = new HashMap<>();
  private final BitSet located = new BitSet();

  /** The lists of columns that have been tallied, as only the fact of their use matters. */
  private LongSet columnLists = new LongSet();

  void add(Numbered statement) {
    IcewakeRecord record = statement.record();
    Rows rows = statement.rows();
    Instant time = record.startTime();
    statusDays.add(new StatusDay(Database.day(time), record.status()), time);
    if (record.status() == Status.DENIED) {
      addDenial(statement);
    }
    boolean ran = record.status() == Status.SUCCEEDED;
    for (Write write : record.writes()) {
      if (rows.tookEffect(write)) {
        ran = true;
        addWrite(statement, write);
      }
    }
    if (ran) {
      rows.reads().forEach(read -> addRead(statement, read));
      addLineage(statement);
    }
  }

  private void addDenial(Numbered statement) {
    IcewakeRecord record = statement.record();
    int day = Database.day(record.startTime());
    if (statement.datasets().isEmpty()) {
      denials.add(new Denial(day, null, record.user()), record.startTime());
    }
    for (int dataset : statement.datasets().values()) {
      denials.add(new Denial(day, dataset, record.user()), record.startTime());
    }
  }

  private void addRead(Numbered statement, Read read) {
    int id = statement.id(read.name());
    Instant time = statement.record().startTime();
    addSeen(id, read, time);
    Access access = statement.rows().kindOf(read);
    Digest columns = new Digest().and(id);
    read.columns().forEach(columns::and);
    if (access != Access.INSPECT && columnLists.add(columns.value())) {
      for (String column : read.columns()) {
        usedColumns.add(new UsedColumn(id, column), time);
      }
    }
    if (access == Access.READ) {
      addUse(statement, id, Event.READ);
      Partitions partitions = read.partitions();
      for (String partition : partitions == null ? List.<String>of() : partitions.values()) {
        partitionDays.add(new PartitionDay(Database.day(time), id, partition), time);
      }
      if (read.location() != null && !located.get(id)) {
        located.set(id);
        keep(new StateKey(id, false), new State(Instant.EPOCH, read.location(), null));
      }
    }
  }

  private void addWrite(Numbered statement, Write write) {
    IcewakeRecord record = statement.record();
    int id = statement.id(write.name());
    if (record.operation() == Operation.DROP_TABLE || record.operation() == Operation.DROP_VIEW) {
      activity.add(new Activity(id, Event.DROPPED), record.startTime());
      return;
    }
    addSeen(id, write, statement.end());
    addUse(statement, id, Event.WRITTEN);
    if (statement.changedRows(write)) {
      activity.add(new Activity(id, Event.FILLED), statement.end());
    }
    TableState state = write.state();
    if (state != null || (write.type() != DatasetType.ICEBERG && write.location() != null)) {
      boolean hasRefs = state != null && !(state.branches().isEmpty() && state.tags().isEmpty());
      keep(new StateKey(id, hasRefs), new State(statement.end(), write.location(), state));
    }
  }

  private void addSeen(int id, Dataset dataset, Instant time) {
    if (dataset.type() != DatasetType.UNRESOLVED) {
      activity.add(new Activity(id, Event.SEEN), time);
    }
    if (!dataset.schema().isEmpty()) {
      schemas.add(new Schema(id, dataset.schema()), time);
    }
  }

  private void addUse(Numbered statement, int id, Event event) {
    Instant time = statement.record().startTime();
    boolean writes = event == Event.WRITTEN;
    activity.add(new Activity(id, event), time);
    users.add(new User(id, writes, statement.record().user()), time);
    tableDays.add(new TableDay(Database.day(time), id, writes), time);
  }

  private void addLineage(Numbered statement) {
    for (TableLineageRow row : statement.rows().tableLineage()) {
      int source = statement.id(row.sourceTable());
      int target = statement.id(row.targetTable());
      boolean certain = row.status() != Status.UNKNOWN || !row.targetSnapshotIds().isEmpty();
      edges.add(new Edge(source, target, row.operation(), certain), row.startTime());
    }
    for (ColumnLineageRow row : statement.rows().columnLineage()) {
      Integer source = statement.datasets().get(row.sourceTable());
      if (source != null) {
        columnEdges.add(
            new ColumnEdge(
                source,
                row.sourceColumn(),
                row.sourceFieldId(),
                statement.id(row.targetTable()),
                row.targetColumn(),
                row.targetFieldId(),
                row.how()),
            row.startTime());
      }
    }
  }

  private void keep(StateKey key, State state) {
    states.merge(key, state, (old, next) -> next.time.isAfter(old.time) ? next : old);
  }

  int size() {
    return tallies.stream().mapToInt(Tally::size).sum();
  }

  void store(Database database) throws SQLException {
    for (Tally<?> tally : tallies) {
      tally.store(database);
    }
    try (Appender appender = database.appender("states")) {
      for (Map.Entry<StateKey, State> entry : states.entrySet()) {
        State state = entry.getValue();
        String json = state.state == null ? null : Keys.json(state.state);
        appender.add(
            entry.getKey().dataset, entry.getKey().hasRefs, state.time, state.location, json);
      }
    }
    states.clear();
    columnLists = new LongSet();
    if (database.number("SELECT count(*) - 4 * (SELECT count(*) FROM datasets) FROM states")
        > 1000) {
      database.execute(
          """
          CREATE OR REPLACE TABLE states AS
          SELECT DISTINCT ON (dataset, has_refs) * FROM states
          ORDER BY dataset, has_refs, time DESC""");
    }
  }
}
