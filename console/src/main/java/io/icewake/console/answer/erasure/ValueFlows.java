package io.icewake.console.answer.erasure;

import io.icewake.console.answer.erasure.TaggedStatements.Attempt;
import io.icewake.console.catalog.Field;
import io.icewake.console.catalog.Flow;
import io.icewake.console.catalog.Labels;
import io.icewake.console.catalog.Span;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.catalog.Table;
import io.icewake.console.graph.Direction;
import io.icewake.console.graph.Rule;
import io.icewake.console.graph.Step;
import io.icewake.console.graph.Walk;
import io.icewake.model.DatasetType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The flows that can carry the erased columns' values, whenever they ran: into the tables that were
 * deleted from, and out of those and their sources.
 */
final class ValueFlows {
  /**
   * A flow of the values.
   *
   * @param holder the table that has them, which the flow may read by its folder
   */
  record Edge(Flow flow, StoredTable holder) {}

  /** A column, or without a field the whole table. */
  private record Start(Table table, StoredTable stored, @Nullable Field field) {
    static Start at(Step step) {
      return new Start(step.table(), step.stored(), step.fieldIn(step.table()));
    }
  }

  /** The tables that were deleted from, those that had their names, and all their sources. */
  final Set<StoredTable> origins = new LinkedHashSet<>();

  final Map<StoredTable, Set<Edge>> edgesByTarget = new LinkedHashMap<>();
  private final Labels labels;

  /** The followed columns of deleted rows and those that were blanked, with their copies. */
  private final Set<Start> erasedColumns = new LinkedHashSet<>();

  ValueFlows(Map<StoredTable, List<Attempt>> attempts, Labels labels) {
    this.labels = labels;
    Set<Start> starts = labelledColumnsOf(attempts.keySet());
    Set<Start> declared = new LinkedHashSet<>(starts);
    for (Step step : walk(Direction.DOWNSTREAM, starts)) {
      if (attempts.containsKey(step.stored())) {
        starts.add(Start.at(step));
      }
    }
    List<Start> assigned = new ArrayList<>();
    attempts.forEach((stored, own) -> assigned.addAll(assignedIn(stored, own, starts)));
    Set<Start> labelled = Set.copyOf(starts);
    attempts.keySet().forEach(stored -> addAllUnlessLabelled(stored, starts));
    findErasedColumns(
        attempts,
        declared,
        starts.stream().filter(one -> !labelled.contains(one)).toList(),
        assigned);
    starts.addAll(assigned);
    for (Start start : starts) {
      start.table.stored().stream().filter(ValueFlows::hasOwnRows).forEach(origins::add);
      origins.add(start.stored);
    }
    walk(Direction.UPSTREAM, starts).forEach(step -> starts.add(Start.at(step)));
    Set<Start> wholeSources = new LinkedHashSet<>();
    for (Start start : starts) {
      for (Flow flow : start.stored.inflows(Flow.Grain.TABLES)) {
        if (flow.columnDoubt() != null && flow.source().type() != DatasetType.VIEW) {
          wholeSources.add(new Start(flow.sourceTable(), flow.source(), null));
        }
      }
    }
    starts.addAll(wholeSources);
    walk(Direction.UPSTREAM, wholeSources).forEach(step -> starts.add(Start.at(step)));
    for (Start start : starts) {
      origins.add(start.stored);
      // A source that was read by its folder, or without its UUID, is such a table too.
      start.stored.sharingFiles().stream().filter(ValueFlows::hasOwnRows).forEach(origins::add);
    }
    for (Step step : walk(Direction.DOWNSTREAM, starts)) {
      Flow flow = step.flow();
      for (Step before : step.before()) {
        boolean byName = before.isStart() && hasOwnRows(flow.source());
        edgesByTarget
            .computeIfAbsent(step.stored(), unused -> new LinkedHashSet<>())
            .add(new Edge(flow, byName ? flow.source() : before.stored()));
      }
    }
  }

