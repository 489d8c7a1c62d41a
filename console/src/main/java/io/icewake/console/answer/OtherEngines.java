package io.icewake.console.answer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icewake.console.catalog.fold.TableCommit;
import io.icewake.console.log.Log;
import io.icewake.console.log.Warehouse;
import io.icewake.console.output.Text;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the records show besides Spark with the hook.
 *
 * @param watched where every engine's writes are seen
 * @param expiredBeforeWatch how many snapshots of those tables were gone before the watch began
 * @param trinoSince the first of Trino's queries; absent if none is recorded
 * @param trinoUntil the last one
 */
public record OtherEngines(
    List<Watched> watched,
    long expiredBeforeWatch,
    @Nullable Instant trinoSince,
    @Nullable Instant trinoUntil) {

  /**
   * A catalog that {@code icewake watch} looks at.
   *
   * @param namespaces those that it is limited to; empty for all
   * @param until when it last said that it was running, which it does four times an hour
   * @param unreadable how many tables, views and namespaces it could not read then
   */
  public record Watched(
      String catalog, List<String> namespaces, Instant since, Instant until, int unreadable) {
    String scope() {
      return namespaces.isEmpty() ? catalog : String.join(", ", namespaces);
    }

    private boolean covers(String name) {
      return names().stream().anyMatch(top -> (name + ".").startsWith(top + "."));
    }

    private List<String> names() {
      return namespaces.isEmpty() ? List.of(catalog) : namespaces;
    }
  }

  private record Extent(@Nullable Instant first, @Nullable Instant last) {}

  public static OtherEngines of(Warehouse warehouse) {
    return warehouse.remember(OtherEngines.class, "", () -> read(warehouse));
  }

  private static OtherEngines read(Warehouse warehouse) {
    List<Watched> watched =
        warehouse
            .log()
            .list(
                Log.Watch.class,
                "SELECT DISTINCT ON (catalog, namespaces) * FROM watches ORDER BY catalog, namespaces, time DESC")
            .stream()
            .map(
                row ->
                    new Watched(
                        row.catalog(),
                        TableCommit.unpacked(row.namespaces()),
                        Instant.ofEpochMilli(row.since()),
                        Instant.ofEpochMilli(row.time()),
                        row.unreadable()))
            .toList();
    Extent trino =
        requireNonNull(
            warehouse
                .log()
                .first(
                    Extent.class,
                    "SELECT min(time) AS first, max(time) AS last FROM statements WHERE engine = 'trino' AND NOT observed"));
    long expired =
        warehouse
            .log()
            .number(
                "SELECT total(most) FROM (SELECT max(snapshots) AS most FROM expired WHERE noticed IS NULL GROUP BY name)");
    return new OtherEngines(watched, expired, trino.first, trino.last);
  }

  /** Null if all that was ever watched has been watched whole after this time, or else why not. */
  public @Nullable String lapseOfWatch(Instant after) {
    List<Watched> whole =
        watched.stream().filter(one -> one.until.isAfter(after) && one.unreadable == 0).toList();
    for (Watched one : watched) {
      for (String name : one.names()) {
        if (whole.stream().noneMatch(other -> other.covers(name))) {
          return one.until.isAfter(after)
              ? "icewake watch cannot read all of " + Text.line(one.scope())
              : "%s has not been watched whole since %s"
                  .formatted(Text.line(name), Text.line(after));
        }
      }
    }
    return watched.isEmpty() ? "no catalog is watched" : null;
  }

  /** Whose reads are seen, as a sentence. */
  public String reads() {
    return trinoSince == null
        ? "Reads by other engines, such as Trino or Flink, and by Spark without Icewake are not seen."
        : "Trino's reads are recorded from %s to %s. Those of other engines, and of Spark without Icewake, are not seen."
            .formatted(Text.line(trinoSince), Text.line(trinoUntil));
  }

  /** Whose writes are seen, as a sentence. */
  public String writes() {
    String engines =
        (trinoSince == null ? "other engines" : "engines other than Trino")
            + ", and by Spark without Icewake,";
    String expired =
        expiredBeforeWatch == 0
            ? ""
            : " Before that, " + Text.count(expiredBeforeWatch, "snapshot") + " had expired.";
    return watched.isEmpty()
        ? "Writes by " + engines + " are not seen, as no catalog is watched."
        : watched.stream()
            .map(
                one ->
                    "%s (watched from %s to %s)"
                        .formatted(
                            Text.line(one.scope()), Text.line(one.since), Text.line(one.until)))
            .collect(
                joining(" and ", "Writes by " + engines + " are seen only in ", "." + expired));
  }
}
