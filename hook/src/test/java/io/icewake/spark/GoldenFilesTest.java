package io.icewake.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.icewake.model.Failure;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.OutputColumn;
import io.icewake.spark.testing.TestSpark;
import java.io.IOException;
import java.net.JarURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Spark's own tests of SQL, from the jar of its tests: the odd statements that nobody would think
 * of. `-Dgolden=REGEX` chooses other files than the sample.
 */
@EnabledIf("hasFiles")
@Tag("all")
class GoldenFilesTest {
  @RegisterExtension static final TestSpark SPARK = new TestSpark();

  private static final String FOLDER = "sql-tests/inputs/";
  private static final String SAMPLE =
      "cte|cte-command|describe|change-column|identifier-clause|inline-table|like-any|literals"
          + "|pivot|show-create-table|show_columns|sql-session-variables|struct|table-aliases"
          + "|execute-immediate|named-function-arguments";
  private static final Pattern STRING =
      Pattern.compile("'((?:[^'\\\\]|\\\\.)*)'|\"((?:[^\"\\\\]|\\\\.)*)\"");

  /** Literals of the files that are also words of Spark's own messages. */
  private static final Set<String> TEMPLATE_WORDS =
      Set.of("spark", "Spark", "value", "true", "false", "null");

  static boolean hasFiles() {
    return GoldenFilesTest.class.getResource("/" + FOLDER + "cte.sql") != null;
  }

  @TestFactory
  Stream<DynamicTest> eachStatementHasOneRecordWithoutItsLiterals() throws IOException {
    JarFile jar =
        ((JarURLConnection) getClass().getResource("/" + FOLDER + "cte.sql").openConnection())
            .getJarFile();
    String files = FOLDER + "(" + System.getProperty("golden", SAMPLE) + ")\\.sql";
    List<JarEntry> entries = jar.stream().filter(entry -> entry.getName().matches(files)).toList();
    assertThat(entries).isNotEmpty();
    return entries.stream().map(entry -> dynamicTest(entry.getName(), () -> check(jar, entry)));
  }

  private static void check(JarFile jar, JarEntry entry) throws IOException {
    String text =
        new String(jar.getInputStream(entry).readAllBytes(), UTF_8)
            .replaceAll("(?m)^\\s*--.*\n", "");
    // A literal that the file also has outside quotes is a name, or a word of SQL.
    String names = STRING.matcher(text).replaceAll(" ").toLowerCase(Locale.ROOT);
    SparkSession session = SPARK.session().newSession();
    List<String> problems = new ArrayList<>();
    for (String sql : text.split("(?m);\\s*(--.*)?$", -1)) {
      if (sql.isBlank()) {
        continue;
      }
      long faults = SPARK.faults();
      List<IcewakeRecord> records = SPARK.records(() -> run(session, sql));
      // Spark 4.1 runs the command, and only then finds that it has no rows to put into variables.
      boolean isTwo =
          SPARK.isSpark("4.1") && sql.matches("(?s).*IMMEDIATE '(INSERT|SET).*' INTO .*");
      if (records.size() != (isTwo ? 2 : 1) || SPARK.faults() != faults) {
        problems.add(records.size() + " records, or a fault, for: " + sql);
      }
      for (IcewakeRecord record : records) {
        leaks(sql, names, record).forEach(leak -> problems.add(leak + " shows for: " + sql));
      }
    }
    assertThat(problems).isEmpty();
  }

  /** Many of the statements are meant to fail. */
  private static void run(SparkSession session, String sql) {
    var unused = catchThrowable(() -> session.sql(sql).collectAsList());
  }

  private static List<String> leaks(String sql, String names, IcewakeRecord record) {
    // IDENTIFIER() and EXECUTE IMMEDIATE turn strings into names, and comments are metadata.
    if (sql.matches("(?is).*(identifier\\s*\\(|execute immediate|comment|location).*")) {
      return List.of();
    }
    Failure error = record.error();
    String shown =
        String.join(
            "\n",
            "" + record.sql(),
            error == null ? "" : "" + error.message(),
            "" + record.resultColumns().stream().map(OutputColumn::name).toList(),
            "" + record.reads().stream().map(read -> read.name() + read.partitions()).toList(),
            "" + record.changes().stream().map(change -> change.before() + change.after()).toList(),
            "" + record.incomplete());
    return STRING
        .matcher(sql)
        .results()
        .map(match -> match.group().substring(1, match.group().length() - 1))
        .filter(literal -> literal.strip().length() > 3 && shown.contains(literal))
        .filter(
            literal ->
                !names.contains(literal.toLowerCase(Locale.ROOT))
                    && !TEMPLATE_WORDS.contains(literal))
        .toList();
  }
}
