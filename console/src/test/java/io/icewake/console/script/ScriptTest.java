package io.icewake.console.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.console.UserError;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @TempDir Path folder;

  private List<Statement> read(String text, Map<String, String> values) throws IOException {
    Parameters parameters =
        new Parameters(values, LocalDate.of(2027, 3, 1), Map.of("spark.x", "9"));
    return Script.read(Files.writeString(folder.resolve("job.sql"), text), parameters);
  }

  private List<String> sql(String text, Map<String, String> values) throws IOException {
    return read(text, values).stream().map(Statement::sql).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void givesTheSameStatementsHoweverTheFileWasSaved(String lineEnd) throws IOException {
    String script =
        "\uFEFF-- it's; a note\nSELECT 'a\nb';;\n\n/* x; */ SELECT 2 -- end\n"
            .replace("\n", lineEnd);

    assertThat(read(script, Map.of()))
        .containsExactly(new Statement("SELECT 'a\nb'", 2), new Statement("SELECT 2", 5));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ';', \";\", `a;``b`, 'it\\'s;', 'it''s;'",
        "SELECT r'\\', ';'",
        "SELECT /* a /* nested; */ it's; */ 1",
        "SELECT /*+ BROADCAST(t) */ 1 -- it's;\n FROM t",
        "SELECT begin, end, CASE WHEN a THEN begin END FROM t",
        "BEGIN DECLARE x INT; SELECT CASE WHEN x THEN 1 END, begin, end FROM t; END",
        "outer: BEGIN IF x THEN BEGIN SELECT 1; END; END IF; WHILE y DO SELECT 2; END WHILE; END outer",
        "begin declare exit handler for sqlexception begin select 1; end; case x when 1 then select 1; end case; end",
        "BEGIN END"
      })
  void splitsOnlyWhereAStatementEnds(String statement) throws IOException {
    assertThat(sql(statement + ";\n" + statement, Map.of())).containsExactly(statement, statement);
  }

  @ParameterizedTest
  @CsvSource({
    "yyyymmdd, 20270301",
    "yyyyMMdd, 20270301",
    "bizdate, 20270301",
    "yyyy-mm-dd, 2027-03-01",
    "yyyy-mm-dd-1, 2027-02-28",
    "yyyymmdd+7*2, 20270315",
    "yyyymm-3, 202612",
    "yyyy-1, 2026",
    "dd/mm/yy, 01/03/27"
  })
  void fillsDatePatternsInTheScriptAndInValues(String pattern, String date) throws IOException {
    String reference = "${" + pattern + "}";

    assertThat(sql("SELECT '" + reference + "' FROM v_${day}", Map.of("day", reference)))
        .containsExactly("SELECT '" + date + "' FROM v_" + date);
  }

  @Test
  void aValueInQuotesStaysText() throws IOException {
    assertThat(sql("SELECT '${v}', `${v}`", Map.of("v", "O'B\\`$1; --")))
        .containsExactly("SELECT 'O\\'B\\\\`$1; --', `O'B\\``$1; --`");
  }

  @Test
  void knowsSettingsAndLeavesCommentsAndEscapesAlone() throws IOException {
    assertThat(
            sql(
                "SET hivevar:n = 5; SELECT ${n}, ${hivevar:n}, ${spark.x}, /* ${no} */ '$${kept}'",
                Map.of()))
        .last()
        .isEqualTo("SELECT 5, 5, 9, /* ${no} */ '${kept}'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "${day}|${day} is not set",
        "'open|never closes",
        "/* open|never closes",
        "; BEGIN SELECT 1;|has no END"
      })
  void aFaultNamesFileAndLine(String text, String cause) {
    assertThatThrownBy(() -> read("SELECT 1;\nSELECT\n" + text, Map.of()))
        .isInstanceOf(UserError.class)
        .hasMessageContainingAll("job.sql:3: ", cause);
  }

  @Test
  void refusesOtherEncodings() throws IOException {
    Path file = Files.writeString(folder.resolve("job.sql"), "SELECT 'é'", StandardCharsets.UTF_16);

    assertThatThrownBy(() -> Script.text(file)).hasMessageContaining("save it as UTF-8");
  }
}
