package io.icewake.spark.statement;

import io.icewake.spark.iceberg.Iceberg;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.iceberg.Icebergs;
import io.icewake.spark.plan.Operations;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Scalas;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.datasources.v2.V2ExistingTableWriteExec;
import org.apache.spark.sql.execution.datasources.v2.WriteToDataSourceV2Exec;

/**
 * Looks at a write that is about to run. Only its physical plan has the staged table of a CTAS, the
 * branch that settings chose, and a way to the files that the tasks write.
 */
final class PhysicalWrites {
  private PhysicalWrites() {}

  static void start(Statement statement, SparkPlan plan, Surroundings where) {
    if (plan instanceof V2ExistingTableWriteExec) {
      start(statement, plan, "write", where);
    } else if (plan instanceof WriteToDataSourceV2Exec batch) {
      start(statement, batch.batchWrite(), "writeSupport", where);
    } else if (plan instanceof AdaptiveSparkPlanExec adaptive
        && Operations.writesRows(statement.facts.operation())) {
      start(statement, adaptive.inputPlan(), where);
    } else if (plan instanceof UnionExec) {
      Scalas.list(plan.children()).forEach(part -> start(statement, part, where));
    }
  }

  /** Takes an execution inside a statement. That of a CTAS is its write. */
  static void startNested(
      Statement statement, QueryExecution execution, Statements statements, Surroundings where) {
    List<Written> writes = statement.writes.list();
    if (writes.size() != 1
        || !Operations.writesRows(statement.facts.operation())
        || !(execution.analyzed() instanceof Command)) {
      return;
    }
    Written written = writes.get(0);
    written.ranNestedWrite = true;
    if (written.output.target().dataset().catalog() != null && written.location == null) {
      written.location =
          statements.reader(statement.datasets).locationWrittenBy(execution.analyzed());
    }
    start(statement, execution.executedPlan(), where);
  }

  private static void start(Statement statement, Object holder, String field, Surroundings where) {
    Object write = Members.find(holder, field);
    Iceberg iceberg = write == null ? null : Icebergs.of(write);
    IcebergTable table = write == null || iceberg == null ? null : iceberg.target(write);
    Written written = table == null ? null : statement.writes.startOf(table);
    if (write == null || iceberg == null || table == null || written == null) {
      return;
    }
    written.writing = table;
    IcebergTable replaced = statement.facts.replaces() ? table.replaced() : null;
    written.replaced = replaced == null ? null : replaced.definition();
    if (table.isPartitioned() && where.isLive()) {
      Members.set(holder, field, written.tap.around(write));
    }
  }
}
