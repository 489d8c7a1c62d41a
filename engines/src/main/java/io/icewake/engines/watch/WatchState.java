package io.icewake.engines.watch;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.delivery.storage.OwnerOnly;
import io.icewake.engines.EngineException;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * What the watcher knows of each table, and the records that the journal has yet to take. Both
 * change in one transaction, so a kill can neither lose a record nor make another in its place.
 */
final class WatchState implements AutoCloseable {
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /** A record that waits for the journal. */
  record Unsent(long number, IcewakeRecord record) {}

  /** Unlike trouble with the catalog, this ends the watcher. */
  static final class Failure extends EngineException {
    private static final long serialVersionUID = 1L;

    Failure(String message) {
      super(message);
    }
  }

  private interface Row<T> {
    T read(ResultSet row) throws SQLException, IOException;
  }

  final Digests digests;

  private final Path file;
  private final Connection connection;

  WatchState(Path file) {
    this.file = file;
    SQLiteConfig config = new SQLiteConfig();
    config.setLockingMode(SQLiteConfig.LockingMode.EXCLUSIVE);
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      if (Files.notExists(file)) {
        OwnerOnly.createFile(file);
      }
      connection = config.createConnection("jdbc:sqlite:" + file.toUri());
    } catch (IOException | SQLException e) {
      throw failure(e);
    }
    run("CREATE TABLE IF NOT EXISTS known (uuid, name, json, PRIMARY KEY (uuid, name))");
    run("CREATE INDEX IF NOT EXISTS by_name ON known (name)");
    run("CREATE TABLE IF NOT EXISTS unsent (number INTEGER PRIMARY KEY, json)");
    run("CREATE TABLE IF NOT EXISTS scopes (namespaces PRIMARY KEY, since)");
    run("CREATE TABLE IF NOT EXISTS departures (uuid, name, time, PRIMARY KEY (uuid, name))");
    digests = new Digests(file.resolveSibling(file.getFileName() + ".key"));
  }

  /** When these namespaces were first watched. */
  synchronized long since(String namespaces, long now) {
    run("INSERT OR IGNORE INTO scopes VALUES (?, ?)", namespaces, now);
    return query(row -> row.getLong(1), "SELECT since FROM scopes WHERE namespaces = ?", namespaces)
        .get(0);
  }

  List<Name> names() {
    return query(row -> JSON.readValue(row.getString(1), Name.class), "SELECT name FROM known");
  }

  /** Several if a table is registered under more than one name. */
  List<Known> withUuid(String uuid) {
    return query(WatchState::known, "SELECT json FROM known WHERE uuid = ?", uuid);
  }

  /** Several while those that had the name before are absent. */
  List<Known> withName(Name name) {
    return query(WatchState::known, "SELECT json FROM known WHERE name = ?", json(name));
  }

  /** When a rename or a drop took the table from this name; 0 if none is remembered. */
  long leftAt(String uuid, Name name) {
    String sql = "SELECT max(time) FROM departures WHERE uuid = ? AND name = ?";
    return query(row -> row.getLong(1), sql, uuid, json(name)).get(0);
  }

  void forgetDeparturesBefore(long time) {
    run("DELETE FROM departures WHERE time < ?", time);
  }

  private static Known known(ResultSet row) throws SQLException, IOException {
    return JSON.readValue(row.getString(1), Known.class);
  }

  synchronized void replace(
      @Nullable Known before, @Nullable Known after, List<IcewakeRecord> records) {
    run("BEGIN");
    if (before != null) {
      run("DELETE FROM known WHERE uuid = ? AND name = ?", before.uuid(), json(before.name()));
      if (after == null || !after.name().equals(before.name())) {
        run(
            "REPLACE INTO departures VALUES (?, ?, ?)",
            before.uuid(),
            json(before.name()),
            System.currentTimeMillis());
      }
    }
    if (after != null) {
      run("INSERT INTO known VALUES (?, ?, ?)", after.uuid(), json(after.name()), json(after));
    }
    for (IcewakeRecord record : records) {
      run("INSERT INTO unsent (json) VALUES (?)", (Object) JsonCodec.encode(record));
    }
    run("COMMIT");
  }

  /** The oldest few. */
  List<Unsent> unsent() {
    return query(
        row -> new Unsent(row.getLong(1), JsonCodec.decode(row.getBytes(2))),
        "SELECT number, json FROM unsent ORDER BY number LIMIT 100");
  }

  void sent(Unsent record) {
    run("DELETE FROM unsent WHERE number = ?", record.number());
  }

  private String json(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void run(String sql, Object... arguments) {
    query(row -> true, sql, arguments);
  }

  private synchronized <T> List<T> query(Row<T> reader, String sql, Object... arguments) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(i + 1, arguments[i]);
      }
      List<T> found = new ArrayList<>();
      if (statement.execute()) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          found.add(reader.read(rows));
        }
      }
      return found;
    } catch (SQLException | IOException e) {
      throw failure(e);
    }
  }

  private Failure failure(Exception cause) {
    boolean isLocked =
        cause instanceof SQLException sql && sql.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code;
    return new Failure(
        isLocked
            ? "another watcher uses " + file + "; give this one another --state"
            : "cannot keep the state in " + file + ": " + EngineException.describe(cause));
  }

  @Override
  public synchronized void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
