package io.icewake.console.ingest;

import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.fold.CatalogFold;
import io.icewake.console.catalog.fold.Digest;
import io.icewake.console.catalog.fold.Execution;
import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.log.Appender;
import io.icewake.console.log.Database;
import io.icewake.console.log.Log;
import io.icewake.delivery.read.RecordSource.Position;
import io.icewake.model.Api;
import io.icewake.model.Application;
import io.icewake.model.Change;
import io.icewake.model.Cost;
import io.icewake.model.Failure;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Part;
import io.icewake.model.Status;
import io.icewake.model.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Appends statements to the log, within one transaction. */
final class LogWriter implements AutoCloseable {
  /** A longer text is stored once, as jobs repeat theirs. */
  private static final int MAX_OWN_SQL = 200;

  private final Database database;
  private final Appender<Log.Statement> statements;
  private final Appender<Log.Use> uses;
  private final Appender<TableCommit> commits;
  private final Appender<Log.Change> changes;
  private final Map<Long, List<Log.UsedColumn>> columnSets = new HashMap<>();
  private final Map<Long, List<Log.LongSql>> longSql = new HashMap<>();

  LogWriter(Database database) {
    this.database = database;
    statements = database.appender(Log.Statement.class);
    uses = database.appender(Log.Use.class);
    commits = database.appender(TableCommit.class);
    changes = database.appender(Log.Change.class);
  }

  void add(long n, IcewakeRecord record, int part, Position start, CatalogFold catalog) {
    Execution execution = Execution.of(record);
    List<TableCommit> made = catalog.add(n, execution);
    List<Log.Use> used = new UseRows(n, execution, catalog, columnSets).uses;
    made.forEach(commits::add);
    used.forEach(uses::add);
    int position = 0;
    for (Change change : record.changes()) {
      position++;
      for (Write write : record.writes()) {
        if (write.name().equals(change.target())) {
          changes.add(
              new Log.Change(
                  n,
                  execution.end(),
                  position,
                  catalog.number(write),
                  catalog.tableNumber(write),
                  write.name(),
                  record.user(),
                  change.type(),
                  change.subject(),
                  change.before(),
                  change.after(),
                  record.made() == null ? null : record.made().earliest().toEpochMilli(),
                  record.made() == null ? null : execution.start()));
        }
      }
    }
    String sql = record.sql() == null ? record.callSite() : record.sql();
    long text = new Digest().add(sql).value();
    boolean isLong = sql != null && sql.length() > MAX_OWN_SQL;
    if (sql != null && isLong) {
      longSql.putIfAbsent(text, List.of(new Log.LongSql(text, sql)));
    }
    String tags = tags(record);
    Failure error = record.error();
    Cost cost = record.cost();
    statements.add(
        new Log.Statement(
            n,
            TableCommit.recordId(record.id()),
            mayDiffer(record) ? null : digest(record, text, tags, used, made),
            execution.start(),
            record.durationMillis(),
            record.user(),
            record.operation(),
            record.status(),
            application(record),
            isLong ? null : sql,
            isLong ? text : null,
            record.api() == Api.SQL
                && record.engine() == null
                && record.sql() != null
                && record.excerptOf() == null
                && record.incomplete().stream().noneMatch(one -> one.part() == Part.SQL),
            error == null ? null : requireNonNullElse(error.errorClass(), error.exception()),
            error == null ? null : error.message(),
            tags,
            execution.effects().mayHaveReadMore()
                || execution.rows().reads().stream().anyMatch(execution::lacksColumnsOf),
            part,
            start.offset(),
            start.count(),
            execution.task(),
            execution.scheduled(),
            execution.run(),
            execution.businessDate(),
            record.fingerprint() == null ? null : new Digest().add(record.fingerprint()).value(),
            addedRows(made),
            cost == null ? null : cost.cpuMillis(),
            cost == null ? null : cost.shuffledBytes(),
            cost == null ? null : cost.spilledBytes(),
            record.engine(),
            record.kind() == Kind.OBSERVED,
            "trino".equals(record.engine()) ? record.statementId() : null,
            TrinoChanges.target(record),
            record.status() == Status.SUCCEEDED
                && record.procedure() != null
                && record.procedure().name().equals("expire_snapshots")));
  }

  /**
   * An excerpt lacks parts, and a command that has been restarted repeats a record in a new stream.
   */
  private static boolean mayDiffer(IcewakeRecord record) {
    return record.excerptOf() != null || record.kind() == Kind.OBSERVED || record.engine() != null;
  }

  /** Most snapshots name their job by its id alone. */
  private static @Nullable String application(IcewakeRecord record) {
    Application application = record.application();
    if (application == null) {
      return null;
    }
    return application.name() == null && record.kind() == Kind.OBSERVED
        ? application.id()
        : application.name();
  }

  private static @Nullable String tags(IcewakeRecord record) {
    List<String> tags = new ArrayList<>();
    record.tags().forEach((key, value) -> tags.add(key + "=" + value));
    return tags.isEmpty() ? null : TableCommit.packed(tags);
  }

  /** Covers what answers show of a record, so that its spacing and its format do not matter. */
  private static long digest(
      IcewakeRecord record,
      long sql,
      @Nullable String tags,
      List<Log.Use> used,
      List<TableCommit> made) {
    Digest digest = new Digest().add(record.hash()).add(record.user()).add(sql).add(tags);
    digest
        .add(record.startTime().toEpochMilli())
        .add(requireNonNullElse(record.durationMillis(), -1L));
    digest.add(String.valueOf(record.operation())).add(String.valueOf(record.status()));
    for (Log.Use use : used) {
      digest
          .add(requireNonNullElse(use.columnSet(), 0L))
          .add(requireNonNullElse(use.snapshot(), 0L));
      digest.add(requireNonNullElse(use.scannedRows(), -1L));
    }
    for (TableCommit commit : made) {
      digest
          .add(requireNonNullElse(commit.snapshot(), 0L))
          .add(requireNonNullElse(commit.statement(), 0L));
      digest.add(commit.addedRows());
    }
    return digest.value();
  }

  /** A compaction moves rows and adds none. */
  private static @Nullable Long addedRows(List<TableCommit> commits) {
    Long rows = null;
    for (TableCommit commit : commits) {
      if (commit.snapshot() != null && !commit.is(TableCommit.COMPACT)) {
        rows = (rows == null ? 0 : rows) + commit.addedRows();
      }
    }
    return rows;
  }

  /** How many shared values are held in memory. */
  int held() {
    return columnSets.size() + longSql.size();
  }

  void store() {
    close();
    storeNew(Log.UsedColumn.class, "used_columns", columnSets);
    storeNew(Log.LongSql.class, "long_sql", longSql);
  }

  /** An id is a hash of the content, so a load need not read what earlier ones have stored. */
  private <T extends Record> void storeNew(Class<T> type, String table, Map<Long, List<T>> byId) {
    if (!byId.isEmpty()) {
      database.each(
          Long.class,
          "SELECT DISTINCT id FROM %s WHERE id IN %s".formatted(table, Database.set(byId.keySet())),
          byId::remove);
      database.insert(type, byId.values().stream().flatMap(List::stream).toList());
    }
  }

  @Override
  public void close() {
    statements.close();
    uses.close();
    commits.close();
    changes.close();
  }
}
