package io.icewake.engines.trino;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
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
          "\\b(?:(?:unnest|json_table|table) ?\\(|lateral[ (]++values|values[ (]++[a-z_]|(?:measures|recursive)\\b)");
  private static final Pattern USING = Pattern.compile("\\busing ?\\(([^)]*+)");
  private static final Pattern STAR = Pattern.compile("(?<![\\w.])((?:\\w++\\.)++)\\*");
  private static final Pattern ALIAS = Pattern.compile("\\b(\\w++)(?= (?:as )?(\\w++))");

  private Untraced() {}

  /** Those of the columns that were read whose values may reach the result without a trace. */
  static Set<String> among(Set<String> read, String sql) {
    String plain = sql.replace("\"", "").replaceAll("\\s++", " ").toLowerCase(Locale.ROOT);
    if (MAKES_COLUMNS.matcher(plain).find() || expandsRow(plain, read)) {
      return read;
    }
    Set<String> joined = new HashSet<>();
    for (Matcher using = USING.matcher(plain); using.find(); ) {
      joined.addAll(List.of(using.group(1).strip().split(" ?, ?", -1)));
    }
    // A name that was not read is an alias, which may stand for any column.
    return read.containsAll(joined) ? joined : read;
  }

  /** A star after a row's name loses the sources, and one after a table's does not. */
  private static boolean expandsRow(String plain, Set<String> read) {
    Set<String> starred = new HashSet<>();
    for (Matcher star = STAR.matcher(plain); star.find(); ) {
      starred.addAll(List.of(star.group(1).split("\\.", -1)));
    }
    for (Matcher alias = ALIAS.matcher(plain); !starred.isEmpty() && alias.find(); ) {
      if (read.contains(alias.group(1)) && starred.contains(alias.group(2))) {
        return true;
      }
    }
    return plain.contains(").*")
        || plain.contains("].*")
        || starred.stream().anyMatch(read::contains)
        || (!starred.isEmpty() && plain.contains("row("));
  }
}
