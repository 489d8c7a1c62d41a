package io.icewake.spark.column;

import io.icewake.model.Source;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;

/**
 * Keeps values out of a result's column names. Spark names a column that has no alias after its
 * expression, with the literals in it and their quotes gone. PIVOT and `transpose` name columns
 * after row values.
 */
final class ColumnNames {
  final Set<String> literalNames = new HashSet<>();
  private boolean inPivotCell;

  void sawPivotCell() {
    inPivotCell = true;
  }

  /** Takes a column whose expression has just been traced. */
  void note(NamedExpression column) {
    if (column instanceof Alias alias && (inPivotCell || isNamedByItsValue(alias))) {
      literalNames.add(alias.name());
    }
    inPivotCell = false;
  }

  private static boolean isNamedByItsValue(Alias alias) {
    Expression value = alias.child() instanceof Cast cast ? cast.child() : alias.child();
    return value instanceof GetArrayItem cell
        ? cell.child() instanceof Attribute cells && cells.name().startsWith("__pivot_")
        : value instanceof Literal literal && alias.name().equals(String.valueOf(literal.value()));
  }

  /** The name, or `_c` and the position where it may hold a value. */
  String safe(String name, int position, List<Source> sources) {
    if (sources.size() == 1 && sources.get(0).column().equals(name)) {
      return name;
    }
    boolean generated = literalNames.contains(name) || name.startsWith("CASE ");
    for (int i = 0; i < name.length(); i++) {
      generated |= "(['\"".indexOf(name.charAt(i)) >= 0;
    }
    return generated ? "_c" + position : name;
  }
}
