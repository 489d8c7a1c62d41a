package io.icewake.console.question;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import io.icewake.console.index.Database;
import io.icewake.console.index.Event;
import io.icewake.console.question.Table.Dataset;
import io.icewake.model.ChangeType;
import io.icewake.model.DatasetType;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Joins datasets into tables. A UUID goes by its latest name, which follows renames; UUIDs with the
 * same latest name are one table, which keeps the history of one that was dropped and made again.
 */
public final class Tables {
  /** Later than any record. */
  public static final Instant LATEST = Instant.ofEpochMilli(Long.MAX_VALUE);

  private static final Pattern DATE =
      Pattern.compile(
          "(?<![0-9A-Za-z])(19|20)\\d\\d[-_]?(0[1-9]|1[0-2])"
              + "([-_]?(0[1-9]|[12]\\d|3[01])(_?([01]\\d|2[0-3]))?)?(?![0-9A-Za-z])");

  /** Writers name a table better than readers, who may reach it through another catalog. */
  private static final Comparator<Dataset> BY_CLAIM =
      comparingLong(Dataset::written).thenComparingLong(Dataset::seen);

  private final Map<String, Table> byName = new HashMap<>();
  private final List<Dataset> datasets;
  private final List<Table> byDataset = new ArrayList<>();

  private record Rename(String newName, long time) {}

  private Tables(List<Dataset> datasets, Map<String, Rename> renames, boolean fold) {
    this.datasets = datasets;
    Map<String, Dataset> byUuid = new HashMap<>();
    for (Dataset dataset : datasets) {
      if (dataset.uuid() != null) {
        byUuid.merge(dataset.uuid(), dataset, BinaryOperator.maxBy(BY_CLAIM));
      }
    }
    Map<String, Long> lastSeen = new HashMap<>();
    if (!renames.isEmpty()) {
      datasets.forEach(dataset -> lastSeen.merge(dataset.name(), dataset.seen(), Math::max));
    }
    for (Dataset dataset : datasets) {
      String name =
          dataset.uuid() == null
              ? renamed(dataset.name(), renames, lastSeen)
              : byUuid.getOrDefault(dataset.uuid(), dataset).name();
      Table table =
          byName.computeIfAbsent(fold ? DATE.matcher(name).replaceAll("*") : name, Table::new);
      table.add(dataset);
      byDataset.add(table);
    }
  }

  public static Tables load(Database database) throws SQLException {
    return load(database, LATEST, false);
  }

  /** The tables under the names that they had at a time; {@code fold} makes dated ones one. */
  public static Tables load(Database database, Instant asOf, boolean fold) throws SQLException {
    DatasetType[] types = DatasetType.values();
    List<Dataset> datasets =
        database.list(
            """
            SELECT d.id, d.name, d.uuid, d.type, a.* EXCLUDE (dataset)
            FROM datasets d LEFT JOIN (
              SELECT dataset, max(t) FILTER (event = %1$s), max(t) FILTER (event = %2$s),
                     max(t) FILTER (event = %3$s), max(t) FILTER (event = %4$s),
                     max(t) FILTER (event = %5$s), sum(count) FILTER (event = %2$s)::BIGINT,
                     sum(count) FILTER (event = %3$s)::BIGINT
              FROM (SELECT *, CASE WHEN last <= $1 THEN last ELSE first END AS t
                    FROM activity WHERE first <= $1)
              GROUP BY dataset) a ON a.dataset = d.id
            ORDER BY d.id"""
                .formatted(
                    Event.SEEN.code(),
                    Event.READ.code(),
                    Event.WRITTEN.code(),
                    Event.FILLED.code(),
                    Event.DROPPED.code()),
            row ->
                new Dataset(
                    row.integer(),
                    row.text(),
                    row.optionalText(),
                    row.symbol(types),
                    row.number(),
                    row.number(),
                    row.number(),
                    row.number(),
                    row.number(),
                    row.number(),
                    row.number()),
            asOf);
    Map<String, Rename> renames = new HashMap<>();
    database.each(
        """
        SELECT old_value, dataset, time FROM changes
        WHERE type IN (?, ?) AND time <= ? AND old_value IS NOT NULL AND dataset IS NOT NULL
        ORDER BY time""",
        row ->
            renames.put(row.text(), new Rename(datasets.get(row.integer()).name(), row.number())),
        ChangeType.TABLE_RENAMED,
        ChangeType.VIEW_RENAMED,
        asOf);
    return new Tables(datasets, renames, fold);
  }

