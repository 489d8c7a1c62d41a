package io.icewake.spark.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A statement of a case file. Set-up has no name. */
record Case(String name, Map<String, List<String>> headers, String sql) {
  private static final Pattern HEADER =
      Pattern.compile("-- (status|operation|reads|writes|column|snapshot|spark|absent):\\s*(.*)");

  static List<Case> read(String file, String scratchFolder) {
    List<Case> cases = new ArrayList<>();
    Map<String, List<String>> headers = new HashMap<>();
    StringBuilder sql = new StringBuilder();
    String name = null;
    for (String line : text(file).replace("${dir}", scratchFolder).lines().toList()) {
      Matcher header = HEADER.matcher(line);
      if (line.startsWith("-- case ")) {
        name = line.substring("-- case ".length());
      } else if (header.matches()) {
        headers.computeIfAbsent(header.group(1), key -> new ArrayList<>()).add(header.group(2));
      } else if (line.endsWith(";")) {
        cases.add(new Case(name, headers, sql + line.substring(0, line.length() - 1)));
        headers = new HashMap<>();
        sql.setLength(0);
        name = null;
      } else if (!line.isBlank() && !line.startsWith("--")) {
        sql.append(line).append('\n');
      }
    }
    return cases;
  }

  List<String> all(String header) {
    return headers.getOrDefault(header, List.of());
  }

  String one(String header, String fallback) {
    return all(header).isEmpty() ? fallback : all(header).get(0);
  }

  List<String> names(String header) {
    return split(one(header, ""));
  }

  static List<String> split(String list) {
    return Stream.of(list.split(",")).map(String::strip).filter(name -> !name.isEmpty()).toList();
  }

  private static String text(String file) {
    try (InputStream in = Case.class.getResourceAsStream("/cases/" + file + ".sql")) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
