package io.icewake.endtoend.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.endtoend.console.Console;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tagged statements and labels that seem to remove the value, held against a scan of the disk. */
class PartialErasureTest extends ErasureFixture {
  private String source;
  private String copy;

  /** Makes a source with one labelled column, and a copy of it. */
  private void plantAndCopy(String name, String labelled) {
    begin("rest." + name, "E-" + name);
    source = namespace + ".t";
    copy = namespace + ".copy";
    plant(source);
    run(
        "ALTER TABLE %s SET TBLPROPERTIES ('icewake.label.%s' = 'pii')".formatted(source, labelled),
        "CREATE TABLE %s %s PARTITIONED BY (id) AS SELECT *, 'x' note FROM %s"
            .formatted(copy, PLAIN, source));
  }

  private void tagged(String statement) {
    run("SET spark.icewake.tag.ticket = " + ticket, statement, "RESET spark.icewake.tag.ticket");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          adds;      MERGE INTO %s t USING (SELECT *, 'y' note FROM %s) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *
          upserts;   MERGE INTO %s t USING (SELECT *, 'y' note FROM %s) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *
          follows;   MERGE INTO %s t USING (SELECT *, 'y' note FROM %s) s ON t.id = s.id WHEN MATCHED AND s.id = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET *
          marks;     UPDATE %s SET note = 'erased' WHERE id = 7
          refreshes; INSERT OVERWRITE %s PARTITION (id = 8) SELECT email, 'y' FROM %s
          """)
  void aTaggedStatementThatLeavesTheValueIsNoErasure(String name, String statement)
      throws Exception {
    plantAndCopy(name, "email");
    erase(source);
    tagged(statement.formatted(copy, source));
    assertThat(places(check())).contains(copy + " PARTLY_ERASED");

    tagged(
        "MERGE INTO %s t USING %s s ON t.id = s.id WHEN MATCHED THEN UPDATE SET email = s.email WHEN NOT MATCHED BY SOURCE THEN DELETE"
            .formatted(copy, source));
    finish();
  }

  @Test
  void anUpdateIsFollowedIntoOtherColumnsAndPastOtherLabels() throws Exception {
    plantAndCopy("columns", "id");
    run(
        "ALTER TABLE " + source + " ADD COLUMN login STRING",
        "UPDATE " + source + " SET login = email",
        "CREATE TABLE %s.mails %s AS SELECT email FROM %s".formatted(namespace, PLAIN, source));
    tagged(
        "MERGE INTO "
            + source
            + " t USING (SELECT 7 id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET email = NULL");
    assertThat(places(check())).contains(source + " PARTLY_ERASED", namespace + ".mails ROWS");
    assertThat(erasure().out()).contains("leave the values in login");

    tagged("UPDATE " + source + " SET login = NULL WHERE id = 7");
    tagged("UPDATE " + copy + " SET email = NULL WHERE id = 7");
    tagged("TRUNCATE TABLE " + namespace + ".mails");
    finish();
  }

  @Test
  void withoutLabelsAnUpdateOfACopyLeavesItsOtherColumnsToBeJudged() throws Exception {
    begin("rest.bare", "E-bare");
    plant("rest.bare.t");
    sql("CREATE TABLE rest.bare.copy %s AS SELECT * FROM rest.bare.t".formatted(PLAIN));
    erase("rest.bare.t");
    tagged("UPDATE rest.bare.copy SET id = 0 WHERE id = 7");
    assertThat(places(check())).contains("rest.bare.copy PARTLY_ERASED");

    tagged("UPDATE rest.bare.copy SET email = NULL WHERE id = 0");
    finish();
  }

  @Test
  void aStatusBesideALabelledColumnIsNotFollowed() throws Exception {
    plantAndCopy("status", "email");
    sql("CREATE TABLE rest.status.notes %s AS SELECT note FROM %s".formatted(PLAIN, copy));
    tagged("UPDATE " + source + " SET email = NULL WHERE id = 7");
    tagged("UPDATE " + copy + " SET email = NULL, note = 'erased' WHERE id = 7");
    finish();
  }

  @Test
  void aLaterNoneDoesNotCoverWhatWasThereBefore() throws Exception {
    plantAndCopy("masked", "email");
    String none = "TBLPROPERTIES ('icewake.label.email' = 'none')";
    run(
        "CREATE TABLE rest.masked.second %s AS SELECT * FROM %s".formatted(PLAIN, copy),
        "UPDATE " + copy + " SET email = md5(email)",
        "ALTER TABLE %s SET %s".formatted(copy, none),
        "CREATE TABLE rest.masked.safe %s AS SELECT * FROM %s".formatted(PLAIN, copy),
        "CREATE TABLE rest.masked.hashed %s AS SELECT md5(email) email FROM %s"
            .formatted(PLAIN, source),
        "UPDATE rest.masked.hashed SET email = NULL",
        "ALTER TABLE rest.masked.hashed SET " + none,
        "CREATE TABLE rest.masked.rebuilt %s AS SELECT trim(email) email FROM %s"
            .formatted(PLAIN, source),
        "REPLACE TABLE rest.masked.rebuilt %s AS SELECT md5(email) email FROM %s"
            .formatted(none, source));
    erase(source);
    assertThat(places(check()))
        .contains("rest.masked.second ROWS", copy + " ROWS")
        .noneMatch(place -> place.contains("hashed"));

    String exposure =
        Console.call(
                "exposure",
                "pii",
                "--from=" + folder.resolve("records"),
                "--index=" + folder.resolve("index"))
            .out();
    String[] nowAndBefore = exposure.split("Overwritten or dropped|Stopped|Read by", -1);
    assertThat(nowAndBefore[0]).contains("masked.second ").doesNotContain("masked.safe ");
    assertThat(nowAndBefore[1]).contains("masked.copy ", "masked.rebuilt ");
  }

  @Test
  void aTableThatWasStagedForACopyIsUnknown() throws Exception {
    plantAndCopy("staged", "email");
    sql(
        "CALL rest.system.rewrite_table_path('staged.t', '%s', '/elsewhere')"
            .formatted(metadataFileOf(source).replaceFirst("/metadata/.*", "")));
    erase(source);
    assertThat(places(check())).contains(source + " UNKNOWN");
  }
}
