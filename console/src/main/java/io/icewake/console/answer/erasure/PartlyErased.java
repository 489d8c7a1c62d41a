package io.icewake.console.answer.erasure;

import static java.util.stream.Collectors.joining;

import io.icewake.console.answer.erasure.TaggedStatements.Attempt;
import io.icewake.console.catalog.Field;
import io.icewake.console.catalog.StoredTable;
import io.icewake.console.erasure.Findings;
import io.icewake.console.erasure.Remnant.Kind;
import io.icewake.model.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables whose tagged statements cannot have removed all the values. A tag stays set, so
 * it may also be on the refresh of a copy.
 */
final class PartlyErased {
  private PartlyErased() {}

  static List<Findings> among(Iterable<RowHistory> holders, ValueFlows flows) {
    List<Findings> found = new ArrayList<>();
    for (RowHistory one : holders) {
      boolean seemsErased = !one.attempts.isEmpty() && one.table.exists() && !one.now().held();
      String left = seemsErased ? whatIsLeft(one.table, one.attempts, flows) : null;
      if (left != null) {
        found.add(
            new Findings(Inspection.nameOf(one.table))
                .add(Kind.PARTLY_ERASED, "the tagged statements " + left));
      }
    }
    return found;
  }

  private static @Nullable String whatIsLeft(
      StoredTable table, List<Attempt> attempts, ValueFlows flows) {
    List<Field> assigned = new ArrayList<>();
    for (Attempt attempt : attempts) {
      boolean mayErase =
          attempt.deletes()
              ? !(attempt.needsMatch() && refreshes(table, attempt, flows))
              : !attempt.onlyAdds() && !refreshes(table, attempt, flows);
      if (attempt.failed() || !mayErase) {
        continue;
      }
      List<Field> own = attempt.assignedIn(table);
      // The record does not show an assignment to a struct's field.
      if (attempt.deletes() || attempt.operation() == Operation.INSERT_OVERWRITE || own.isEmpty()) {
        return null;
      }
      assigned.addAll(own);
    }
    String left =
        flows.erasedColumnsIn(table).stream()
            .filter(field -> assigned.stream().noneMatch(field::overlaps))
            .map(Field::fullName)
            .distinct()
            .collect(joining(", "));
    if (assigned.isEmpty()) {
      return "add rows or take values from another table, which need not replace the person's";
    }
    return left.isEmpty() ? null : "leave the values in " + left;
  }

  /** A refresh from a source that has lost the person's rows does not touch their copies. */
  private static boolean refreshes(StoredTable table, Attempt attempt, ValueFlows flows) {
    return flows.edgesByTarget.getOrDefault(table, Set.of()).stream()
        .map(ValueFlows.Edge::flow)
        .anyMatch(flow -> flow.source() != table && attempt.ran(flow));
  }
}
