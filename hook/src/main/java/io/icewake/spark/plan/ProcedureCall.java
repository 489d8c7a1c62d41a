package io.icewake.spark.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored procedure, and the tables that its arguments name.
 *
 * @param branch the branch that it commits to, if not main
 */
public record ProcedureCall(
    String name, @Nullable Target target, List<Target> reads, @Nullable String branch) {

  /** These build a new table in a transaction. */
  public boolean createsTable() {
    return name.equals("snapshot") || name.equals("migrate") || name.equals("register_table");
  }
}
