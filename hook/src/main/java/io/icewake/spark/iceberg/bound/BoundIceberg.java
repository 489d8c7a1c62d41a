package io.icewake.spark.iceberg.bound;

import io.icewake.spark.iceberg.CommitEvent;
import io.icewake.spark.iceberg.Iceberg;
import io.icewake.spark.iceberg.IcebergTable;
import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.support.Members;
import java.util.Map;
import org.apache.iceberg.events.CreateSnapshotEvent;
import org.apache.iceberg.events.IncrementalScanEvent;
import org.apache.iceberg.events.Listeners;
import org.apache.iceberg.events.ScanEvent;
import org.apache.iceberg.spark.ExtendedParser;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.connector.catalog.Table;
import org.jspecify.annotations.Nullable;

/** Uses only what Iceberg 1.6 already had, and fields by name where versions differ. */
public final class BoundIceberg implements Iceberg {
  @Override
  public void listen(Listener listener) {
    Listeners.register(
        event -> listener.scanned(event.tableName(), event.snapshotId()), ScanEvent.class);
    Listeners.register(Scans::rangePlanned, IncrementalScanEvent.class);
    Listeners.register(
        event ->
            listener.committed(
                new CommitEvent(
                    event.tableName(), event.operation(), event.snapshotId(), event.summary())),
        CreateSnapshotEvent.class);
  }

  @Override
  public @Nullable IcebergTable table(
      Table table, Map<String, String> options, @Nullable String wapBranch) {
    return Addresses.ofSparkTable(table, options, wapBranch);
  }

  @Override
  public @Nullable IcebergTable target(Object write) {
    // A write of Iceberg's hands Spark one of its inner classes.
    Object outer = write;
    while (outer != null && !Members.has(outer.getClass(), "table")) {
      outer = Members.find(outer, "this$0");
    }
    if (outer == null
        || !(Members.find(outer, "table") instanceof org.apache.iceberg.Table table)) {
      return null;
    }
    return Members.find(outer, "branch") instanceof String branch
        ? LoadedTable.of(table).onRef(branch)
        : LoadedTable.of(table);
  }

  @Override
  public @Nullable Scan scan(Object scan) {
    return Scans.ofBatch(scan);
  }

  @Override
  public Scan microBatch(Object stream, Object startOffset, Object endOffset) {
    return Scans.ofMicroBatch(stream, startOffset, endOffset);
  }

  @Override
  public ParserInterface keepExtended(ParserInterface wrapper, ParserInterface wrapped) {
    return wrapped instanceof ExtendedParser extended
        ? new ExtendedWrapper(wrapper, extended)
        : wrapper;
  }
}
