package io.icewake.engines.watch;

import static java.util.Objects.requireNonNullElse;

import io.icewake.metadata.Definition;
import io.icewake.metadata.bound.DeclaredLabels;
import io.icewake.metadata.bound.Definitions;
import io.icewake.model.Column;
import io.icewake.model.Label;
import io.icewake.model.names.TableProperties;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewHistoryEntry;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as one look found it.
 *
 * @param version differs whenever its metadata does
 * @param created null once the metadata no longer tells
 * @param sequence a table's last sequence number, or a view's version
 * @param table null for a view
 */
record Found(
    Name name,
    long lookedAt,
    String uuid,
    String version,
    @Nullable Long created,
    long updated,
    long sequence,
    @Nullable TableMetadata table,
    @Nullable View view) {

  static Found of(Name name, long lookedAt, TableMetadata table) {
    List<TableMetadata.MetadataLogEntry> log = table.previousFiles();
    long first = log.isEmpty() ? table.lastUpdatedMillis() : log.get(0).timestampMillis();
    // The snapshot of a CTAS is older than the table's first metadata.
    for (Snapshot snapshot : table.snapshots()) {
      first = Math.min(first, snapshot.timestampMillis() - 1);
    }
    boolean logIsWhole =
        log.size() < Math.max(1, table.propertyAsInt("write.metadata.previous-versions-max", 100));
    String uuid = requireNonNullElse(table.uuid(), table.location());
    return new Found(
        name,
        lookedAt,
        uuid,
        uuid + " " + table.lastUpdatedMillis() + " " + table.metadataFileLocation(),
        logIsWhole ? first : null,
        table.lastUpdatedMillis(),
        table.lastSequenceNumber(),
        table,
        null);
  }

  static Found of(Name name, long lookedAt, View view) {
    ViewVersion current = view.currentVersion();
    ViewVersion first = view.version(1);
    return new Found(
        name,
        lookedAt,
        view.uuid().toString(),
        view.uuid() + " " + current.versionId() + " " + view.properties().hashCode(),
        first == null ? null : first.timestampMillis(),
        // A definition that comes back gets its old version again.
        view.history().stream()
            .map(ViewHistoryEntry::timestampMillis)
            .reduce(current.timestampMillis(), Math::max),
        current.versionId(),
        null,
        view);
  }

  Definition definition() {
    if (table != null) {
      return Definitions.of(table);
    }
    List<Definition.Field> fields =
        columns().stream()
            .map(
                column ->
                    new Definition.Field(
                        null, "", column.name(), column.type(), false, false, column.comment()))
            .toList();
    return new Definition(fields, viewProperties(), null, null, Map.of());
  }

  /** A view's columns get new ids with each version, so those would mislead. */
  List<Column> columns() {
    if (view != null) {
      return Definitions.columns(view.schema()).stream()
          .map(column -> column.toBuilder().fieldId(null).build())
          .toList();
    }
    return table == null ? List.of() : Definitions.columns(table.schema());
  }

  List<Label> labels() {
    return table != null
        ? DeclaredLabels.of(table, table.schema())
        : TableProperties.labels(viewProperties());
  }

  private Map<String, String> viewProperties() {
    return view == null ? Map.of() : view.properties();
  }

  /** In the order in which they were made. */
  List<Snapshot> snapshots() {
    return table == null
        ? List.of()
        : table.snapshots().stream()
            .sorted(
                Comparator.comparingLong(Snapshot::sequenceNumber)
                    .thenComparingLong(Snapshot::timestampMillis))
            .toList();
  }
}
