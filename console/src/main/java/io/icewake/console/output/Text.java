package io.icewake.console.output;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as people read them. */
public final class Text {
  /** Would break a line, drive the terminal or reverse the text after it. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("\\s*[\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069]+\\s*");

  private Text() {}

  /** The value on one line that is safe to send to a terminal. */
  public static String line(@Nullable Object value) {
    Object shown = value instanceof Instant time ? time.truncatedTo(ChronoUnit.SECONDS) : value;
    return UNPRINTABLE.matcher(of(shown)).replaceAll(" ");
  }

  static String of(@Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return items.stream().map(Text::of).collect(joining(", "));
    }
    if (value instanceof Map<?, ?> map) {
      return of(map.entrySet());
    }
    return value == null ? "" : value.toString();
  }

  public static String cut(String text, int length) {
    if (text.codePointCount(0, text.length()) <= length) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, length - 1)) + "…";
  }

  /** Such as {@code 1 row} or {@code 1,200 rows}. */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String bytes(long bytes) {
    int unit = (63 - Long.numberOfLeadingZeros(Math.max(bytes, 1))) / 10;
    return unit == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, unit), " KMGTPE".charAt(unit));
  }

  /** In its largest unit, such as {@code 3 hours}. */
  public static String span(Duration span) {
    if (span.toDays() > 1) {
      return count(span.toDays(), "day");
    }
    if (span.toHours() > 1) {
      return count(span.toHours(), "hour");
    }
    return span.toMinutes() > 1
        ? count(span.toMinutes(), "minute")
        : count(Math.max(0, span.toSeconds()), "second");
  }
}