  private void findErasedColumns(
      Map<StoredTable, List<Attempt>> attempts,
      Set<Start> declared,
      List<Start> unlabelled,
      List<Start> assigned) {
    Predicate<Start> isDeleted =
        start -> attempts.getOrDefault(start.stored, List.of()).stream().anyMatch(Attempt::deletes);
    declared.stream().filter(isDeleted).forEach(erasedColumns::add);
    walk(Direction.UPSTREAM, erasedColumns).forEach(step -> erasedColumns.add(Start.at(step)));
    // A row that is deleted from a copy does not show which columns its source must lose.
    unlabelled.stream().filter(isDeleted).forEach(erasedColumns::add);
    erasedColumns.addAll(assigned);
    erasedColumns.removeIf(start -> start.field == null);
    walk(Direction.DOWNSTREAM, erasedColumns).forEach(step -> erasedColumns.add(Start.at(step)));
  }

  /** Beside labelled columns, the others are taken for a status or a time. */
  private static List<Start> assignedIn(
      StoredTable stored, List<Attempt> attempts, Set<Start> labelled) {
    List<Start> assigned = new ArrayList<>();
    for (Attempt attempt : attempts) {
      for (Field field : attempt.onlyAdds() ? List.<Field>of() : attempt.assignedIn(stored)) {
        boolean isRefreshed =
            stored.inflows(Flow.Grain.COLUMNS).stream()
                .anyMatch(
                    flow ->
                        attempt.ran(flow) && flow.source() != stored && field.equals(flow.to()));
        if (!isRefreshed) {
          assigned.add(new Start(stored.table(), stored, field));
        }
      }
    }
    List<Start> withLabels = assigned.stream().filter(labelled::contains).toList();
    return withLabels.isEmpty() ? assigned : withLabels;
  }

  List<Field> erasedColumnsIn(StoredTable stored) {
    return erasedColumns.stream()
        .filter(start -> start.stored == stored)
        .map(Start::field)
        .filter(Objects::nonNull)
        .toList();
  }

  private static boolean hasOwnRows(StoredTable stored) {
    return stored.hasUuid() && stored.type() == DatasetType.ICEBERG;
  }

  private Set<Start> labelledColumnsOf(Collection<StoredTable> erased) {
    Map<Table, List<Field>> declared = new HashMap<>();
    for (String label : labels.names()) {
      for (Labels.Labelled column : labels.columnsOf(label)) {
        declared.computeIfAbsent(column.table(), unused -> new ArrayList<>()).add(column.field());
      }
    }
    Set<Start> starts = new LinkedHashSet<>();
    for (StoredTable stored : erased) {
      for (Field field : declared.getOrDefault(stored.table(), List.of())) {
        starts.add(new Start(stored.table(), stored, field));
      }
    }
    return starts;
  }

  private static void addAllUnlessLabelled(StoredTable stored, Set<Start> starts) {
    Table table = stored.table();
    if (starts.stream().noneMatch(start -> start.stored == stored)) {
      stored.schemas().versions().stream()
          .flatMap(version -> version.columns().stream())
          .map(column -> column.name())
          .distinct()
          .forEach(name -> starts.add(new Start(table, stored, table.field(name))));
    }
    if (starts.stream().noneMatch(start -> start.stored == stored)) {
      starts.add(new Start(table, stored, null));
    }
  }

  private List<Step> walk(Direction direction, Set<Start> starts) {
    Walk walk = new Walk(new Values(direction, labels));
    starts.forEach(start -> walk.from(start.table, start.stored, start.field));
    return walk.steps();
  }

  /** A view holds nothing, and its readers' records have its base tables too. */
  private record Values(Direction direction, Labels labels) implements Rule {
    @Override
    public @Nullable Span along(Step from, Flow flow, @Nullable Field reached) {
      Field written = direction == Direction.DOWNSTREAM ? reached : flow.to();
      // No label changes what a plain copy holds.
      boolean givesValues =
          flow.from() == null
              || (written != null
                  && !flow.isCounted()
                  && (flow.isCopy() || !labels.stops(flow, written)));
      boolean hasView = flow.isLive() || flow.source().type() == DatasetType.VIEW;
      return givesValues && !hasView && !flow.isOnlyNamed() ? Span.ALWAYS : null;
    }
  }
}
