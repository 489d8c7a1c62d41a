package io.icewake.console.catalog;

import static io.icewake.console.catalog.Span.NEVER;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import io.icewake.console.UserError;
import io.icewake.console.catalog.format.SeenLabels;
import io.icewake.model.Label;
import io.icewake.model.names.TableProperties;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The labels that tables and a file declare. A label counts for all that its column ever held. */
public final class Labels {
  /** A label of a column as its stored table knows it, and when a record first and last had it. */
  public record Declared(StoredTable stored, Field field, String label, long first, long last) {}

  /** A declaration for a column that the table has never had. */
  public record Unmatched(Table table, String column, String label) {}

  /**
   * A column with a label, as its table now calls it.
   *
   * @param only null unless a later table of the same name has overridden the label; then the
   *     values of this stored table, and their copies, keep it
   */
  public record Labelled(Table table, Field field, @Nullable StoredTable only) {}

  private final List<Unmatched> unmatched = new ArrayList<>();
  private final Map<StoredTable, List<Declared>> byTable = new LinkedHashMap<>();
  private final Set<String> everUsed = new TreeSet<>();

  public Labels(Catalog catalog, LabelsFile file) {
    for (StoredTable stored : catalog.stored()) {
      if (stored.identity().labelled()) {
        declare(stored);
      }
    }
    file.lines().forEach(line -> declare(new TableFinder(catalog), line));
    everUsed.remove(TableProperties.NO_LABEL);
  }

  /** All that any record has had. */
  public Set<String> names() {
    return everUsed;
  }

  /** The label of this name in any letter case. */
  public String named(String typed) {
    String label = TableProperties.labelName(typed);
    if (!everUsed.contains(label)) {
      throw UnknownNameException.of("label", typed, everUsed);
    }
    return label;
  }

  public List<Unmatched> unmatched() {
    return unmatched;
  }

  public List<Declared> of(StoredTable stored) {
    return byTable.getOrDefault(stored, List.of());
  }

  /**
   * A table that is swapped in or made again keeps the labels of the one before, for each column
   * that it does not label itself.
   */
  public Set<Labelled> columnsOf(String label) {
    Set<Labelled> columns = new LinkedHashSet<>();
    for (List<Declared> declared : byTable.values()) {
      for (Declared one : declared) {
        for (Table table : one.label.equals(label) ? one.stored.tables() : List.<Table>of()) {
          Field field = table.successor(one.stored, one.field);
          List<Declared> own =
              of(table.present()).stream().filter(other -> other.field.equals(field)).toList();
          boolean holds =
              own.isEmpty() || own.stream().anyMatch(other -> other.label.equals(label));
          columns.add(new Labelled(table, field, holds ? null : one.stored));
        }
      }
    }
    return columns;
  }

  /**
   * Whether {@code none} is declared for a column of the flow's target, or for a struct around it.
   * It does not cover a statement whose rows were gone before, nor a table that was made again.
   */
  public boolean stops(Flow flow, Field field) {
    return noneFor(flow, field) != null && maskedAt(flow, field) == NEVER;
  }

  /**
   * When another statement last replaced a plain copy or masked the column in place, if that was
   * done before {@code none} was declared; else never. The declaration then tells of the new
   * values, and not of the flow's.
   */
  public long maskedAt(Flow flow, Field field) {
    Declared none = noneFor(flow, field);
    if (none == null) {
      return NEVER;
    }
    return flow.target().writers().stream()
        .filter(write -> write.statement().id() != flow.statement().id())
        .filter(write -> write.runs().ended() > flow.runs().first())
        .filter(write -> write.runs().first() < none.first && write.assigns(field))
        .filter(write -> flow.isCopy() || write.takesOwn(field))
        .mapToLong(write -> write.runs().ended())
        .max()
        .orElse(NEVER);
  }

  private @Nullable Declared noneFor(Flow flow, Field field) {
    StoredTable target = flow.target();
    for (Declared one : of(target)) {
      boolean isLater = one.last < target.dropped() && target.dropped() < flow.runs().last();
      if (one.label.equals(TableProperties.NO_LABEL)
          && one.field.overlaps(field)
          && Field.within(field.path(), one.field.path())
          && !isLater
          && target.writers().stream()
              .map(Flow::runs)
              .filter(runs -> runs.statement() == flow.runs().statement())
              .anyMatch(runs -> runs.validFrom() == 0 || Flow.validity(runs).until() > one.first)) {
        return one;
      }
    }
    return null;
  }

  /**
   * The latest labels hold, and those that a column still had when it was dropped, for the sake of
   * its copies. As with schemas, a read shows the present labels only if it is the first to see
   * them.
   */
  private void declare(StoredTable stored) {
    List<SeenLabels> all = stored.columns().labels();
    SeenLabels latest =
        Collections.max(all, comparingLong(seen -> Math.max(seen.first(), seen.written())));
    Map<Label, Span> times = new HashMap<>();
    for (SeenLabels seen : all) {
      seen.labels()
          .forEach(label -> times.merge(label, new Span(seen.first(), seen.last()), Span::with));
    }
    for (SeenLabels seen : all) {
      for (Label label : seen.labels()) {
        everUsed.add(label.name());
        Span time = requireNonNull(times.get(label));
        Field field = find(stored.schemas(), seen, label.column());
        if (field != null && (seen.equals(latest) || time.until() >= field.pathDropped())) {
          add(new Declared(stored, field, label.name(), time.since(), time.until()));
        } else if (field == null && seen.equals(latest) && stored.exists()) {
          unmatched.add(new Unmatched(stored.table(), label.column(), label.name()));
        }
      }
    }
  }

  /**
   * A property keeps its key when its column is renamed or dropped, so earlier schemas count too.
   */
  private static @Nullable Field find(SchemaHistory schemas, SeenLabels seen, String typed) {
    List<SchemaHistory.Version> versions = new ArrayList<>(schemas.versions());
    versions.sort(
        comparing((SchemaHistory.Version one) -> one.seen().id() != seen.schema())
            .thenComparingLong(one -> -one.known()));
    for (SchemaHistory.Version version : versions) {
      String name = version.spell(typed);
      if (name != null) {
        return schemas.resolve(
            version.seen(),
            name,
            version.seen().id() == seen.schema() ? seen.first() : version.known());
      }
    }
    return null;
  }

  private void declare(TableFinder finder, LabelsFile.Line line) {
    try {
      TableFinder.Qualified found = finder.qualified(null, line.column());
      if (found == null) {
        finder.named(line.column().substring(0, line.column().lastIndexOf('.')));
      }
      for (String label : line.labels()) {
        everUsed.add(label);
        add(new Declared(requireNonNull(found).table().present(), found.field(), label, 0, NEVER));
      }
    } catch (UnknownNameException e) {
      throw new UserError(line.place() + ": " + e.getMessage(), e);
    }
  }

  private void add(Declared declared) {
    List<Declared> own = byTable.computeIfAbsent(declared.stored, unused -> new ArrayList<>());
    if (!own.contains(declared)) {
      own.add(declared);
    }
  }
}
