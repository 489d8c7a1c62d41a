package io.icewake.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.icewake.model.Change;
import io.icewake.model.Column;
import io.icewake.model.Commit;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Status;
import io.icewake.model.TableState;
import io.icewake.model.Write;
import io.icewake.spark.testing.TestSpark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A consumer of records alone keeps a true picture of a table through random DDL and DML. */
@Tag("all")
class MetadataFoldTest {
  @RegisterExtension static final TestSpark SPARK = new TestSpark();

  private static final String TABLE = "lake.db.t";

  /** `#` is a small number and `@` a snapshot. Many of these fail, which must change nothing. */
  private static final List<String> STATEMENTS =
      List.of(
          "CREATE TABLE IF NOT EXISTS $ (id INT, c# INT) USING iceberg",
          "CREATE TABLE IF NOT EXISTS $ USING iceberg AS SELECT # AS id, # AS c#",
          "CREATE OR REPLACE TABLE $ USING iceberg AS SELECT # AS id, # AS c#",
          "ALTER TABLE $ ADD COLUMN c# INT",
          "ALTER TABLE $ ADD COLUMN c# INT COMMENT 'note #' FIRST",
          "ALTER TABLE $ DROP COLUMN c#",
          "ALTER TABLE $ RENAME COLUMN c# TO c#",
          "ALTER TABLE $ ALTER COLUMN c# TYPE BIGINT",
          "ALTER TABLE $ ADD PARTITION FIELD bucket(2, id)",
          "ALTER TABLE $ DROP PARTITION FIELD bucket(2, id)",
          "ALTER TABLE $ WRITE ORDERED BY id DESC",
          "ALTER TABLE $ SET TBLPROPERTIES ('commit.retry.num-retries'='#', 'k#'='v')",
          "ALTER TABLE $ UNSET TBLPROPERTIES ('k#')",
          "ALTER TABLE $ CREATE OR REPLACE BRANCH b#",
          "ALTER TABLE $ CREATE OR REPLACE TAG t#",
          "ALTER TABLE $ DROP BRANCH b#",
          "INSERT INTO $ SELECT * FROM $ LIMIT 2",
          "INSERT INTO $.branch_b# SELECT * FROM $ LIMIT 1",
          "MERGE INTO $ t USING (SELECT # AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)",
          "UPDATE $ SET id = # WHERE id = #",
          "DELETE FROM $ WHERE id = #",
          "CALL lake.system.set_current_snapshot('db.t', @)",
          "CALL lake.system.fast_forward('db.t', 'main', 'b#')",
          "CALL lake.system.rewrite_manifests('db.t')");

  /** What a consumer keeps. It takes the schema and state as given, and follows refs itself. */
  private static final class Picture {
    final Map<String, String> refs = new TreeMap<>();
    final Map<Integer, String> columnsByChanges = new HashMap<>();
    List<Column> schema;
    TableState state;

    void fold(IcewakeRecord record) {
      for (Write write : record.status() == Status.SUCCEEDED ? record.writes() : List.<Write>of()) {
        schema = write.state() == null ? schema : write.schema();
        state = write.state() == null ? state : write.state();
        record.changes().forEach(this::fold);
        for (Commit commit : write.commits()) {
          refs.put(commit.ref(), commit.snapshotId());
        }
      }
    }

    private void fold(Change change) {
      switch (change.type()) {
        case TABLE_CREATED ->
            schema.forEach(column -> columnsByChanges.put(column.fieldId(), column.name()));
        case TABLE_DROPPED -> {
          state = null;
          refs.clear();
          columnsByChanges.clear();
        }
        case COLUMN_ADDED, COLUMN_RENAMED ->
            columnsByChanges.put(change.fieldId(), change.subject());
        case COLUMN_DROPPED -> columnsByChanges.remove(change.fieldId());
        case BRANCH, TAG -> refs.compute(change.subject(), (name, old) -> change.after());
        default -> {}
      }
    }
  }

  private final Random random = new Random(11);

  @Test
  void foldedRecordsEqualTheTable() {
    Picture picture = new Picture();
    int succeeded = 0;
    for (int step = 0; step < 200; step++) {
      String template =
          step % 70 == 69
              ? "DROP TABLE $"
              : STATEMENTS.get(
                  step % 70 == 0 ? random.nextInt(2) : random.nextInt(STATEMENTS.size()));
      String sql = fill(template);
      IcewakeRecord record = SPARK.record(() -> tryToRun(sql));
      picture.fold(record);
      succeeded += record.status() == Status.SUCCEEDED ? 1 : 0;
      compare(picture, SPARK.table(TABLE), sql);
    }
    assertThat(succeeded).isGreaterThan(100);
  }

  private static void compare(Picture picture, Table table, String sql) {
    if (table == null) {
      assertThat(picture.state).as(sql).isNull();
      return;
    }
    List<Column> columns = new ArrayList<>();
    Map<Integer, String> names = new HashMap<>();
    table
        .schema()
        .columns()
        .forEach(
            field -> {
              String type = SparkSchemaUtil.convert(field.type()).catalogString();
              columns.add(
                  new Column(field.name(), type, field.fieldId(), field.isRequired(), field.doc()));
              names.put(field.fieldId(), field.name());
            });
    Map<String, String> refs = new TreeMap<>();
    table.refs().forEach((name, ref) -> refs.put(name, "" + ref.snapshotId()));
    Snapshot main = table.currentSnapshot();

    assertThat(picture.schema).as(sql).isEqualTo(columns);
    assertThat(picture.columnsByChanges).as(sql).isEqualTo(names);
    assertThat(picture.refs).as(sql).isEqualTo(refs);
    assertThat(picture.state.formatVersion())
        .as(sql)
        .isEqualTo(((BaseTable) table).operations().current().formatVersion());
    assertThat(picture.state.partitionSpec())
        .as(sql)
        .isEqualTo(table.spec().isPartitioned() ? List.of("bucket(2, id)") : List.of());
    assertThat(picture.state.sortOrder())
        .as(sql)
        .isEqualTo(table.sortOrder().isSorted() ? List.of("id DESC NULLS LAST") : List.of());
    assertThat(picture.state.properties()).as(sql).containsOnlyKeys(table.properties().keySet());
    assertThat(picture.state.snapshotId()).as(sql).isEqualTo(refs.get("main"));
    assertThat("" + picture.state.totalRows())
        .as(sql)
        .isEqualTo(main == null ? "0" : main.summary().get("total-records"));
    assertThat("" + picture.state.totalFiles())
        .as(sql)
        .isEqualTo(main == null ? "0" : main.summary().get("total-data-files"));
  }

  private String fill(String template) {
    List<Long> snapshots = new ArrayList<>(List.of(1L));
    Table table = SPARK.table(TABLE);
    if (table != null) {
      table.snapshots().forEach(snapshot -> snapshots.add(snapshot.snapshotId()));
    }
    StringBuilder sql = new StringBuilder();
    for (int i = 0; i < template.length(); i++) {
      char c = template.charAt(i);
      switch (c) {
        case '$' -> sql.append(TABLE);
        case '#' -> sql.append(random.nextInt(3));
        case '@' -> sql.append(snapshots.get(random.nextInt(snapshots.size())));
        default -> sql.append(c);
      }
    }
    return sql.toString();
  }

  private static void tryToRun(String sql) {
    Throwable thrown = catchThrowable(() -> SPARK.run(sql));
    assertThat(thrown instanceof Error).as(sql).isFalse();
  }
}
