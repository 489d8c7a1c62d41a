package io.icewake.console.ingest;

import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.fold.CatalogFold;
import io.icewake.console.log.Database;
import io.icewake.console.log.StoredCatalog;
import io.icewake.model.ChangeType;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Takes out of the log what the watcher saw and a statement's own record tells too, in whichever
 * order the two have come. The catalog keeps the names and times that the watcher's record gave it.
 */
final class Observed {
  /** The catalog's clock and a driver's may differ by this much. */
  private static final long MARGIN = Duration.ofMinutes(1).toMillis();

  private static final String OBSERVED = "(SELECT n FROM statements WHERE observed)";

  /**
   * A table that Trino knew by its name alone, and the one with a UUID that it turned out to be.
   */
  private record Joined(int named, int tableNumber, long statement) {}

  private final Database database;
  private final long firstNew;

  /** Only pairs that have a statement from {@code firstNew} on are looked for. */
  Observed(Database database, long firstNew) {
    this.database = database;
    this.firstNew = firstNew;
  }

  boolean exist() {
    return database.number("SELECT count(*) FROM statements WHERE observed") > 0
        || database.number("SELECT count(latest) FROM changes") > 0;
  }

  /** Returns the numbers of the records that have left the log. */
  Set<Long> giveWay(CatalogFold fold) {
    Set<Long> gone = new HashSet<>(recordedSnapshots());
    gone.addAll(dropRecordedChanges(fold));
    String theirs =
        " FROM commits WHERE n < %d AND n IN %s".formatted(firstNew, Database.set(gone));
    database.each(Integer.class, "SELECT DISTINCT tableNumber" + theirs, fold::replay);
    delete(gone);
    return gone;
  }

  private List<Long> recordedSnapshots() {
    return database.list(
        Long.class,
        """
        WITH touched AS MATERIALIZED (
          SELECT n, snapshot, n IN %s AS observed FROM commits WHERE snapshot IN (SELECT snapshot FROM commits WHERE n >= %d))
        SELECT n FROM touched WHERE observed AND snapshot IN (SELECT snapshot FROM touched WHERE NOT observed)"""
            .formatted(OBSERVED, firstNew));
  }

