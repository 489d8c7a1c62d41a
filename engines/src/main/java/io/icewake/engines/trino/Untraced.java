package io.icewake.engines.trino;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;

/** The SQL whose sources Trino leaves out of an event without saying so. Only the text shows it. */
final class Untraced {
  /** The two built-in functions read only the tables that they are given. */
  static final Pattern TABLE_FUNCTION =
      Pattern.compile(
          "(?i)\\bTABLE\\s*+\\(\\s*+(?!(?:sequence|exclude_columns|SELECT)\\s*+\\()"
              + "(?:\\w++|\"[^\"]*+\"|\\s*+\\.\\s*+){1,7}+\\s*+\\(");

  private static final Pattern MAKES_COLUMNS =
      Pattern.compile(
          "(?i)\\b(?:(?:USING|UNNEST|JSON_TABLE|TABLE)\\s*+\\(|(?:VALUES|MEASURES|RECURSIVE)\\b)");

  private Untraced() {}

  /**
   * Whether values may reach the result by a way that Trino does not follow.
   *
   * @param read the names of all columns that the query reads
   * @param lacksSources whether some written column has none
   */
  static boolean hidesSources(String sql, Collection<String> read, boolean lacksSources) {
    String plain = sql.replaceAll("[\"\\s]++", "").toLowerCase(Locale.ROOT);
    // A star after a row's name loses the sources, and one after a table's does not.
    return MAKES_COLUMNS.matcher(sql).find()
        || (plain.contains(".*")
            && (lacksSources || read.stream().anyMatch(name -> plain.contains(name + ".*"))));
  }
}
