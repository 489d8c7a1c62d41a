package io.icewake.console.index;

import io.icewake.console.output.Text;
import io.icewake.delivery.read.RecordSource.Position;
import io.icewake.model.Commit;
import io.icewake.model.Dataset;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Operation;
import io.icewake.model.Partitions;
import io.icewake.model.Read;
import io.icewake.model.TableState;
import io.icewake.model.Write;
import io.icewake.model.rows.AccessRow;
import io.icewake.model.rows.ChangeRow;
import io.icewake.model.rows.StatementRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Appends the rows that each statement has of its own. */
final class Facts implements AutoCloseable {
  /** A list shows only the start; the whole text is in the record. */
  private static final int MAX_SQL_LENGTH = 200;

  private static final Commit NO_COMMIT =
      Commit.builder().snapshotId("").ref("main").operation("write").build();

  private final Appender statements;
  private final Appender access;
  private final Appender commits;
  private final Appender changes;

  Facts(Database database) throws SQLException {
    statements = database.appender("statements");
    access = database.appender("access");
    commits = database.appender("commits");
    changes = database.appender("changes");
  }

  void add(Numbered statement, UUID id, int part, Position start) throws SQLException {
    IcewakeRecord record = statement.record();
    StatementRow row = statement.rows().statement();
    statements.add(
        statement.n(),
        id,
        SeenIds.hash(id),
        row.startTime(),
        row.durationMillis(),
        row.userName(),
        row.operation(),
        row.status(),
        row.applicationName(),
        start(row.sql() == null ? row.callSite() : row.sql()),
        row.errorClass(),
        tags(row.tags()),
        ids(statement, record.reads()),
        ids(statement, record.writes()),
        part,
        start.offset(),
        start.count());
    for (Read read : statement.rows().reads()) {
      AccessRow used = statement.rows().access(read);
      if (read.snapshotIds().isEmpty()) {
        addAccess(statement, used, !read.notScanned(), null);
      }
      for (String snapshot : read.snapshotIds()) {
        addAccess(statement, used, !read.notScanned(), snapshot);
      }
    }
    for (Write write : record.writes()) {
      AccessRow written = statement.rows().access(write);
      addAccess(statement, written, false, null);
      for (Commit commit :
          statement.wroteWithoutSnapshot(write) ? List.of(NO_COMMIT) : write.commits()) {
        addCommit(statement, write, written, commit);
      }
    }
    addChanges(statement);
  }

  private void addAccess(
      Numbered statement, AccessRow row, boolean scanned, @Nullable String snapshot)
      throws SQLException {
    access.add(
        statement.n(),
        row.startTime(),
        statement.id(row.tableName()),
        row.access(),
        Appender.join(row.columns()),
        scanned,
        number(snapshot),
        number(row.fromSnapshotId()),
        scanned && !statement.record().writes().isEmpty() ? partitions(row) : null);
  }

  private void addCommit(Numbered statement, Write write, AccessRow row, Commit commit)
      throws SQLException {
    commits.add(
        statement.n(),
        statement.end(),
        statement.id(write.name()),
        number(commit.snapshotId()),
        commit.ref(),
        commit.wapId(),
        commit.operation(),
        row.userName(),
        commit.addedRows(),
        commit.removedRows(),
        commit.addedFiles(),
        commit.addedBytes(),
        touchedPartitions(write),
        replacesAll(row.operation(), write.state(), commit),
        row.operation() == Operation.INSERT_OVERWRITE ? replacedPartitions(write) : null);
  }

  private void addChanges(Numbered statement) throws SQLException {
    for (ChangeRow change : statement.rows().changes()) {
      changes.add(
          statement.n(),
          statement.end(),
          change.position(),
          statement.datasets().get(change.target()),
          change.userName(),
          change.changeType(),
          change.subject(),
          change.oldValue(),
          change.newValue());
    }
  }

  /** Whether no earlier row is left. Compactions and row-level writes carry rows over. */
  private static boolean replacesAll(
      @Nullable Operation operation, @Nullable TableState state, Commit commit) {
    if (operation == Operation.CREATE_TABLE_AS_SELECT
        || operation == Operation.REPLACE_TABLE_AS_SELECT) {
      return true;
    }
    if (state == null || !commit.snapshotId().equals(state.snapshotId())) {
      return false;
    }
    long added = operation == Operation.INSERT_OVERWRITE ? commit.addedFiles() : 0;
    return Long.valueOf(added).equals(state.totalFiles());
  }

  /** A masked path can stand for several partitions, of which only some were replaced. */
  private static @Nullable String replacedPartitions(Write write) {
    Partitions removed = write.partitionsRemoved();
    return removed == null
        ? null
        : Appender.join(removed.values().stream().filter(path -> !path.contains("?")).toList());
  }

  /** A wrong delete does its harm where files went, and a wrong insert where they came. */
  private static @Nullable String touchedPartitions(Write write) {
    Partitions written = write.partitionsWritten();
    Partitions removed = write.partitionsRemoved();
    if (written == null || written.truncated() || (removed != null && removed.truncated())) {
      return null;
    }
    Set<String> touched = new LinkedHashSet<>(written.values());
    touched.addAll(removed == null ? List.of() : removed.values());
    return touched.isEmpty() ? null : Appender.join(List.copyOf(touched));
  }

  private static @Nullable String partitions(AccessRow row) {
    List<String> partitions = row.partitions();
    return partitions == null || partitions.isEmpty() ? null : Appender.join(partitions);
  }

  private static @Nullable String start(@Nullable String sql) {
    return sql == null || sql.length() <= MAX_SQL_LENGTH ? sql : Text.cut(sql, MAX_SQL_LENGTH);
  }

  private static String tags(Map<String, String> tags) {
    List<String> pairs = new ArrayList<>();
    tags.forEach((key, value) -> pairs.add(key + "=" + value));
    return Appender.join(pairs);
  }

  private static String ids(Numbered statement, List<? extends Dataset> datasets) {
    List<String> ids = new ArrayList<>();
    datasets.forEach(dataset -> ids.add(Integer.toString(statement.id(dataset.name()))));
    return Appender.join(ids);
  }

  private static @Nullable Long number(@Nullable String snapshotId) {
    try {
      return snapshotId == null || snapshotId.isEmpty() ? null : Long.parseLong(snapshotId);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  @Override
  public void close() throws SQLException {
    statements.close();
    access.close();
    commits.close();
    changes.close();
  }
}
