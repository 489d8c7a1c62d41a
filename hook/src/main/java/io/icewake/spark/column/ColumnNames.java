package io.icewake.spark.column;

import io.icewake.model.Source;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;

/**
 * Keeps values out of a result's column names. Spark names a column that has no alias after its
 * expression, with the literals in it and their quotes gone.
 */
final class ColumnNames {
  private final Set<String> literalNames = new HashSet<>();

  void note(NamedExpression column) {
    if (column instanceof Alias alias) {
      Expression value = alias.child() instanceof Cast cast ? cast.child() : alias.child();
      if (value instanceof Literal literal
          && alias.name().equals(String.valueOf(literal.value()))) {
        literalNames.add(alias.name());
      }
    }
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