  /**
   * A statement made a change if it gave the same subject the same value between the two looks. A
   * hidden value fits any other, so there the statement may not have begun before the first look.
   * Nor may it have ended before the last change of that subject which the first look had seen. A
   * change that Trino's statement has got gives way too, and so does a repeat of it. Returns the
   * watcher's records that have no change left.
   */
  private List<Long> dropRecordedChanges(CatalogFold fold) {
    database.execute(
        """
        CREATE OR REPLACE TEMP TABLE recorded AS
        WITH timed AS MATERIALIZED (
          SELECT n, position, dataset, tableNumber, target, replace(type, 'VIEW_REPLACED', 'VIEW_CREATED') AS type, c.type AS seenType, subject, newValue,
                 observed, earliest, latest, engine, s.time AS started, coalesce(latest, c.time) AS ended
          FROM changes c JOIN statements s USING (n)),
        earlier AS (
          SELECT tableNumber, subject, started AS settled FROM timed WHERE latest IS NULL OR earliest < latest
          UNION ALL
          SELECT tableNumber, ref, started FROM commits WHERE tableNumber IN (SELECT tableNumber FROM timed WHERE type = 'BRANCH' AND latest IS NOT NULL)),
        seen AS MATERIALIZED (
          SELECT o.*, settled FROM (FROM timed WHERE latest IS NOT NULL) o
          ASOF LEFT JOIN earlier e ON o.tableNumber = e.tableNumber AND o.subject = e.subject AND o.earliest >= e.settled),
        made AS MATERIALIZED (
          FROM timed WHERE latest IS NULL
          UNION ALL BY NAME
          SELECT n, tableNumber, 'BRANCH' AS type, ref AS subject, snapshot::VARCHAR AS newValue, started, time AS ended
          FROM commits WHERE n NOT IN %1$s AND snapshot::VARCHAR IN (SELECT newValue FROM seen WHERE type = 'BRANCH')
          UNION ALL BY NAME
          SELECT DISTINCT n, seen.tableNumber, seen.type, s.time AS started, s.time + coalesce(duration, 0) AS ended
          FROM (SELECT n, time, duration FROM statements WHERE expires) s JOIN (SELECT n, dataset FROM uses WHERE writes) u USING (n)
          JOIN (SELECT DISTINCT dataset, tableNumber, type FROM seen WHERE type = 'SNAPSHOTS_EXPIRED') seen USING (dataset))
        SELECT o.n, o.position, o.seenType, o.latest FROM seen o JOIN made m ON o.tableNumber = m.tableNumber AND %2$s
        UNION
        SELECT o.n, o.position, o.seenType, o.latest FROM seen o JOIN made m ON o.target = m.target AND m.engine IS NOT NULL AND %2$s
        UNION
        SELECT n, position, seenType, latest FROM seen SEMI JOIN (FROM seen WHERE NOT observed) USING (target, position, type, earliest, latest)
        WHERE observed"""
            .formatted(
                OBSERVED,
                """
                o.type = m.type AND o.subject IS NOT DISTINCT FROM m.subject AND o.newValue IS NOT DISTINCT FROM m.newValue
                AND greatest(o.n, m.n) >= %1$d AND m.started <= o.ended + %2$d AND m.ended >= coalesce(o.settled, 0)
                AND CASE WHEN o.newValue = '?' OR o.type IN ('VIEW_CREATED', 'SNAPSHOTS_EXPIRED') AND o.earliest < o.ended
                         THEN m.started > o.earliest ELSE m.ended >= o.earliest - %2$d END"""
                    .formatted(firstNew, MARGIN)));
    if (database.number("SELECT count(*) FROM recorded") == 0) {
      return List.of();
    }
    database.execute(
        "DELETE FROM changes c USING recorded r WHERE c.n = r.n AND c.position = r.position AND c.type = r.seenType AND c.latest = r.latest");
    String moves =
        """
         FROM commits c WHERE kind = 'move' AND n IN (SELECT n FROM recorded)
        AND NOT EXISTS (FROM changes k WHERE k.n = c.n AND k.type = 'BRANCH' AND k.subject = c.ref)""";
    database.each(Integer.class, "SELECT tableNumber" + moves, fold::replay);
    database.execute("DELETE" + moves);
    return database.list(
        Long.class,
        "SELECT n FROM recorded WHERE n IN " + OBSERVED + " EXCEPT SELECT n FROM changes");
  }

  /**
   * Trino's record has a write's lineage, and the watcher's with the same query id has its table's
   * UUID and its snapshot. The catalog must have stored both. Returns whether there were any.
   */
  boolean joinQueries(CatalogFold fold) {
    // The snapshot of optimize_manifests has no query id, so its table and time must fit one query.
    database.execute(
        """
        UPDATE statements s SET queryId = found
        FROM (SELECT o.n, min(q.queryId) AS found
              FROM (FROM statements WHERE observed AND defines IS NOT NULL AND queryId IS NULL) o
              JOIN (FROM statements WHERE NOT observed AND defines IS NOT NULL AND sql ILIKE '%%optimize_manifests%%') q USING (defines)
              WHERE o.time BETWEEN q.time - %1$d AND q.time + coalesce(q.duration, 0) + %1$d
              GROUP BY 1 HAVING count(*) = 1) fits
        WHERE s.n = fits.n"""
            .formatted(TrinoChanges.MARGIN));
    database.execute(
        """
        CREATE OR REPLACE TEMP TABLE joined AS
        WITH queries AS MATERIALIZED (FROM statements WHERE queryId IN (SELECT queryId FROM statements WHERE n >= %d))
        SELECT o.n AS seen, q.n, q.time AS started, q.operation, q.who, q.task, q.run, q.id, c.tableNumber AS named, c.statement
        FROM queries o JOIN queries q ON o.queryId = q.queryId AND o.observed AND NOT q.observed
        LEFT JOIN (FROM commits WHERE snapshot IS NULL) c ON c.n = q.n
        WHERE q.n IN (SELECT n FROM uses WHERE writes)"""
            .formatted(firstNew));
    List<Long> seen = database.list(Long.class, "SELECT seen FROM joined");
    if (seen.isEmpty()) {
      return false;
    }
    StoredCatalog stored = new StoredCatalog(() -> database);
    database.each(
        Joined.class,
        "SELECT DISTINCT named, tableNumber, j.statement FROM joined j JOIN commits c ON c.n = seen WHERE j.statement IS NOT NULL",
        one ->
            fold.copy(
                one.statement,
                stored.writes(one.named),
                stored.columns(one.named),
                one.tableNumber));
    String theirs =
        "n IN (SELECT seen FROM joined) OR (snapshot IS NULL AND n IN (SELECT n FROM joined))";
    database.each(
        Integer.class, "SELECT DISTINCT tableNumber FROM commits WHERE " + theirs, fold::replay);
    database.execute(
        """
        DELETE FROM commits WHERE snapshot IS NULL AND n IN (SELECT n FROM joined);
        UPDATE commits c SET n = j.n, started = least(j.started, c.time), operation = j.operation, who = j.who, task = j.task,
               run = coalesce(j.run, 0), record = j.id,
               statement = CASE WHEN c.statement IS NOT NULL THEN coalesce(j.statement, c.statement) END
        FROM joined j WHERE c.n = j.seen;
        UPDATE statements s SET addedRows = added
        FROM (SELECT n, total(addedRows) AS added FROM commits WHERE kind <> 'replace' AND n IN (SELECT n FROM joined) GROUP BY 1) c
        WHERE s.n = c.n""");
    delete(seen);
    return true;
  }

