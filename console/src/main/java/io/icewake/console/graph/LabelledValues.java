package io.icewake.console.graph;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.Field;
import io.icewake.console.catalog.Flow;
import io.icewake.console.catalog.Labels;
import io.icewake.console.catalog.Span;
import io.icewake.console.catalog.Table;
import io.icewake.console.catalog.format.Input;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows one label's values from the columns that declare it to all that have ever held them. */
public final class LabelledValues extends Copies {
  /** The values went no further than this column, which declares {@code none}. */
  public record Stop(Point at, Point source) {}

  private final String label;
  private final Labels labels;
  private final Set<Labels.Labelled> declared;
  private final Set<Step> overridden = new HashSet<>();
  private final Set<Stop> stops = new LinkedHashSet<>();
  private final Set<Table> shields = new HashSet<>();
  private final List<Step> steps;

  public LabelledValues(Labels labels, String typed) {
    this.label = labels.named(typed);
    this.labels = labels;
    this.declared = labels.columnsOf(label);
    Walk walk = new Walk(this);
    for (Labels.Labelled column : declared) {
      walk.from(
          column.table(),
          requireNonNullElse(column.only(), column.table().present()),
          column.field());
      if (column.only() != null) {
        overridden.add(walk.starts().get(walk.starts().size() - 1));
      }
    }
    this.steps = walk.steps();
  }

  public String label() {
    return label;
  }

  public Set<Labels.Labelled> declared() {
    return declared;
  }

  /** A step without a field is to a table that may have the values in any column. */
  public List<Step> steps() {
    return steps;
  }

  public Set<Stop> stops() {
    return stops;
  }

  /** The views that keep some of the values from their readers. */
  public Set<Table> shields() {
    return shields;
  }

  @Override
  public @Nullable Span along(Step from, Flow flow, @Nullable Field reached) {
    boolean givesValues = flow.from() == null || (reached != null && !flow.isCounted());
    if (!givesValues
        || flow.runs().empty()
        || (overridden.contains(from) && flow.source() != from.stored())) {
      return null;
    }
    Span span = super.along(from, flow, reached);
    if (span == null || reached == null) {
      return span;
    }
    boolean stopsHere = labels.stops(flow, reached);
    if (!stopsHere && !isStoppedByView(flow)) {
      long masked = labels.maskedAt(flow, reached);
      return masked <= span.since() ? span : span.endingBy(masked);
    }
    Table target = flow.target().table();
    if (flow.isLive()) {
      shields.add(target);
    }
    Point at = new Point(target, target.successor(flow.target(), reached).fullName());
    Point source = from.pointIn(from.stored() == flow.source() ? flow.sourceTable() : from.table());
    if (stopsHere && !at.equals(source)) {
      stops.add(new Stop(at, source));
    }
    return null;
  }

  /** A record also has a flow from each base column, though the values went through a view's. */
  private boolean isStoppedByView(Flow flow) {
    if (flow.input().views().isEmpty()
        || flow.statement().inputs().stream().anyMatch(Input::severalRoutes)) {
      return false;
    }
    for (Flow beside : flow.target().inflows(Flow.Grain.COLUMNS)) {
      Field shown = requireNonNull(beside.from());
      if (beside.runs().equals(flow.runs())
          && Objects.equals(beside.to(), flow.to())
          && !labels.of(beside.source()).isEmpty()) {
        for (Flow inner : beside.source().inflows(Flow.Grain.COLUMNS)) {
          Field to = inner.to();
          if (inner.isLive()
              && inner.source() == flow.source()
              && to != null
              && to.overlaps(shown)
              && labels.stops(inner, shown)
              && requireNonNull(inner.from()).overlaps(requireNonNull(flow.from()))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** One of the shortest ways from a declared column to where a step came from. */
  public static List<String> path(Step last) {
    Deque<String> path = new ArrayDeque<>();
    for (Step step = last; !step.isStart(); step = step.first()) {
      if (!step.near().toString().equals(path.peek())) {
        path.push(step.near().toString());
      }
    }
    return List.copyOf(path);
  }
}
