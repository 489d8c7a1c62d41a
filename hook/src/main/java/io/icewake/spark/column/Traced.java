package io.icewake.spark.column;

import io.icewake.model.Role;
import java.util.Map;
import java.util.Set;

/** The lineage of a query's columns, by position, for a later plan that reads its rows. */
public final class Traced {
  final Flow[] columns;
  final Map<SourceColumn, Set<Role>> influences;
  final Set<String> literalNames;

  Traced(Flow[] columns, Map<SourceColumn, Set<Role>> influences, Set<String> literalNames) {
    this.literalNames = literalNames;
    this.columns = columns;
    this.influences = influences;
  }
}
