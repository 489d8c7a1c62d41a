package io.icewake.spark.mask;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Masks prose, in which only quotes and digits show where the values are. */
public final class FreeText {
  private static final Set<String> STATEMENT_STARTS =
      Set.of(
          "",
          "add",
          "alter",
          "analyze",
          "begin",
          "cache",
          "call",
          "comment",
          "create",
          "declare",
          "delete",
          "desc",
          "describe",
          "drop",
          "execute",
          "explain",
          "from",
          "insert",
          "list",
          "load",
          "merge",
          "msck",
          "refresh",
          "replace",
          "reset",
          "select",
          "set",
          "show",
          "table",
          "truncate",
          "uncache",
          "update",
          "use",
          "values",
          "with");

  private FreeText() {}

  /** Spark's SQL servers and shells set the job description to the statement itself. */
  public static String maskDescription(String description, SqlMasker sqlMasker) {
    String text = description.strip();
    int end = 0;
    while (end < text.length() && Character.isLetterOrDigit(text.charAt(end))) {
      end++;
    }
    return STATEMENT_STARTS.contains(text.substring(0, end).toLowerCase(Locale.ROOT))
        ? sqlMasker.maskUnparsed(text).text()
        : maskQuoted(Credentials.mask(text));
  }

  /** From the first quote to the last, since a value may hold quotes of its own. */
  static String maskQuoted(String text) {
    return text.indexOf('\'') < 0 && text.indexOf('"') < 0
        ? text
        : Patterns.QUOTED.matcher(text).replaceAll(Credentials.MASK);
  }

  static String maskValues(String text) {
    return Patterns.VALUE.matcher(maskQuoted(Credentials.mask(text))).replaceAll(Credentials.MASK);
  }

  private static final class Patterns {
    static final Pattern QUOTED = Pattern.compile("(?s)(?<!\\p{L})['\"](?:.*['\"]|.*)");
    static final Pattern VALUE = Pattern.compile("(?<![\\w.])\\d[\\w.:-]*|(?<==) ?[^\\s?]+");
  }
}
