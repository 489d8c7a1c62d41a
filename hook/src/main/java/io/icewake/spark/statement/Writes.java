package io.icewake.spark.statement;

import io.icewake.spark.iceberg.CommitEvent;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.plan.Output;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The targets of one statement. Procedures commit to them from several threads. */
final class Writes {
  private final List<Written> all = new ArrayList<>();
  private final List<CommitEvent> unexpected = new ArrayList<>();

  synchronized void expect(List<Output> outputs) {
    for (Output output : outputs) {
      all.add(new Written(output));
    }
  }

  synchronized List<Written> list() {
    return List.copyOf(all);
  }

  /** Commits to tables that the plan does not write, made by code that the statement ran. */
  synchronized List<CommitEvent> unexpected() {
    return List.copyOf(unexpected);
  }

  /** The target that a physical write is for. A multi-table INSERT may name one table twice. */
  synchronized @Nullable Written startOf(IcebergTable table) {
    for (Written written : all) {
      if (!written.isStarted() && (all.size() == 1 || written.isTable(table.name()))) {
        return written;
      }
    }
    return null;
  }

  synchronized void committed(CommitEvent commit) {
    Written found = null;
    for (Written written : all) {
      if (written.isTable(commit.table()) && (found == null || found.hasCommits())) {
        found = written;
      }
    }
    if (found != null) {
      found.committed(commit);
    } else {
      unexpected.add(commit);
    }
  }
}
