package io.icewake.endtoend.erasure;

import static io.icewake.endtoend.erasure.PlantedHistory.VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.endtoend.console.Console;
import io.icewake.endtoend.console.Console.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds `icewake erasure` against a scan of the disk, after real statements of Spark. */
class ErasureTest extends ErasureFixture {
  static IntStream seeds() {
    int first = Integer.getInteger("seed", 1);
    return IntStream.range(first, first + Integer.getInteger("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachTableWithTheValueIsListedAndTheStatementsRemoveIt(int seed) throws Exception {
    PlantedHistory history = new PlantedHistory(seed, seed % 3 == 0 ? "lake" : "rest", 9);
    namespace = history.namespace;
    ticket = "E-" + seed;
    run(history.statements.toArray(String[]::new));

    sql("SET spark.icewake.tag.ticket = " + ticket);
    for (List<String> left = withRows(); !left.isEmpty(); left = withRows()) {
      assertThat(ran.size()).as(story()).isLessThan(history.statements.size() + 30);
      left.forEach(table -> sql(history.erase(table)));
    }
    Map<String, String> rows = new LinkedHashMap<>();
    history.tables.forEach(
        table -> rows.put(table, sql("SELECT * FROM " + table + " ORDER BY 1, 2")));
    finish();

    rows.forEach(
        (table, before) ->
            assertThat(sql("SELECT * FROM " + table + " ORDER BY 1, 2")).isEqualTo(before));
  }

  @Test
  void whatCannotBeJudgedStaysUntilItIsAcceptedAndTheReportVerifies() throws Exception {
    begin("rest.shop", "E-shop");
    String landing = "file:" + folder.resolve("landing");
    String export = "file:" + folder.resolve("export");
    Files.writeString(
        Files.createDirectory(folder.resolve("landing")).resolve("new.json"),
        "{'id': 7, 'email': '%s'}%n{'id': 8, 'email': 'b'}".formatted(VALUE));
    run(
        "CREATE TEMPORARY VIEW landing USING json OPTIONS (path '%s')".formatted(landing),
        "CREATE TABLE rest.shop.staging %s AS SELECT * FROM landing".formatted(PLAIN),
        "CREATE TABLE rest.shop.customers %s AS SELECT * FROM rest.shop.staging".formatted(PLAIN),
        "DROP TABLE rest.shop.staging",
        "ALTER TABLE rest.shop.customers SET TBLPROPERTIES ('icewake.label.email' = 'pii')",
        "ALTER TABLE rest.shop.customers CREATE TAG year_end",
        "CREATE TABLE rest.shop.counts %s AS SELECT id, count(email) n FROM rest.shop.customers GROUP BY 1"
            .formatted(PLAIN),
        "CREATE TABLE rest.shop.mails %s AS SELECT email FROM rest.shop.customers".formatted(PLAIN),
        "INSERT OVERWRITE DIRECTORY '%s' USING csv SELECT * FROM rest.shop.mails".formatted(export),
        "TRUNCATE TABLE rest.shop.mails",
        "INSERT INTO rest.shop.mails SELECT email FROM rest.shop.customers",
        "SET spark.icewake.tag.ticket = E-shop",
        "DELETE FROM rest.shop.customers WHERE id = 7",
        "RESET spark.icewake.tag.ticket",
        "CREATE TABLE rest.shop.later %s AS SELECT * FROM rest.shop.customers".formatted(PLAIN));

    assertThat(places(check()))
        .containsExactlyInAnyOrder(
            landing + " SOURCE",
            export + " EXPORT",
            "rest.shop.staging DROPPED_TABLE",
            "rest.shop.mails ROWS",
            "rest.shop.customers TAG",
            "rest.shop.customers MANIFESTS");
    assertThat(erasure().out()).contains("-- Gives up the tag year_end", "DROP TAG `year_end`;");
    assertThat(places(check("--accept=rest.shop.customers=not ours to judge")))
        .contains("rest.shop.customers TAG");

    sql("INSERT OVERWRITE rest.shop.mails SELECT email FROM rest.shop.customers");
    String[] accepts = {
      "--accept=" + landing + "=removed", "--accept=" + export + " = kept by law"
    };
    finish(accepts);
    assertThat(places(check())).containsExactlyInAnyOrder(landing + " SOURCE", export + " EXPORT");

    KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    String signing = "--key=" + pem("PRIVATE", keys.getPrivate().getEncoded());
    String checking = "--public-key=" + pem("PUBLIC", keys.getPublic().getEncoded());
    Path report = folder.resolve("report.json");
    assertThat(erasure(accepts[0], accepts[1], signing, "--to=" + report).code()).isZero();
    Outcome verified = Console.call("verify", report.toString(), checking);
    assertThat(verified.out()).contains("ticket=E-shop", "nothing remained", "signed with");
    assertThat(verified.code()).isZero();
    Files.writeString(report, Files.readString(report).replace("kept by law", "deleted"));
    assertThat(Console.call("verify", report.toString(), checking).code()).isOne();
  }

  @Test
  void aFailedDeleteARollbackARestoreAndAnUnknownCatalogAreNoAllClear() throws Exception {
    begin("lake.undone", "E-undone");
    String table = "lake.undone.t";
    String delete = "DELETE FROM " + table + " WHERE id = 7";
    sql(
        "CREATE TABLE %s %s AS VALUES (7, '%s'), (8, 'b') t(id, email)"
            .formatted(table, PLAIN, VALUE));
    sql("ALTER TABLE " + table + " CREATE TAG before");
    sql("SET spark.icewake.tag.ticket = E-undone");
    awaitRecords();
    assertThat(erasure().err()).contains("no recorded statement with the tag ticket=E-undone");
    assertThat(erasure().code()).isOne();

    assertThat(spark.trySql(delete + " AND nope")).startsWith("failed");
    assertThat(places(check("--accept=" + table + "=a typo"))).containsExactly(table + " ROWS");
    run(
        delete,
        OtherWriter.statement("rollBack", table),
        "INSERT INTO " + table + " VALUES (9, 'c')");
    assertThat(places(check())).containsExactly(table + " ROWS");
    run(delete, "INSERT INTO %1$s SELECT * FROM %1$s VERSION AS OF 'before'".formatted(table));
    assertThat(places(check())).contains(table + " LOADED_AGAIN");
    sql(delete);
    finish();

    sql("RESET spark.icewake.tag.ticket");
    sql("DELETE FROM " + table + " WHERE id = 9");
    assertThat(places(check())).as("after other work").isEmpty();
    assertThat(places(check("--conf=spark.sql.catalog.lake.warehouse=" + folder.resolve("none"))))
        .containsExactly(table + " UNKNOWN");
  }

  @Test
  void whatNoStatementCanSafelyRemoveIsUnknown() throws Exception {
    begin("rest.risky", "E-risky");
    String outside = "file:" + folder.resolve("imported");
    run(
        "CREATE TABLE rest.risky.t %s AS VALUES (7, '%s'), (8, 'b') t(id, email)"
            .formatted(PLAIN, VALUE),
        "ALTER TABLE rest.risky.t SET TBLPROPERTIES ('write.summary.partition-limit' = '5')",
        "CREATE TABLE rest.risky.gone %s AS SELECT * FROM rest.risky.t".formatted(PLAIN),
        "INSERT OVERWRITE DIRECTORY '%s' USING parquet VALUES (9, 'c') t(id, email)"
            .formatted(outside),
        "CALL rest.system.add_files('risky.gone', '`parquet`.`%s`')".formatted(outside),
        "DROP TABLE rest.risky.gone",
        "SET spark.icewake.tag.ticket = E-risky",
        "DELETE FROM rest.risky.t WHERE id = 7");

    JsonNode answer = check();
    assertThat(places(answer)).contains("rest.risky.t UNKNOWN", "rest.risky.gone UNKNOWN");
    assertThat(answer.get("statements").toString()).doesNotContain("PURGE");
  }

  @Test
  void aTableThatSharesItsFolderKeepsItsFiles() throws Exception {
    begin("rest.swap", "E-swap");
    run(
        "CREATE TABLE rest.swap.t %s AS VALUES (7, '%s'), (8, 'b') t(id, email)"
            .formatted(PLAIN, VALUE),
        "ALTER TABLE rest.swap.t RENAME TO swap.old",
        "CREATE TABLE rest.swap.t %s AS VALUES (9, 'c') t(id, email)".formatted(PLAIN),
        "SET spark.icewake.tag.ticket = E-swap",
        "DELETE FROM rest.swap.old WHERE id = 7");
    runStatements();

    assertThat(places(check())).isEmpty();
    assertThat(sql("SELECT * FROM rest.swap.t")).isEqualTo("[[9,c]]");
  }

  @Test
  void theFilesOfACopyThatFailedAreFound() throws Exception {
    begin("rest.failed", "E-failed");
    String export = "file:" + folder.resolve("failed-export");
    // The first task writes its file, and the second fails.
    String failing =
        " SELECT * FROM rest.failed.t UNION ALL SELECT int(id), raise_error('no') FROM range(1)";
    plant("rest.failed.t");
    sql("CREATE TABLE rest.failed.copy (id INT, email STRING) " + PLAIN);
    for (String write :
        List.of(
            "INSERT INTO rest.failed.copy",
            "CREATE TABLE rest.failed.never %s AS".formatted(PLAIN),
            "INSERT OVERWRITE DIRECTORY '%s' USING csv".formatted(export),
            "INSERT OVERWRITE DIRECTORY '%s-never-run' USING csv SELECT nope FROM rest.failed.t UNION"
                .formatted(export))) {
      assertThat(spark.trySql(write + failing)).startsWith("failed");
    }
    erase("rest.failed.t");

    assertThat(Disk.holders(namespaceFolder(), VALUE)).containsKeys("copy", "never");
    assertThat(places(check()))
        .filteredOn(place -> !place.startsWith("rest.failed.t "))
        .containsExactlyInAnyOrder(
            "rest.failed.copy UNREFERENCED_FILES", "rest.failed.never UNKNOWN", export + " EXPORT");
    Disk.delete(namespaceFolder().resolve("never"));
    finish("--accept=" + export + "=it is empty", "--accept=rest.failed.never=deleted by hand");
  }

  @Test
  void importedFilesLeadBackToTheirWriter() throws Exception {
    begin("rest.chain", "E-chain");
    String export = "file:" + folder.resolve("handed-over");
    plant("rest.chain.first");
    run(
        "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT * FROM rest.chain.first"
            .formatted(export),
        "CREATE TABLE rest.chain.t (id INT, email STRING) " + PLAIN,
        "CALL rest.system.add_files('chain.t', '`parquet`.`%s`')".formatted(export));
    erase("rest.chain.t");

    assertThat(places(check())).contains("rest.chain.first ROWS", export + " EXPORT");
  }

  @Test
  void noStatementDeletesAFileThatAnotherTableHasImported() throws Exception {
    begin("rest.lent", "E-lent");
    plant("rest.lent.owner");
    run(
        "CREATE TABLE rest.lent.importer (id INT, email STRING) " + PLAIN,
        "CALL rest.system.add_files('lent.importer', '`parquet`.`%s/owner/data`')"
            .formatted(namespaceFolder()));
    erase("rest.lent.owner");

    assertThat(places(check())).contains("rest.lent.owner UNKNOWN", "rest.lent.importer ROWS");
    runStatements();
    sql(OtherWriter.statement("expireWithoutCleaning", "rest.lent.owner"));
    runStatements();
    assertThat(sql("SELECT email FROM rest.lent.importer")).contains(VALUE);
    erase("rest.lent.importer");
    runStatements();
    assertThat(Disk.holders(namespaceFolder(), VALUE)).as(story()).isEmpty();
    assertThat(sql("SELECT * FROM rest.lent.importer")).isEqualTo("[[8,b]]");
  }

  @Test
  void aTableThatIsRegisteredTwiceKeepsTheRowsUnderItsOtherName() throws Exception {
    begin("rest.twice", "E-twice");
    plant("rest.twice.t");
    run(
        "CALL rest.system.register_table('twice.twin', '%s')"
            .formatted(metadataFileOf("rest.twice.t")),
        "ALTER TABLE rest.twice.twin SET TBLPROPERTIES ('write.data.path' = '%s/twin')"
            .formatted(namespaceFolder()),
        "INSERT INTO rest.twice.twin SELECT * FROM rest.twice.twin");
    erase("rest.twice.t");
    runStatements();

    assertThat(Disk.holders(namespaceFolder(), VALUE)).containsKey("twin");
    assertThat(places(check())).contains("rest.twice.twin ROWS");
    assertThat(sql("SELECT count(email) FROM rest.twice.twin WHERE email > 'a'"))
        .isEqualTo("[[4]]");
  }

  @Test
  void liveDataOfATableThatOnlyAFailedWriteNamesIsNotPurged() throws Exception {
    begin("rest.older", "E-older");
    plant("rest.older.t");
    for (String table : List.of("older.orders", "older.moved")) {
      sql(OtherWriter.statement("create", table, "a"));
      assertThat(
              spark.trySql(
                  "INSERT INTO rest.%s SELECT * FROM rest.older.t UNION ALL SELECT int(id), raise_error('no') FROM range(1)"
                      .formatted(table)))
          .startsWith("failed");
    }
    sql(OtherWriter.statement("rename", "older.moved", "older.renamed"));
    erase("rest.older.t");

    JsonNode answer = check();
    assertThat(answer.get("statements").toString()).doesNotContain("PURGE");
    assertThat(places(answer))
        .contains("rest.older.orders UNREFERENCED_FILES", "rest.older.moved UNKNOWN");
    runStatements();
    assertThat(Disk.holders(namespaceFolder(), VALUE)).containsOnlyKeys("moved");
    for (String table : List.of("orders", "renamed")) {
      assertThat(sql("SELECT * FROM rest.older." + table)).isEqualTo("[[7,a], [8,b]]");
    }
  }

  @Test
  void liveDataInADroppedTablesFolderIsNotPurged() throws Exception {
    begin("rest.back", "E-back");
    plant("rest.back.t");
    for (String copy : List.of("gone", "reused")) {
      sql("CREATE TABLE rest.back.%s %s AS SELECT * FROM rest.back.t".formatted(copy, PLAIN));
    }
    String file = metadataFileOf("rest.back.gone");
    run(
        "DROP TABLE rest.back.gone",
        "DROP TABLE rest.back.reused",
        "CREATE NAMESPACE rest.rescued",
        OtherWriter.statement("register", "rescued.again", file),
        OtherWriter.statement("create", "back.reused", "a"));
    erase("rest.back.t");

    configureOnly("lake");
    assertThat(check().get("statements")).as("without their catalog").isEmpty();
    configureOnly("rest");
    assertThat(places(check()))
        .contains("rest.back.gone UNKNOWN", "rest.back.reused DROPPED_TABLE");
    assertThat(erasure().out()).contains("rest.rescued.again");
    runStatements();
    assertThat(Disk.holders(namespaceFolder(), VALUE)).containsOnlyKeys("gone");
    assertThat(sql("SELECT email FROM rest.rescued.again")).contains(VALUE);
    assertThat(sql("SELECT * FROM rest.back.reused")).isEqualTo("[[7,a], [8,b]]");
  }

  @Test
  void liveDataOfAParquetTableThatWasImportedIsNotExpired() throws Exception {
    sql("CREATE NAMESPACE rest.plain");
    begin("spark_catalog.plain", "E-plain");
    run(
        "CREATE TABLE plain.src USING parquet LOCATION '%s/src' AS SELECT /*+ COALESCE(1) */ * FROM VALUES (7, '%s'), (8, 'b') t(id, email)"
            .formatted(namespaceFolder(), VALUE),
        "CREATE TABLE plain.t (id INT, email STRING) " + PLAIN,
        "CALL spark_catalog.system.add_files('plain.t', 'plain.src')");
    erase("plain.t");

    assertThat(places(check())).contains("spark_catalog.plain.t UNKNOWN");
    runStatements();
    assertThat(sql("SELECT email FROM plain.src WHERE id = 8")).isEqualTo("[[b]]");
    sql("INSERT OVERWRITE plain.src VALUES (8, 'b')");
    assertThat(check().get("statements").toString()).contains("expire_snapshots");
  }

  @Test
  void liveDataOfATwinInAnUnknownCatalogIsNotExpired() throws Exception {
    begin("rest.abroad", "E-abroad");
    plant("rest.abroad.t");
    run(
        "CREATE NAMESPACE lake.abroad",
        "CALL lake.system.register_table('abroad.twin', '%s')"
            .formatted(metadataFileOf("rest.abroad.t")));
    erase("rest.abroad.t");
    configureOnly("rest");

    JsonNode answer = check();
    assertThat(answer.get("statements")).isEmpty();
    assertThat(places(answer)).contains("lake.abroad.twin UNKNOWN", "rest.abroad.t UNKNOWN");
  }

  @Test
  void liveDataOfAnOriginalThatWasOnlyReadOrNeverRecordedIsNotExpired() throws Exception {
    begin("rest.read", "E-read");
    sql(OtherWriter.statement("create", "read.t", VALUE));
    sql(
        "CALL rest.system.register_table('read.twin', '%s')"
            .formatted(metadataFileOf("rest.read.t")));
    erase("rest.read.twin");
    run("SELECT * FROM rest.read.t", "SELECT * FROM spark_catalog.read.twin");

    assertThat(withRows()).containsExactly("rest.read.t");
    runStatements();
    sql(OtherWriter.statement("rename", "read.t", "read.renamed"));
    runStatements();
    assertThat(erasure().out()).contains("rest.read.renamed");
    assertThat(sql("SELECT email FROM rest.read.renamed")).contains(VALUE);
  }

  @Test
  void liveDataAndOldSnapshotsOfAnImporterAreNotExpiredUnsaid() throws Exception {
    begin("rest.past", "E-past");
    plant("rest.past.owner");
    run(
        "CREATE TABLE rest.past.importer (id INT, email STRING) " + PLAIN,
        "CALL rest.system.add_files('past.importer', '`parquet`.`%s/owner/data`')"
            .formatted(namespaceFolder()));
    erase("rest.past.owner");
    Path manifest =
        Path.of(
            sql("SELECT path FROM rest.past.importer.manifests").replaceAll("file:|[\\[\\]]", ""));
    Path aside = Files.move(manifest, folder.resolve("manifest"));
    JsonNode unreadable = check();
    Files.move(aside, manifest);
    sql("INSERT OVERWRITE rest.past.importer VALUES (9, 'c')");

    assertThat(unreadable.get("statements")).isEmpty();
    assertThat(places(unreadable)).contains("rest.past.owner UNKNOWN");
    assertThat(check().get("losses").findValuesAsText("givesUp"))
        .anySatisfy(loss -> assertThat(loss).contains("rest.past.owner", "rest.past.importer"));
  }

  @Test
  void aMigratedTableAndASnapshotOfItHaveTheRowsOfTheirOriginal() throws Exception {
    sql("CREATE NAMESPACE rest.moved");
    begin("spark_catalog.moved", "E-moved");
    plant("moved.t");
    run(
        "CREATE TABLE moved.p USING parquet LOCATION '%s/p' AS SELECT * FROM moved.t"
            .formatted(namespaceFolder()),
        "CALL spark_catalog.system.snapshot('moved.p', 'moved.trial')",
        "CALL spark_catalog.system.migrate('moved.p')");
    erase("moved.t");
    assertThat(withRows())
        .containsExactlyInAnyOrder("spark_catalog.moved.p", "spark_catalog.moved.trial");

    erase("moved.p");
    runStatements();
    assertThat(sql("SELECT email FROM moved.trial")).contains(VALUE);
    sql("DROP TABLE moved.trial");
    assertThat(places(check())).contains("spark_catalog.moved.trial UNKNOWN");
    Disk.delete(namespaceFolder().resolve("trial"));
    finish();
  }

  @Test
  void aDroppedTablesOtherFolderAndPartitionStatisticsAreNoAllClear() throws Exception {
    begin("lake.aside", "E-aside");
    Path data = folder.resolve("data-path");
    String statistics = "CALL lake.system.compute_partition_stats('aside.t')";
    run(
        "CREATE TABLE lake.aside.t %s PARTITIONED BY (email) AS VALUES (7, '%s'), (8, 'b') t(id, email)"
            .formatted(PLAIN, VALUE),
        "CREATE TABLE lake.aside.gone %s AS SELECT * FROM lake.aside.t"
            .formatted(PLAIN.replace(")", ", 'write.data.path' = '" + data + "')")),
        "DROP TABLE lake.aside.gone",
        statistics);
    erase("lake.aside.t");
    sql(statistics);
    for (JsonNode statement : check().get("statements")) {
      run(statement.asText(), statistics);
    }

    assertThat(Disk.holders(data, VALUE)).isNotEmpty();
    assertThat(Disk.holders(namespaceFolder(), VALUE)).as(story()).isNotEmpty();
    assertThat(places(check())).contains("lake.aside.t UNKNOWN", "lake.aside.gone UNKNOWN");
  }

  @Test
  void aCopyFromADriversStaleCacheIsListed() throws Exception {
    begin("lake.stale", "E-stale");
    plant("lake.stale.t");
    sql("SELECT * FROM cached.stale.t");
    erase("lake.stale.t");
    sql("CREATE TABLE lake.stale.copy %s AS SELECT * FROM cached.stale.t".formatted(PLAIN));

    assertThat(Disk.holders(namespaceFolder(), VALUE)).containsKey("copy");
    assertThat(withRows()).containsExactly("lake.stale.copy");
  }

  @Test
  void sparkReplacesNothingInThePrintedStatements() throws Exception {
    begin("rest.dollar", "E-dollar");
    String verbatim = "SET spark.sql.variable.substitute = false";
    String asUsual = "RESET spark.sql.variable.substitute";
    run(
        verbatim,
        "CREATE TABLE rest.dollar.t %s LOCATION '%s/t/${x}' AS VALUES (7, '%s'), (8, 'b') t(id, email)"
            .formatted(PLAIN, namespaceFolder(), VALUE),
        "ALTER TABLE rest.dollar.t CREATE TAG `a${x}`",
        asUsual);
    erase("rest.dollar.t");
    JsonNode answer = check();
    assertThat(places(answer)).contains("rest.dollar.t TAG", "rest.dollar.t UNKNOWN");
    assertThat(answer.get("statements")).isEmpty();

    run(verbatim, "ALTER TABLE rest.dollar.t DROP TAG `a${x}`", asUsual);
    sql(OtherWriter.statement("expireWithoutCleaning", "rest.dollar.t"));
    assertThat(check().get("statements").toString()).contains("{x}").doesNotContain("${");
    runStatements();
    assertThat(Disk.holders(namespaceFolder(), VALUE)).as(story()).isEmpty();
  }

  @Test
  void recordsWithoutAUuidOrATargetAreNeitherIgnoredNorTakenForOrphans() throws Exception {
    begin("rest.vague", "E-vague");
    plant("rest.vague.t");
    sql("CREATE TABLE rest.vague.old %s AS VALUES (7, 'a') t(id, email)".formatted(PLAIN));
    run(
        "ALTER TABLE rest.vague.old RENAME TO vague.u",
        "CREATE TABLE rest.vague.old (id INT) " + PLAIN);
    erase("rest.vague.t");
    erase("rest.vague.u");
    String write =
        "'operation':'ALTER_TABLE','writes':[{'name':'rest.vague.%s','type':'ICEBERG','location':'file:%s/%s'}]";
    addRecord(write.formatted("old", namespaceFolder(), "old"));
    addRecord(write.formatted("inner", namespaceFolder(), "t/inner"));

    JsonNode answer = check();
    assertThat(places(answer))
        .contains("rest.vague.t UNKNOWN")
        .doesNotContain("rest.vague.u UNKNOWN");
    assertThat(answer.get("statements").toString()).contains("vague.u").doesNotContain("vague.t");

    addRecord(
        "'operation':'OTHER','reads':[{'name':'rest.vague.u','type':'ICEBERG','columns':['email']}],"
            + "'incomplete':[{'part':'TABLES','reason':'its target is not known'}]");
    assertThat(places(check())).contains("rest.vague.u UNKNOWN");
  }

  @Test
  void exposureDropsTheValuesOfSnapshotsThatSparkHasExpired() throws Exception {
    begin("lake.expiry", "E-expiry");
    String expire = "CALL lake.system.expire_snapshots('expiry.copy', TIMESTAMP '9999-01-01', %d)";
    plant("lake.expiry.t");
    run(
        "ALTER TABLE lake.expiry.t SET TBLPROPERTIES ('icewake.label.email' = 'expiring')",
        "CREATE TABLE lake.expiry.copy %s AS SELECT * FROM lake.expiry.t".formatted(PLAIN),
        "INSERT INTO lake.expiry.copy VALUES (9, 'c')",
        "ALTER TABLE lake.expiry.copy CREATE TAG kept",
        "INSERT OVERWRITE lake.expiry.copy VALUES (9, 'c')",
        "INSERT INTO lake.expiry.copy VALUES (9, 'c')");
    Console console = new Console(folder.resolve("records"), folder.resolve("index"), "lake");
    for (String statement :
        List.of(
            expire.formatted(3),
            expire.formatted(1),
            "ALTER TABLE lake.expiry.copy DROP TAG kept",
            expire.formatted(1),
            "INSERT INTO lake.expiry.copy VALUES (9, 'c')")) {
      sql(statement);
      awaitRecords();
      assertThat(console.ask("exposure expiring").get("inOldSnapshots"))
          .as(story())
          .hasSize(Disk.holders(namespaceFolder(), VALUE).containsKey("copy") ? 1 : 0);
    }
    assertThat(Disk.holders(namespaceFolder(), VALUE)).doesNotContainKey("copy");
  }
}
