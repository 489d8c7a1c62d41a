package io.icewake.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Part;
import io.icewake.spark.testing.Lineage;
import io.icewake.spark.testing.TestSpark;
import org.apache.iceberg.BaseTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetadataTest {
  @RegisterExtension static final TestSpark SPARK = new TestSpark();

  @Test
  void aRefsRetentionIsAChange() {
    SPARK.run(
        "CREATE TABLE lake.db.kept USING iceberg AS SELECT 1 AS id",
        "ALTER TABLE lake.db.kept CREATE TAG audit RETAIN 2 MINUTES");
    assertThat(
            Lineage.changes(
                SPARK.record("ALTER TABLE lake.db.kept REPLACE TAG audit RETAIN 1 MINUTES")))
        .containsExactly("REF_RETENTION audit: max-ref-age-ms=120000 -> max-ref-age-ms=60000");
  }

  @Test
  void columns() {
    check(
        "CREATE TABLE lake.db.t (id INT NOT NULL, s STRUCT<a: INT>) USING iceberg",
        "TABLE_CREATED lake.db.t");
    check("CREATE TABLE IF NOT EXISTS lake.db.t (other INT) USING iceberg");
    check(
        "ALTER TABLE lake.db.t ADD COLUMNS (s.b STRING, l ARRAY<INT> COMMENT 'list')",
        "COLUMN_ADDED s.b: null -> string",
        "COLUMN_ADDED l: null -> array<int>",
        "COLUMN_COMMENTED l: null -> list");
    check("ALTER TABLE lake.db.t RENAME COLUMN s TO nest", "COLUMN_RENAMED nest: s -> nest");
    check(
        "ALTER TABLE lake.db.t ALTER COLUMN nest.a TYPE BIGINT",
        "COLUMN_RETYPED nest.a: int -> bigint");
    check(
        "ALTER TABLE lake.db.t ALTER COLUMN id DROP NOT NULL",
        "COLUMN_NULLABILITY id: NOT NULL -> NULL");
    check("ALTER TABLE lake.db.t ALTER COLUMN l FIRST", "COLUMN_MOVED l: 2 -> 0");
    check(
        "ALTER TABLE lake.db.t DROP COLUMN nest",
        "COLUMN_DROPPED nest: struct<a:bigint,b:string> -> null");
    check(
        "CREATE OR REPLACE TABLE lake.db.t USING iceberg AS SELECT 1L AS id",
        "TABLE_REPLACED lake.db.t",
        "COLUMN_DROPPED l: array<int> -> null",
        "COLUMN_RETYPED id: int -> bigint");
    String uuid = SPARK.table("lake.db.t").uuid().toString();
    assertThat(check("DROP TABLE lake.db.t", "TABLE_DROPPED lake.db.t").writes().get(0).uuid())
        .isEqualTo(uuid);
    check("DROP TABLE IF EXISTS lake.db.t");
  }

  @Test
  void layoutAndProperties() {
    check(
        "CREATE TABLE lake.db.p USING iceberg TBLPROPERTIES ('format-version'='1') AS SELECT 1 AS id",
        "TABLE_CREATED lake.db.p");
    check("CREATE TABLE IF NOT EXISTS lake.db.p USING iceberg AS SELECT 1 AS id");
    check(
        "ALTER TABLE lake.db.p ADD PARTITION FIELD bucket(4, id)",
        "PARTITION_SPEC lake.db.p: null -> bucket(4, id)");
    check(
        "ALTER TABLE lake.db.p DROP PARTITION FIELD bucket(4, id)",
        "PARTITION_SPEC lake.db.p: bucket(4, id) -> null");
    check(
        "ALTER TABLE lake.db.p SET TBLPROPERTIES ('format-version'='2', 'dsn'='a', 'write.format.default'='orc')",
        "PROPERTY dsn: null -> ?",
        "PROPERTY write.format.default: null -> orc",
        "FORMAT_VERSION lake.db.p: 1 -> 2");
    check("ALTER TABLE lake.db.p SET TBLPROPERTIES ('dsn'='b')", "PROPERTY dsn: ? -> ?");
  }

  @Test
  void aWriteThatMergesItsSchema() {
    SPARK.run(
        "CREATE TABLE lake.db.open (id INT) USING iceberg TBLPROPERTIES ('write.spark.accept-any-schema'='true')");
    IcewakeRecord record =
        SPARK.record(
            () ->
                SPARK
                    .session()
                    .sql("SELECT 1 AS id, 'x' AS more")
                    .writeTo("lake.db.open")
                    .option("mergeSchema", "true")
                    .append());

    assertThat(Lineage.changes(record)).containsExactly("COLUMN_ADDED more: null -> string");
    assertThat(record.writes().get(0).columns().get(1).fieldId()).isEqualTo(2);
  }

  @Test
  void refsAndProcedures() {
    SPARK.run("CREATE TABLE lake.db.r USING iceberg AS SELECT 1 AS id");
    String one = SPARK.snapshotId("lake.db.r");
    check("ALTER TABLE lake.db.r CREATE BRANCH side", "BRANCH side: null -> " + one);
    SPARK.run("INSERT INTO lake.db.r VALUES (2)");
    String two = SPARK.snapshotId("lake.db.r");
    check("ALTER TABLE lake.db.r CREATE TAG end", "TAG end: null -> " + two);
    check(
        "CALL lake.system.fast_forward('db.r', 'side', 'main')",
        "BRANCH side: " + one + " -> " + two);
    IcewakeRecord rollback =
        check(
            "CALL lake.system.rollback_to_snapshot('db.r', " + one + ")",
            "BRANCH main: " + two + " -> " + one);
    assertThat(rollback.procedure().name()).isEqualTo("rollback_to_snapshot");
    assertThat(rollback.writes().get(0).state().totalRows()).isEqualTo(1);
    check(
        "CALL lake.system.cherrypick_snapshot('db.r', " + two + ")",
        "BRANCH main: " + one + " -> " + two);

    IcewakeRecord rewrite =
        check(
            "CALL lake.system.rewrite_data_files(table => 'db.r', options => map('rewrite-all', 'true'))");
    assertThat(rewrite.procedure().outcome())
        .containsEntry("rewritten_data_files_count", "2")
        .containsEntry("added_data_files_count", "1");
    assertThat(rewrite.writes().get(0).commits().get(0).operation()).isEqualTo("replace");
    check("ALTER TABLE lake.db.r DROP TAG end", "TAG end: " + two + " -> null");
    check("ALTER TABLE lake.db.r DROP BRANCH side", "BRANCH side: " + two + " -> null");
    assertThat(
            check("CALL lake.system.expire_snapshots('db.r', TIMESTAMP '2999-01-01 00:00:00')")
                .procedure()
                .outcome())
        .containsEntry("deleted_data_files_count", "2");
  }

  @Test
  void renamesViewsNamespacesAndFunctions() {
    assumeTrue(SPARK.isAtLeast("3.4"), "Iceberg has no views before");
    check("CREATE NAMESPACE depot.n", "NAMESPACE_CREATED depot.n");
    check("COMMENT ON NAMESPACE depot.n IS 'mine'", "PROPERTY comment: null -> mine");
    String uuid =
        SPARK.record("CREATE TABLE depot.n.a (id INT) USING iceberg").writes().get(0).uuid();
    assertThat(
            check(
                    "ALTER TABLE depot.n.a RENAME TO n.b",
                    "TABLE_RENAMED depot.n.b: depot.n.a -> depot.n.b")
                .writes()
                .get(0)
                .uuid())
        .isEqualTo(uuid);
    check("CREATE VIEW depot.n.v AS SELECT id FROM depot.n.b", "VIEW_CREATED depot.n.v");
    assertThat(
            Lineage.changes(
                SPARK.record(
                    "CREATE OR REPLACE VIEW depot.n.v AS SELECT id, 1 AS one FROM depot.n.b")))
        .startsWith("VIEW_REPLACED depot.n.v", "COLUMN_ADDED one: null -> int");
    check("DROP VIEW depot.n.v", "VIEW_DROPPED depot.n.v");
    check("DROP TABLE depot.n.b", "TABLE_DROPPED depot.n.b");
    check("DROP NAMESPACE depot.n", "NAMESPACE_DROPPED depot.n");

    check("CREATE DATABASE Old", "NAMESPACE_CREATED spark_catalog.old");
    check("CREATE TABLE old.T (id INT) USING parquet", "TABLE_CREATED spark_catalog.old.t");
    check("ALTER TABLE old.t ADD COLUMN more STRING", "COLUMN_ADDED more: null -> string");
    check("CREATE FUNCTION old.f AS 'com.example.F'", "FUNCTION_CREATED spark_catalog.old.f");
    check("DROP FUNCTION old.f", "FUNCTION_DROPPED spark_catalog.old.f");
    check("CREATE TEMPORARY VIEW passing AS SELECT 1");
  }

  @Test
  void aRegisteredTableBringsItsHistoryButMakesNoCommit() {
    SPARK.run("CREATE TABLE lake.db.source USING iceberg AS SELECT 1 AS id");
    String file =
        ((BaseTable) SPARK.table("lake.db.source")).operations().current().metadataFileLocation();
    IcewakeRecord record =
        check(
            "CALL vault.system.register_table('db.adopted', '" + file + "')",
            "TABLE_CREATED vault.db.adopted");

    assertThat(record.writes().get(0).commits()).isEmpty();
    assertThat(record.writes().get(0).state().snapshotId())
        .isEqualTo(SPARK.snapshotId("lake.db.source"));
  }

  private static IcewakeRecord check(String sql, String... changes) {
    IcewakeRecord record = SPARK.record(sql);
    assertThat(Lineage.changes(record)).as(sql).containsExactly(changes);
    assertThat(record.incomplete()).as(sql).isEmpty();
    return record;
  }

  @Test
  void aMergeWithSchemaEvolutionListsTheColumnsThatItAdds() {
    assumeTrue(SPARK.isAtLeast("4.1"));
    SPARK.run("CREATE TABLE lake.db.kites (id INT) USING iceberg");
    String merge =
        "MERGE WITH SCHEMA EVOLUTION INTO lake.db.kites k USING (SELECT 1 AS id, %s) n"
            + " ON k.id = n.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

    assertThat(Lineage.changes(SPARK.record(merge.formatted("'red' AS colour"))))
        .containsExactly("COLUMN_ADDED colour: null -> string");
    assertThat(SPARK.record(merge.formatted("'blue' AS colour")).changes()).isEmpty();
    assertThat(
            Lineage.lacks(
                SPARK.failure(merge.formatted("'red' AS colour, int(raise_error('no')) AS span"))))
        .contains(Part.METADATA);

    // The analyzer widens the table, whether or not anything runs after it.
    assertThat(Lineage.lacks(SPARK.record("EXPLAIN " + merge.formatted("1 AS tail"))))
        .contains(Part.METADATA);
    assertThat(Lineage.lacks(SPARK.failure(merge.formatted("array(1) AS colour, 2 AS line"))))
        .contains(Part.METADATA);
  }
}
