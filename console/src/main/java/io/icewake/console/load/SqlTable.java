package io.icewake.console.load;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.rows.AccessRow;
import io.icewake.model.rows.ChangeRow;
import io.icewake.model.rows.ColumnLineageRow;
import io.icewake.model.rows.FilterRow;
import io.icewake.model.rows.Rows;
import io.icewake.model.rows.SnapshotRow;
import io.icewake.model.rows.StatementRow;
import io.icewake.model.rows.TableLineageRow;
import io.icewake.model.rows.WriteRow;
import java.util.List;
import java.util.Locale;

/** The tables, in the order of writing: once a statement shows, so do all its other rows. */
enum SqlTable {
  TABLE_ACCESS(AccessRow.class),
  TABLE_LINEAGE(TableLineageRow.class),
  COLUMN_LINEAGE(ColumnLineageRow.class),
  TABLE_CHANGES(ChangeRow.class),
  TABLE_WRITES(WriteRow.class),
  COLUMN_FILTERS(FilterRow.class),
  TABLE_SNAPSHOTS(SnapshotRow.class),
  STATEMENTS(StatementRow.class);

  final Class<? extends Record> rowType;

  SqlTable(Class<? extends Record> rowType) {
    this.rowType = rowType;
  }

  /** Of what the watcher saw, only a snapshot can be told from a statement's for certain. */
  List<? extends Record> rows(IcewakeRecord record, Rows rows) {
    if (record.kind() != Kind.STATEMENT && this != TABLE_SNAPSHOTS) {
      return List.of();
    }
    return switch (this) {
      case TABLE_ACCESS -> rows.access();
      case TABLE_LINEAGE -> rows.tableLineage();
      case COLUMN_LINEAGE -> rows.columnLineage();
      case TABLE_CHANGES -> rows.changes();
      case TABLE_WRITES -> rows.writes();
      case COLUMN_FILTERS -> rows.filters();
      case TABLE_SNAPSHOTS -> SnapshotRow.of(record);
      case STATEMENTS -> List.of(rows.statement());
    };
  }

  /** Whether any table gets a row from the record. */
  static boolean takes(IcewakeRecord record) {
    return record.kind() == Kind.STATEMENT || !SnapshotRow.of(record).isEmpty();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
