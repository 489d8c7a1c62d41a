package io.icewake.console.log;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.model.ChangeType;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The tables of the index. Each has the components of one record as its columns. */
public final class Log {
  /** An index of another format is built anew. Raise it with every change to what is stored. */
  public static final int FORMAT = 15;

  /**
   * The one row that says how far the index is.
   *
   * @param build tells this index from one that was built before it
   * @param version counts the loads that have changed it
   * @param complete false while it lacks records that were in the source when a load began
   * @param prunes names the prunes that it knows of
   * @param prunedBefore up to when they have deleted; 0 if there are none
   * @param checkpointedBefore the same for those that left a checkpoint
   */
  public record State(
      String build,
      long version,
      long nextNumber,
      boolean complete,
      String prunes,
      long prunedBefore,
      long checkpointedBefore) {}

  /**
   * A statement. {@code n} numbers them in the order in which they were indexed.
   *
   * @param digest tells two contents of one id apart; null for an excerpt
   * @param wholeSql whether the text is all of the statement, and not cut or a part of a DataFrame
   * @param tags each as KEY=VALUE, in a packed list
   * @param engine null for Spark with the hook, and where the watcher cannot tell
   * @param observed whether it is the watcher's, of something made by {@code time}
   * @param queryId Trino's, also where a snapshot claims it
   * @param defines the table or view whose definition Trino's statement or snapshot may have
   *     changed
   * @param expires whether it has expired snapshots, which its record has no change for
   * @param inDoubt whether it may have read tables or columns that its record does not name
   */
  public record Statement(
      long n,
      UUID id,
      @Nullable Long digest,
      long time,
      @Nullable Long duration,
      @Nullable String who,
      @Nullable Operation operation,
      @Nullable Status status,
      @Nullable String application,
      @Nullable String sql,
      @Nullable Long longSql,
      boolean wholeSql,
      @Nullable String error,
      @Nullable String message,
      @Nullable String tags,
      boolean inDoubt,
      int part,
      long partOffset,
      long partCount,
      @Nullable String task,
      boolean scheduled,
      @Nullable Long run,
      @Nullable String businessDate,
      @Nullable Long fingerprint,
      @Nullable Long addedRows,
      @Nullable Long cpuMillis,
      @Nullable Long shuffledBytes,
      @Nullable Long spilledBytes,
      @Nullable String engine,
      boolean observed,
      @Nullable String queryId,
      @Nullable String defines,
      boolean expires) {}

  /**
   * A dataset that a statement names. A read of several snapshots has a row for each, and only the
   * first counts and has columns.
   *
   * @param dataset the number of its name in the catalog
   * @param writes also true for the old name of a renamed table, which has no columns
   * @param reads whether the statement was to use its rows, and not only its metadata
   * @param counts whether it did read it for another table or a query, or did write it
   * @param saw whether someone may have got its values, whatever the outcome
   * @param failure the status, unless the statement succeeded
   * @param asSource false for the scan that a MERGE, UPDATE or DELETE makes to find its target's
   *     rows
   * @param seesHistory whether it reads the changes or the files of many snapshots
   * @param scannedRows null also where the metadata gave the answer
   */
  public record Use(
      long n,
      long time,
      int position,
      int dataset,
      @Nullable String who,
      boolean writes,
      boolean reads,
      boolean counts,
      boolean saw,
      @Nullable Status failure,
      @Nullable Long columnSet,
      boolean scanned,
      boolean asSource,
      boolean seesHistory,
      @Nullable Long snapshot,
      @Nullable Long fromSnapshot,
      @Nullable String partitions,
      @Nullable Long scannedRows) {}

  /**
   * One of the columns of a use, stored once for all the uses that have the same ones.
   *
   * @param returned null if the record does not tell
   * @param via the outermost view, if the statement reached the dataset through it alone
   */
  public record UsedColumn(
      long id,
      int dataset,
      long schema,
      String name,
      @Nullable Boolean returned,
      boolean filtered,
      boolean timeTravel,
      @Nullable Integer via) {}

  /**
   * A change of metadata, at the end of its statement.
   *
   * @param latest null unless the watcher saw it; it stays when Trino's statement gets the change
   */
  public record Change(
      long n,
      long time,
      int position,
      int dataset,
      int tableNumber,
      String target,
      @Nullable String who,
      ChangeType type,
      @Nullable String subject,
      @Nullable String oldValue,
      @Nullable String newValue,
      @Nullable Long earliest,
      @Nullable Long latest) {}

  /** A watcher's word on what it covers. The namespaces are a packed list. */
  public record Watch(String catalog, String namespaces, long since, long time, int unreadable) {}

  /**
   * How many snapshots of a table expired before the watcher saw them.
   *
   * @param noticed when it found that out; null if they are from before the watch
   */
  public record Expired(String name, long snapshots, @Nullable Long noticed) {}