  /**
   * Gives each change that the watcher saw to the last of Trino's statements that fit it. Of one
   * type and subject, a statement can have made only the first change that was seen after it began.
   * Changes that were given before are judged again, since a second statement may come late.
   */
  boolean joinChanges(CatalogFold fold) {
    List<TrinoChanges.Pair> candidates =
        database.list(
            TrinoChanges.Pair.class,
            """
            WITH seen AS MATERIALIZED (FROM changes WHERE latest IS NOT NULL),
            queries AS MATERIALIZED (
              FROM statements WHERE NOT observed AND defines IN (SELECT defines FROM statements WHERE n >= %1$d UNION SELECT target FROM seen WHERE n >= %1$d))
            SELECT o.n AS seen, position, type, subject, latest, o.who AS credited, q.n, q.id, q.who, q.time AS started,
                   q.time + coalesce(duration, 0) AS ended, coalesce(q.sql, l.sql, '') AS sql
            FROM seen o JOIN queries q ON target = defines LEFT JOIN long_sql l ON l.id = longSql
            WHERE started <= latest + %2$d
              AND CASE WHEN earliest < latest THEN started > earliest AND ended >= latest - %3$d ELSE ended >= latest - %2$d END
            QUALIFY count(*) OVER (PARTITION BY q.n, type, subject ORDER BY latest < started, abs(latest - started)) = 1
            ORDER BY ended, started, q.id"""
                .formatted(firstNew, TrinoChanges.MARGIN, TrinoChanges.NEAR));
    List<TrinoChanges.Match> matches = TrinoChanges.newMatches(candidates);
    if (matches.isEmpty()) {
      return false;
    }
    String theirs = Database.set(matches.stream().map(match -> match.pair().seen()).toList());
    database.each(
        Integer.class,
        "SELECT DISTINCT tableNumber FROM commits WHERE n IN " + theirs,
        fold::replay);
    matches.forEach(this::give);
    delete(
        database.list(
            Long.class,
            "SELECT n FROM statements WHERE observed AND n IN %s EXCEPT SELECT n FROM changes"
                .formatted(theirs)));
    return true;
  }

  private void give(TrinoChanges.Match match) {
    TrinoChanges.Pair pair = match.pair();
    String author = requireNonNullElse(match.author(), "");
    database.execute(
        "UPDATE changes SET n = ?, who = nullif(?, ''), time = ? WHERE n = ? AND position = ? AND type = ? AND latest = ?",
        pair.n(),
        author,
        pair.ended(),
        pair.seen(),
        pair.position(),
        pair.type().name(),
        pair.latest());
    if (pair.type() == ChangeType.BRANCH) {
      database.execute(
          "UPDATE commits SET n = ?, who = nullif(?, ''), record = ? WHERE n = ? AND ref = 'main'",
          pair.n(),
          author,
          pair.id(),
          pair.seen());
    }
  }

  private void delete(Collection<Long> numbers) {
    for (String table : numbers.isEmpty() ? List.<String>of() : Update.BY_STATEMENT) {
      database.execute("DELETE FROM %s WHERE n IN %s".formatted(table, Database.set(numbers)));
    }
  }
}
