package io.icewake.console.catalog;

import static io.icewake.console.catalog.Span.NEVER;

import io.icewake.console.catalog.format.ColumnLineage;
import io.icewake.console.catalog.format.ColumnUse;
import io.icewake.console.catalog.format.Input;
import io.icewake.console.catalog.format.Runs;
import io.icewake.console.catalog.format.SchemaChange;
import io.icewake.console.catalog.format.TableIdentity;
import io.icewake.console.catalog.format.WriteStatement;
import io.icewake.model.ChangeType;
import io.icewake.model.DatasetType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns the runs that have written a stored table into flows, between tables or between columns.
 */
final class Inflows {
  private final StoredTable target;
  private final Catalog catalog;
  private final boolean isView;
  private final List<Flow> flows = new ArrayList<>();

  Inflows(StoredTable target) {
    this.target = target;
    this.catalog = target.catalog;
    this.isView = target.type() == DatasetType.VIEW;
  }

  List<Flow> of(Flow.Grain grain, Predicate<Table> wanted) {
    for (Flow.Written written : written(target, NEVER)) {
      List<Input> inputs = written.statement().inputs();
      for (int place = 0; place < inputs.size(); place++) {
        Input input = inputs.get(place);
        StoredTable named = catalog.stored(input.table());
        Table table = named.tableNamed(input.name());
        if (wanted.test(table)) {
          // A view reads whichever stored table bears its source's name at the time.
          for (Map.Entry<StoredTable, Span> source :
              (isView ? table.bearers() : Map.of(named, Span.ALWAYS)).entrySet()) {
            Span held =
                held(written.runs())
                    .within(source.getValue())
                    .endingBy(untilReplaced(input, written.runs()));
            add(grain, written, place, new Flow.Read(input, table, source.getKey()), held);
          }
        }
      }
    }
    return flows;
  }

  List<Flow> writers() {
    Input itself =
        Input.builder().table(target.identity().id()).name(target.latest().name()).build();
    for (Flow.Written written : written(target, NEVER)) {
      flows.add(
          new Flow(
              written,
              new Flow.Read(itself, written.table(), target),
              null,
              null,
              null,
              held(written.runs())));
    }
    return flows;
  }

  /**
   * The runs that a table held just before a time, or ever. A name without UUID that a table was
   * renamed to holds what the old name did.
   */
  private List<Flow.Written> written(StoredTable table, long before) {
    List<Flow.Written> all = new ArrayList<>();
    for (Runs runs : table.writes().runs()) {
      Span valid = Flow.validity(runs);
      boolean counts =
          before == NEVER
              ? Math.max(runs.validFrom(), runs.first()) <= catalog.asOf()
              : valid.since() < before && valid.until() >= before;
      WriteStatement statement = table.statement(runs.statement());
      if (counts && statement.renames()) {
        for (Flow.Written old :
            written(catalog.stored(statement.inputs().get(0).table()), runs.validFrom())) {
          Runs taken =
              old.runs().toBuilder()
                  .validFrom(runs.validFrom())
                  .validTo(runs.validTo())
                  .published(runs.published())
                  .build();
          all.add(
              new Flow.Written(target, target.table(), old.statement(), taken, old.writtenAs()));
        }
      } else if (counts) {
        all.add(
            new Flow.Written(target, table.tableNamed(statement.target()), statement, runs, table));
      }
    }
    return all;
  }

  private Span held(Runs runs) {
    Span held = Flow.validity(runs);
    if (runs.validFrom() != 0) {
      TableIdentity own = target.identity();
      held =
          new Span(
              held.since() - own.seenEarly(),
              held.until() == NEVER ? NEVER : held.until() + own.seenLate());
    }
    held = held.endingBy(target.gone());
    for (StoredTable other : catalog.locations.same(target)) {
      long emptied = other.identity().emptied();
      held =
          emptied > runs.published() && other.identity().created() == emptied
              ? held.endingBy(emptied)
              : held;
    }
    return held;
  }

