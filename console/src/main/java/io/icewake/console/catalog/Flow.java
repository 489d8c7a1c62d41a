package io.icewake.console.catalog;

import static io.icewake.console.catalog.Span.NEVER;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.format.ColumnLineage;
import io.icewake.console.catalog.format.ColumnUse;
import io.icewake.console.catalog.format.Input;
import io.icewake.console.catalog.format.Runs;
import io.icewake.console.catalog.format.WriteStatement;
import io.icewake.model.DatasetType;
import io.icewake.model.Derivation;
import io.icewake.model.Operation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows or values that some runs of one statement took from a source, and when the target held them.
 */
public final class Flow {
  /** How a column is used that a statement names, and takes nothing from. */
  public static final String NAMED = "NAMED";

  /** Whether a flow is between tables or between columns. */
  public enum Grain {
    TABLES,
    COLUMNS
  }

  /** Some runs of a statement, and the stored table that has their rows. */
  record Written(
      StoredTable target,
      Table table,
      WriteStatement statement,
      Runs runs,
      StoredTable writtenAs) {}

  /** One of the statement's inputs, which was {@code table} to it. */
  record Read(Input input, Table table, StoredTable source) {}

  private final Written written;
  private final Read read;
  private final @Nullable ColumnUse use;
  private final @Nullable Field from;
  private final @Nullable Field to;
  private final Span held;

  Flow(
      Written written,
      Read read,
      @Nullable ColumnUse use,
      @Nullable Field from,
      @Nullable Field to,
      Span held) {
    this.written = written;
    this.read = read;
    this.use = use;
    this.from = from;
    this.to = to;
    this.held = held;
  }

  /** Empty for runs that never reached main. */
  static Span validity(Runs runs) {
    return runs.validFrom() == 0
        ? new Span(NEVER, Long.MIN_VALUE)
        : new Span(runs.validFrom(), runs.validTo() == 0 ? NEVER : runs.validTo());
  }

  public Runs runs() {
    return written.runs;
  }

  public WriteStatement statement() {
    return written.statement;
  }

  public Input input() {
    return read.input;
  }

  public StoredTable source() {
    return read.source;
  }

  /** The table that the source was to the statement. */
  public Table sourceTable() {
    return read.table;
  }

  public StoredTable target() {
    return written.target;
  }

  /** The table that the target was to the statement. */
  public Table writtenTable() {
    return written.table;
  }

  /** Null for a flow between tables. */
  public @Nullable Field from() {
    return from;
  }

  /** Null for a flow between tables, or from a column that gave no values. */
  public @Nullable Field to() {
    return to;
  }

  /** What the statement called the source's column; empty for a flow between tables. */
  public String usedName() {
    return use == null ? "" : Field.join(use.column(), requireNonNullElse(use.path(), ""));
  }

  /** The operation, or for columns what happened to the values. */
  public String how() {
    return use == null ? statement().operation().name() : use.how();
  }

  /** Whether the values were only counted. */
  public boolean isCounted() {
    return use != null && use.counted();
  }

  /** Whether the statement only names the column, so that nothing flows. */
  public boolean isOnlyNamed() {
    return use != null && use.how().equals(NAMED);
  }

  /** When the target's main branch held the values. */
  public Span held() {
    return held;
  }

  /** Whether the target holds them at the time that was asked about. */
  public boolean isHeld() {
    return held.has(target().catalog.asOf());
  }

  /** Whether the target is a view, which shows what its source holds at any time. */
  public boolean isLive() {
    return target().type() == DatasetType.VIEW;
  }

  /** Why the statement may have used more of the source's columns than its record says. */
  public @Nullable String columnDoubt() {
    return statement().columnDoubt() != null ? statement().columnDoubt() : input().columnDoubt();
  }

  /** Whether the statement writes this column of the target, or may. */
  public boolean mayWrite(Field field) {
    ColumnLineage lineage = Inflows.lineage(written);
    return lineage.written().isEmpty()
        ? statement().operation() != Operation.DELETE
        : lineage.written().stream()
            .map(name -> target().schemas().resolve(name, null, null, null, runs().ended()))
            .anyMatch(one -> writtenTable().successor(target(), one).matches(field));
  }

  /** Whether the statement is an UPDATE or MERGE that does not just carry this column over. */
  public boolean assigns(Field field) {
    Operation operation = statement().operation();
    return (operation == Operation.UPDATE || operation == Operation.MERGE)
        && mayWrite(field)
        && ownValues(field).noneMatch(Flow::isCopy);
  }

  /** Whether the statement makes this column's values from its old ones. */
  public boolean takesOwn(Field field) {
    return ownValues(field).findAny().isPresent();
  }

  private Stream<Flow> ownValues(Field field) {
    return target().inflows(Grain.COLUMNS).stream()
        .filter(one -> one.statement().id() == statement().id() && one.source() == target())
        .filter(
            one ->
                one.to != null
                    && field.overlaps(one.to)
                    && field.overlaps(requireNonNull(one.from)));
  }

  /** Whether a column's values arrive unchanged. */
  public boolean isCopy() {
    return how().equals(Derivation.COPIED.name());
  }

  /** Whether it came through a view that has been given another definition since. */
  public boolean isRerouted() {
    Catalog catalog = target().catalog;
    for (String view : input().severalRoutes() ? List.<String>of() : input().views()) {
      Long then = definitionAt(catalog.stored(view), runs().last());
      Long now = definitionAt(catalog.stored(view), catalog.asOf());
      if (then != null && now != null && !then.equals(now)) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Long definitionAt(StoredTable view, long time) {
    return view.writes().runs().stream()
        .filter(runs -> validity(runs).has(time))
        .max(comparingLong(Runs::validFrom))
        .map(Runs::statement)
        .orElse(null);
  }

  /** The part of the source's column that went into this part of the target's. */
  public @Nullable Field sourceOf(Field part) {
    Field outer = requireNonNull(to);
    if (part.path().length() <= outer.path().length()) {
      return from;
    }
    SchemaHistory schemas = target().schemas();
    String inner = schemas.pathAt(part, runs().ended());
    if (inner == null || !requireNonNull(use).sameShape()) {
      return inner == null ? null : from;
    }
    String rest = Field.below(inner, requireNonNullElse(schemas.pathAt(outer, runs().ended()), ""));
    return source().schemas().within(requireNonNull(from), rest, runs().last());
  }

  /** The part of the target's column that this part of the source's went into. */
  public @Nullable Field targetOf(Field part) {
    if (to == null
        || from == null
        || !requireNonNull(use).sameShape()
        || part.path().length() <= from.path().length()) {
      return to;
    }
    SchemaHistory schemas = source().schemas();
    String inner = requireNonNullElse(schemas.pathAt(part, runs().last()), part.path());
    String rest = Field.below(inner, requireNonNullElse(schemas.pathAt(from, runs().last()), ""));
    return target().schemas().within(to, rest, runs().ended());
  }
}
