package io.icewake.console.answer.erasure;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.icewake.console.answer.Coverage;
import io.icewake.console.catalog.Catalog;
import io.icewake.console.catalog.Flow;
import io.icewake.console.catalog.Labels;
import io.icewake.console.catalog.LabelsFile;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.fold.CatalogFold;
import io.icewake.console.erasure.Findings;
import io.icewake.console.erasure.Remnant;
import io.icewake.console.erasure.Remnant.Kind;
import io.icewake.console.log.Doubt;
import io.icewake.console.log.Warehouse;
import io.icewake.model.DatasetType;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Where the values that the statements with a tag have deleted or overwritten may still be.
 *
 * @param records the ids of those statements
 * @param tables all the places that have held the values
 * @param statements those that would remove what can be removed, in order
 * @param losses what some of them give up
 * @param limits what the answer cannot show
 */
public record Erasure(
    String tag,
    Instant checkedAt,
    List<String> records,
    List<String> tables,
    List<Remnant> remaining,
    List<Accepted> accepted,
    List<String> statements,
    List<Loss> losses,
    List<String> limits) {
  private static final List<String> LIMITS =
      List.of(
          "whether each statement caught all of the person's rows",
          "backups, object versions, trash, caches, and the names of empty partition folders",
          "query results that users kept, and copies made where Icewake does not record");

  /** These doubts are about single tables, which the findings name if they matter. */
  private static final Set<Doubt.Code> ABOUT_TABLES =
      Set.of(Doubt.Code.INCOMPLETE_RECORDS, Doubt.Code.UNKNOWN_ORIGIN, Doubt.Code.WRITTEN_OUTSIDE);

  /** A place that cannot be judged, and the user's reason to take it off the list. */
  public record Accepted(String table, Kind kind, String detail, String reason) {}

  /**
   * What a statement gives up.
   *
   * @param statement its place among the statements, from 0
   */
  public record Loss(int statement, String givesUp) {}

  /** The tag is {@code KEY=VALUE}, and the settings describe the catalogs. */
  public static Erasure of(
      Warehouse warehouse,
      String tag,
      LabelsFile labels,
      Acceptances accepts,
      Map<String, String> settings)
      throws IOException {
    Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    TaggedStatements tagged = new TaggedStatements(warehouse, tag);
    ValueFlows flows = new ValueFlows(tagged.byTable, new Labels(warehouse.catalog(), labels));
    Map<StoredTable, RowHistory> holders =
        new RowHistories(warehouse, tagged, flows, name -> accepts.reasonFor(name) != null)
            .holders();
    List<StoredTable> places = placesOf(holders.keySet(), warehouse.catalog());
    Folders folders = new Folders(warehouse);
    List<Findings> all;
    try (CatalogTables tables = new CatalogTables(settings)) {
      all =
          Inspection.runAll(
              places.stream()
                  .map(one -> new Inspection(one, holders.get(one), folders, tables))
                  .toList());
    }
    all.addAll(PartlyErased.among(holders.values(), flows));
    all.addAll(unknowns(warehouse, holders.keySet()));
    Erasure erasure =
        new Erasure(
            tag,
            start,
            tagged.all.stream().map(attempt -> attempt.id().toString()).distinct().toList(),
            places.stream().map(Inspection::nameOf).distinct().sorted().toList(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            LIMITS);
    // A deletion that did not hold can be run again. To accept it would pass over the table's
    // files.
    Set<String> toRedo =
        holders.values().stream()
            .filter(one -> !one.attempts.isEmpty() && !one.lastAttempt().dropsColumn())
            .map(one -> Inspection.nameOf(one.table))
            .collect(toSet());
    all.forEach(findings -> erasure.add(findings, accepts, toRedo));
    return erasure;
  }

  /** The holders, and the targets of the failed writes that read one. */
  private static List<StoredTable> placesOf(Set<StoredTable> holders, Catalog catalog) {
    Set<String> sources = new HashSet<>(Set.of(CatalogFold.ANY_SOURCE));
    holders.forEach(one -> one.sharingFiles().forEach(same -> sources.add(same.identity().id())));
    Set<StoredTable> places = new LinkedHashSet<>(holders);
    for (StoredTable target : catalog.stored()) {
      if (target.identity().failedSources().stream().anyMatch(sources::contains)) {
        places.add(target);
        // The record may know its target by name alone, as that of a CTAS that is run again.
        if (!target.hasUuid() && !target.isOutside() && target.table().exists()) {
          places.add(target.table().present());
        }
      }
    }
    // A dropped table comes first, since a later one in its folder takes its files for orphans.
    return places.stream()
        .filter(one -> !holders.contains(Folders.migrationOf(one)))
        .sorted(comparing(StoredTable::exists).thenComparing(Inspection::nameOf))
        .toList();
  }

  private void add(Findings findings, Acceptances accepts, Set<String> toRedo) {
    for (Remnant one : findings.remnants()) {
      boolean mayAccept =
          one.kind().needsJudgement() && !(one.kind() == Kind.ROWS && toRedo.contains(one.table()));
      String reason = mayAccept ? accepts.reasonFor(one.table()) : null;
      if (reason == null) {
        remaining.add(one);
      } else {
        accepted.add(new Accepted(one.table(), one.kind(), one.detail(), reason));
      }
    }
    for (Findings.Step step : findings.steps()) {
      if (step.givesUp() != null) {
        losses.add(new Loss(statements.size(), step.givesUp()));
      }
      statements.add(step.sql());
    }
  }

  /** Where copies could have been made without the records showing it. */
  private static List<Findings> unknowns(Warehouse warehouse, Set<StoredTable> holders) {
    List<Findings> unknowns = new ArrayList<>();
    holders.stream()
        .filter(one -> one.table().hasUnknownTargets())
        .map(Inspection::nameOf)
        .distinct()
        .map(
            name ->
                new Findings(name).add(Kind.UNKNOWN, "a record does not say where its rows went"))
        .forEach(unknowns::add);
    warehouse
        .log()
        .list(
            Integer.class,
            """
            SELECT DISTINCT dataset FROM uses JOIN statements s USING (n) WHERE operation = 'CALL'
            AND coalesce((SELECT l.sql FROM long_sql l WHERE l.id = longSql), s.sql) ILIKE '%rewrite_table_path%'""")
        .stream()
        .map(number -> warehouse.catalog().stored(number))
        .filter(holders::contains)
        .map(one -> new Findings(Inspection.nameOf(one)))
        .map(one -> one.add(Kind.UNKNOWN, "rewrite_table_path has staged it for a copy elsewhere"))
        .forEach(unknowns::add);
    for (StoredTable stored : warehouse.catalog().stored()) {
      boolean hasFiles =
          stored.exists() ? stored.type() != DatasetType.VIEW : stored.mayHaveLeftFiles();
      if (hasFiles && stored.identity().everUnknown()) {
        stored.writers().stream()
            .map((Flow writer) -> writer.statement().tableDoubt())
            .filter(Objects::nonNull)
            .findFirst()
            .map(why -> "the sources of a write are not all known: " + why)
            .map(detail -> new Findings(Inspection.nameOf(stored)).add(Kind.UNKNOWN, detail))
            .ifPresent(unknowns::add);
      }
    }
    for (Doubt doubt : Coverage.ofLineage(warehouse).doubts()) {
      if (!ABOUT_TABLES.contains(doubt.code())) {
        unknowns.add(new Findings("records").add(Kind.UNKNOWN, doubt.message()));
      }
    }
    return unknowns;
  }
}