  /** Without a UUID, a name follows its renames unless it has been used again since. */
  private static String renamed(
      String name, Map<String, Rename> renames, Map<String, Long> lastSeen) {
    String current = name;
    long since = Long.MIN_VALUE;
    for (Rename next = renames.get(current); next != null; next = renames.get(current)) {
      if (next.time <= since || lastSeen.getOrDefault(current, 0L) > next.time) {
        break;
      }
      since = next.time;
      current = next.newName;
    }
    return current;
  }

  Table of(int dataset) {
    return byDataset.get(dataset);
  }

  Table exactly(String name) {
    return Objects.requireNonNull(byName.get(name), name);
  }

  Dataset dataset(int id) {
    return datasets.get(id);
  }

  /** The same for all names of one table, and different after a re-creation. */
  String identity(int dataset) {
    return Objects.requireNonNullElse(dataset(dataset).uuid(), of(dataset).name());
  }

  Collection<Table> all() {
    return byName.values();
  }

  static String idSet(Collection<Table> tables) {
    return Database.set(tables.stream().flatMap(table -> table.ids().stream()).toList());
  }

  /** A relation that gives each dataset but the first of a table that first one, as its lead. */
  String leads() {
    List<Integer> others = new ArrayList<>();
    List<Integer> leads = new ArrayList<>();
    for (Dataset dataset : datasets) {
      int lead = of(dataset.id()).datasets().get(0).id();
      if (lead != dataset.id()) {
        others.add(dataset.id());
        leads.add(lead);
      }
    }
    return "(SELECT unnest('%s'::INT[]) AS dataset, unnest('%s'::INT[]) AS lead)"
        .formatted(others, leads);
  }

  /** The tables whose present or earlier name holds every word, the best match first. */
  public List<Table> search(String words) {
    String[] wanted = lower(words).strip().split("\\s+");
    String ending = "." + wanted[wanted.length - 1];
    return all().stream()
        .filter(table -> table.existed() && holdsAll(table, wanted))
        .sorted(
            comparing(Table::dropped)
                .thenComparing(table -> !table.name().endsWith(ending))
                .thenComparing(comparingLong(Table::uses).reversed())
                .thenComparing(Table::name))
        .toList();
  }

  private static boolean holdsAll(Table table, String[] words) {
    for (String word : words) {
      if (!word.isEmpty()
          && table.datasets().stream().noneMatch(named -> lower(named.name()).contains(word))) {
        return false;
      }
    }
    return true;
  }

  /**
   * The table with this name in any letter case, this end of a name, or this earlier name.
   *
   * @throws UnknownNameException with the nearest names, or with those that it could mean
   */
  public Table named(String typed) {
    Table table = find(typed);
    if (table == null || !table.existed()) {
      throw UnknownNameException.of(
          "table", typed, all().stream().filter(Table::existed).map(Table::name).toList());
    }
    return table;
  }

  /** As {@link #named}, but also finds a name that only failed statements used, else gives null. */
  public @Nullable Table find(String typed) {
    Table exact = byName.get(typed);
    if (exact != null && exact.existed()) {
      return exact;
    }
    String wanted = lower(typed).replace("`", "").strip();
    List<Table> best = new ArrayList<>();
    int bestRank = Integer.MAX_VALUE;
    for (Table table : all()) {
      int rank = rank(table, wanted);
      if (rank < bestRank) {
        best.clear();
        bestRank = rank;
      }
      if (rank == bestRank && rank != Integer.MAX_VALUE) {
        best.add(table);
      }
    }
    if (best.size() > 1) {
      best.sort(comparingInt((Table table) -> table.name().length()).thenComparing(Table::name));
      throw UnknownNameException.ambiguous(typed, best.stream().map(Table::name).toList());
    }
    return best.isEmpty() ? null : best.get(0);
  }

  private static int rank(Table table, String wanted) {
    int rank = match(table.name(), wanted);
    for (Dataset dataset : table.datasets()) {
      int match = match(dataset.name(), wanted);
      rank = match == Integer.MAX_VALUE ? rank : Math.min(rank, match + 2);
    }
    return rank == Integer.MAX_VALUE || table.existed() ? rank : rank + 4;
  }

  private static int match(String name, String wanted) {
    String plain = lower(name).replace("`", "");
    if (plain.equals(wanted)) {
      return 0;
    }
    int before = plain.length() - wanted.length() - 1;
    boolean ends = plain.endsWith(wanted) && ".:/#".indexOf(plain.charAt(before)) >= 0;
    return ends ? 1 : Integer.MAX_VALUE;
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
