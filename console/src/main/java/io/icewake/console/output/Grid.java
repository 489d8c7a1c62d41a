package io.icewake.console.output;

import java.io.PrintWriter;
import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A table of aligned columns for the terminal. Numbers stand to the right. */
public final class Grid {
  private static final int MAX_CELL_LENGTH = 120;

  private final List<List<String>> lines = new ArrayList<>();
  private final int[] widths;
  private final boolean[] numeric;

  public Grid(List<String> header) {
    widths = new int[header.size()];
    numeric = new boolean[header.size()];
    add(header);
  }

  public static Grid of(Class<? extends Record> type, List<? extends Record> rows) {
    Grid grid =
        new Grid(
            Fields.names(type).stream()
                .map(name -> Fields.words(name, " ").toUpperCase(Locale.ROOT))
                .toList());
    rows.forEach(row -> grid.add(Fields.values(row)));
    return grid;
  }

  public void add(List<? extends @Nullable Object> row) {
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < widths.length; i++) {
      cells.add(Text.cut(Text.line(row.get(i)), MAX_CELL_LENGTH));
      widths[i] = Math.max(widths[i], width(cells.get(i)));
      numeric[i] |= row.get(i) instanceof Number;
    }
    lines.add(cells);
  }

  public void print(PrintWriter out, String indent) {
    for (List<String> cells : lines) {
      StringBuilder line = new StringBuilder(indent);
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - width(cells.get(i)));
        line.append(numeric[i] ? padding + cells.get(i) : cells.get(i) + padding).append("  ");
      }
      out.println(line.toString().stripTrailing());
    }
  }

  /** Terminals give East Asian characters two cells. */
  private static int width(String text) {
    return text.codePoints().map(c -> c >= 0x1100 && isWide(c) ? 2 : 1).sum();
  }

  private static boolean isWide(int c) {
    return switch (UnicodeScript.of(c)) {
      case HAN, HANGUL, HIRAGANA, KATAKANA -> true;
      default -> (c >= 0x3000 && c <= 0x303f) || (c >= 0xff01 && c <= 0xff60);
    };
  }
}
