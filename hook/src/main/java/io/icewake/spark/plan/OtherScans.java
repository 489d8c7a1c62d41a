package io.icewake.spark.plan;

import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.mask.Partition;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Scalas;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.execution.DataSourceScanExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Describes the scans of files, v1 and Hive tables, and JDBC. */
final class OtherScans {
  private OtherScans() {}

  static @Nullable Scan describe(SparkPlan node, Datasets datasets) {
    String name = nameOf(node, datasets);
    Scan.Files files = node instanceof FileSourceScanExec scan ? files(scan) : null;
    return name == null ? null : new Scan(name, null, null, files, false);
  }

  private static @Nullable String nameOf(SparkPlan node, Datasets datasets) {
    if (!(node instanceof DataSourceScanExec scan)) {
      return Members.find(node, "relation") instanceof HiveTableRelation hive
          ? datasets.of(hive.tableMeta()).name()
          : null;
    }
    TableIdentifier table = Scalas.orNull(scan.tableIdentifier());
    if (table != null) {
      return datasets.names().nameOf(datasets.names().qualify(table));
    }
    // The counts of a scan over several paths belong to none of them.
    List<DatasetRef> sources = new Relations(datasets).of(scan.relation());
    return sources.size() == 1 ? sources.get(0).name() : null;
  }

  private static Scan.@Nullable Files files(FileSourceScanExec scan) {
    // The field is a lazy value's: it is null unless the scan has listed its files.
    Object listed = Members.find(scan, "selectedPartitions");
    Long count = ScanFinder.metric(scan, "numFiles");
    Long bytes = ScanFinder.metric(scan, "filesSize");
    if (listed == null || count == null || bytes == null) {
      return null;
    }
    Object directories =
        listed instanceof Object[] ? listed : Members.find(listed, "partitionDirectories");
    StructField[] fields = scan.relation().partitionSchema().fields();
    Set<Partition> partitions = new HashSet<>();
    for (Object directory : directories instanceof Object[] all ? all : new Object[0]) {
      partitions.add(partition(Members.get(directory, "values", InternalRow.class), fields));
    }
    return new Scan.Files(count, bytes, partitions);
  }

  private static Partition partition(InternalRow row, StructField[] fields) {
    List<Partition.Value> values = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      Object value = row.get(i, fields[i].dataType());
      boolean isDate = fields[i].dataType() instanceof DateType;
      Object shown = isDate && value instanceof Integer days ? LocalDate.ofEpochDay(days) : value;
      values.add(
          new Partition.Value(
              fields[i].name(),
              shown == null ? null : shown.toString(),
              isDate,
              fields[i].dataType() instanceof StringType));
    }
    return new Partition(values);
  }
}
