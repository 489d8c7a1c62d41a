package io.icewake.console.output;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 4180 lines whose cells a spreadsheet never takes for formulas. */
public final class Csv {
  private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@＝＋－＠]|[\t\r\n]");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\t\r\n]|^$");

  private Csv() {}

  /** An absent value is an empty cell, and an empty string a quoted one. */
  public static String line(List<? extends @Nullable Object> cells) {
    return cells.stream().map(Csv::cell).collect(joining(",", "", "\n"));
  }

  public static String of(Class<? extends Record> type, List<? extends Record> rows) {
    StringBuilder text = new StringBuilder(line(Fields.names(type)));
    rows.forEach(row -> text.append(line(Fields.values(row))));
    return text.toString();
  }

  private static String cell(@Nullable Object value) {
    String text = Text.of(value);
    if (value == null || value instanceof Number) {
      return text;
    }
    if (FORMULA.matcher(text).lookingAt()) {
      text = "'" + text;
    }
    return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
