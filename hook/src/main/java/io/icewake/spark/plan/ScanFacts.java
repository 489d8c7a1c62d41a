package io.icewake.spark.plan;

import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.iceberg.Scan;
import org.jspecify.annotations.Nullable;

/**
 * What one scan of an executed plan read. A null stands for what is not known.
 *
 * @param cached whether it ran earlier, to fill a cache
 */
public record ScanFacts(Scan scan, @Nullable Long rows, boolean cached) {
  public boolean isOf(DatasetRef dataset) {
    IcebergTable table = dataset.iceberg();
    return scan.table().equals(table == null ? dataset.name() : table.name());
  }
}