  /** A text that jobs repeat, stored once. */
  public record LongSql(long id, String sql) {}

  /** How far a file or Kafka partition has been read, and what tells that it has changed since. */
  public record Part(
      int id,
      String folder,
      String name,
      long reached,
      long lines,
      long size,
      long modified,
      @Nullable String lastRecord,
      long lastOffset,
      long lastCount) {}

  /** A folder whose parts were all read to their ends when it had this version. */
  public record FolderVersion(String folder, long version) {}

  /** Something in a part that makes the log less than whole. */
  public record Fault(Doubt.Code code, int part, long line, String message) {}

  /**
   * Consecutive records of a stream that have been met.
   *
   * @param hash the stream as {@code commits} has it
   * @param latest when the latest of them began
   */
  public record Range(String stream, long hash, long opened, long latest, long first, long last) {}

  /** Those whose commits a checkpoint has. The stream is a hash, as in {@code commits}. */
  public record CheckpointedRange(long stream, long first, long last) {}

  /** A table of the catalog, as the JSON of its three parts. */
  public record CatalogEntry(int number, String identity, String writes, String schemas) {}

  /** A table's writes in one checkpoint. */
  public record CheckpointedWrites(int number, String writes) {}

  private static final Map<Class<? extends Record>, String> TABLES =
      Map.ofEntries(
          Map.entry(State.class, "state"),
          Map.entry(Statement.class, "statements"),
          Map.entry(Use.class, "uses"),
          Map.entry(UsedColumn.class, "used_columns"),
          Map.entry(TableCommit.class, "commits"),
          Map.entry(Change.class, "changes"),
          Map.entry(Watch.class, "watches"),
          Map.entry(Expired.class, "expired"),
          Map.entry(LongSql.class, "long_sql"),
          Map.entry(Part.class, "parts"),
          Map.entry(FolderVersion.class, "folder_versions"),
          Map.entry(Fault.class, "faults"),
          Map.entry(Range.class, "ranges"),
          Map.entry(CheckpointedRange.class, "checkpointed_ranges"),
          Map.entry(CatalogEntry.class, "catalog"),
          Map.entry(CheckpointedWrites.class, "checkpointed_writes"));

  /** These hardly repeat, and trying to compress them would slow every load. */
  private static final Set<String> UNCOMPRESSED =
      Set.of(
          "id",
          "digest",
          "sql",
          "record",
          "identity",
          "schemas",
          "snapshot",
          "columnSet",
          "fingerprint");

  private Log() {}

  static String tableOf(Class<? extends Record> type) {
    return requireNonNull(TABLES.get(type));
  }

  /** Empties the index. */
  public static void create(Database database) {
    StringBuilder sql = new StringBuilder("BEGIN;");
    TABLES.forEach(
        (type, name) ->
            sql.append(
                Arrays.stream(type.getRecordComponents())
                    .map(Log::column)
                    .collect(joining(", ", "CREATE OR REPLACE TABLE " + name + " (", ");"))));
    // A sum of absurd figures must not fail the whole answer.
    sql.append(
        "CREATE OR REPLACE MACRO total(x) AS CASE WHEN count(x) > 0 THEN greatest(least(sum(x), 9e18::BIGINT), -9e18::BIGINT)::BIGINT END;");
    database.execute(
        sql + "INSERT INTO state VALUES (uuid()::VARCHAR, 0, 0, false, '', 0, 0); COMMIT");
  }

  private static String column(RecordComponent component) {
    String type =
        switch (component.getType().getSimpleName()) {
          case "long", "Long" -> "BIGINT";
          case "int", "Integer" -> "INTEGER";
          case "boolean", "Boolean" -> "BOOLEAN";
          case "UUID" -> "UUID";
          default -> "VARCHAR";
        };
    String name = component.getName();
    return '"'
        + name
        + "\" "
        + type
        + (UNCOMPRESSED.contains(name) ? " USING COMPRESSION uncompressed" : "");
  }

  /**
   * A relation with each {@code stream} that has {@code missing} records. One may have lost its
   * first ones to a prune.
   */
  public static String gaps(long prunedBefore) {
    return """
        (WITH odd AS (
          SELECT hash, any_value(stream) AS stream, CASE WHEN min(opened) >= %d THEN -1 END AS before FROM ranges
          GROUP BY hash HAVING count(*) > 1 OR min(first) > 0)
        FROM (
          SELECT stream, first::HUGEINT - 1 - coalesce(
            max(last) OVER (PARTITION BY hash ORDER BY first ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), before) AS missing
          FROM (SELECT hash, first, last FROM ranges UNION ALL FROM checkpointed_ranges) JOIN odd USING (hash))
        WHERE missing > 0)"""
        .formatted(prunedBefore);
  }

  public static State state(Database database) {
    return requireNonNull(database.first(State.class, "FROM state"));
  }
}