  /** A view that is built on another has that one's base tables only until it is replaced. */
  private long untilReplaced(Input input, Runs runs) {
    long until = NEVER;
    for (String view : isView ? input.views() : List.<String>of()) {
      for (Runs inner : catalog.stored(view).writes().runs()) {
        Span valid = Flow.validity(inner);
        until =
            valid.since() < runs.last() && valid.until() > runs.last()
                ? Math.min(until, valid.until())
                : until;
      }
    }
    return until;
  }

  private void add(Flow.Grain grain, Flow.Written written, int input, Flow.Read read, Span held) {
    if (grain == Flow.Grain.TABLES) {
      flows.add(
          new Flow(written, read, null, null, null, held.endingBy(untilDropped(written, input))));
      return;
    }
    for (ColumnUse use : lineage(written).uses()) {
      if (use.input() == input) {
        add(written, read, use, targetOf(use, written.runs()), held);
        String name = use.targetId() == null ? use.target() : null;
        Field rival =
            name == null
                ? null
                : target.schemas().rival(name, use.targetPath(), written.runs().ended());
        if (rival != null) {
          add(written, read, use, rival, held);
        }
      }
    }
  }

  /** A source that only gave values to columns which have been dropped gives nothing any more. */
  private long untilDropped(Flow.Written written, int input) {
    if (target.identity().schemaChanged() == 0 || written.statement().columnDoubt() != null) {
      return NEVER;
    }
    long until = Long.MIN_VALUE;
    for (ColumnUse use : lineage(written).uses()) {
      if (use.input() == input && !use.how().equals(Flow.NAMED)) {
        Field to = targetOf(use, written.runs());
        until = Math.max(until, to == null ? NEVER : to.pathDropped());
      }
    }
    return until == Long.MIN_VALUE ? NEVER : until;
  }

  static ColumnLineage lineage(Flow.Written written) {
    for (ColumnLineage lineage : written.writtenAs().columns().lineage()) {
      if (lineage.statement() == written.statement().id()) {
        return lineage;
      }
    }
    throw new IllegalStateException(
        "No columns are stored for a write of " + written.table().name());
  }

  /** A write knows its columns as its own changes leave them. */
  private @Nullable Field targetOf(ColumnUse use, Runs runs) {
    String name = use.target();
    return name == null
        ? null
        : target.schemas().resolve(name, use.targetId(), use.targetPath(), null, runs.ended());
  }

  private void add(
      Flow.Written written, Flow.Read read, ColumnUse use, @Nullable Field to, Span ofRows) {
    long run = written.runs().last();
    SchemaHistory source = read.source().schemas();
    boolean idsHold = read.source().identity().id().equals(read.input().table());
    Field from =
        source.resolve(
            use.column(),
            idsHold ? use.id() : null,
            use.path(),
            idsHold ? use.pathId() : null,
            run);
    Span held = to == null ? ofRows : ofRows.endingBy(to.pathDropped());
    // Without a field id, the first of the runs may have known another column by that name.
    if (use.id() == null && !isView) {
      Field earlier = source.resolve(use.column(), null, use.path(), null, written.runs().first());
      for (Field other : Arrays.asList(earlier, source.rival(use.column(), use.path(), run))) {
        if (other != null && !other.equals(from)) {
          flows.add(new Flow(written, read, use, other, to, held));
        }
      }
    }
    // A view goes by names, so it shows whichever column has taken the name since.
    for (SchemaChange change : isView ? source.changes() : List.<SchemaChange>of()) {
      boolean names =
          change.type() == ChangeType.COLUMN_ADDED || change.type() == ChangeType.COLUMN_RENAMED;
      if (names && change.time() > run && change.to().equals(use.column())) {
        flows.add(new Flow(written, read, use, from, to, held.endingBy(change.time())));
        from = source.resolve(use.column(), null, use.path(), null, change.time());
        held = held.within(new Span(change.time(), NEVER));
      }
    }
    flows.add(new Flow(written, read, use, from, to, held));
  }
}
