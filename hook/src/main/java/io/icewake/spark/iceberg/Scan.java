package io.icewake.spark.iceberg;

import io.icewake.spark.mask.Partition;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one scan read. A null stands for what is not known.
 *
 * @param table Iceberg's name for the base table; for other sources, the record's name
 * @param rewritesFiles whether a copy-on-write statement replaces the files that it read
 */
public record Scan(
    String table,
    @Nullable Long snapshotId,
    @Nullable Long fromSnapshotId,
    @Nullable Files files,
    boolean rewritesFiles) {

  /** The data files that a scan planned. */
  public record Files(long count, long bytes, Set<Partition> partitions) {}
}
