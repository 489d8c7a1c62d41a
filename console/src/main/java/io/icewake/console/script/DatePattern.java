package io.icewake.console.script;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A scheduler's date pattern, such as {@code yyyy-mm-dd-7}. An offset counts its finest unit. */
final class DatePattern {
  private static final Pattern PATTERN =
      Pattern.compile(
          "(bizdate|(?:yyyy|yy|mm|dd)(?:[-/._]?(?:yyyy|yy|mm|dd)){0,2})"
              + "(?: *([+-]) *(\\d{1,4})(?: *\\* *(\\d{1,3}))?)?");

  private DatePattern() {}

  /** Gives null for text that is no date pattern. */
  static @Nullable String format(String text, LocalDate date) {
    Matcher match = PATTERN.matcher(text.toLowerCase(Locale.ROOT));
    if (!match.matches()) {
      return null;
    }
    String layout = match.group(1).replace("bizdate", "yyyymmdd");
    ChronoUnit unit =
        layout.contains("dd")
            ? ChronoUnit.DAYS
            : layout.contains("mm") ? ChronoUnit.MONTHS : ChronoUnit.YEARS;
    long offset = match.group(2) == null ? 0 : Long.parseLong(match.group(2) + match.group(3));
    long factor = match.group(4) == null ? 1 : Long.parseLong(match.group(4));
    return date.plus(offset * factor, unit)
        .format(DateTimeFormatter.ofPattern(layout.replace('m', 'M'), Locale.ROOT));
  }
}
