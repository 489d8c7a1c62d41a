package io.icewake.spark.statement;

import io.icewake.spark.iceberg.CommitEvent;
import io.icewake.spark.iceberg.Definition;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.metadata.MetadataWatch;
import io.icewake.spark.plan.Output;
import io.icewake.spark.support.CommitTap;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What has happened so far to one target of a statement. */
final class Written {
  final Output output;
  final List<CommitEvent> commits = new CopyOnWriteArrayList<>();
  final CommitTap tap = new CommitTap();

  /** The table and branch that the physical write has; for CTAS, the staged table. */
  @Nullable IcebergTable writing;

  /** The table that an RTAS replaces. */
  @Nullable Definition replaced;

  /** A table that accepts any schema, before planning the write could widen it. */
  @Nullable IcebergTable beforeSchemaMerge;

  /** Whether the write inside a CTAS ran; with IF NOT EXISTS it may not. */
  boolean ranNestedWrite;

  /** Where a v1 CTAS put its table. */
  @Nullable String location;

  @Nullable MetadataWatch watch;

  Written(Output output) {
    this.output = output;
  }

  @Nullable IcebergTable table() {
    return writing != null ? writing : output.target().dataset().iceberg();
  }

  boolean isStarted() {
    return writing != null;
  }

  boolean hasCommits() {
    return !commits.isEmpty();
  }

  void committed(CommitEvent commit) {
    commits.add(commit);
  }

  /** Whether that is Iceberg's name for the target. In a transaction it lacks the catalog. */
  boolean isTable(String icebergName) {
    IcebergTable table = table();
    if (table == null && watch != null && watch.latest() != null) {
      table = watch.latest().dataset().iceberg();
    }
    String own = "." + output.target().dataset().name().replace("`", "").toLowerCase(Locale.ROOT);
    return (table != null && table.name().equals(icebergName))
        || own.endsWith("." + icebergName.toLowerCase(Locale.ROOT));
  }
}
