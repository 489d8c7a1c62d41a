package io.icewake.console.types;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Writes the page that tells which of the declared types each command prints. */
final class Manual {
  private static final String START =
      """
      # The commands' JSON

      ```console
      $ ./icewake impact customers --column phone --format json
      {"table":"lake.shop.customers","column":"phone","tables":[{"table":"lake.shop.order_details","type":"ICEBERG","depth":1,...
      ```

      `--format json` prints one JSON value. [`api.d.ts`](../console/src/main/types/api.d.ts) declares its type in TypeScript, with
      every field and its meaning. That file and this page are generated from the Java types.

      A time is ISO-8601 in UTC, a day is `2027-01-31`, and snapshot ids are strings. No field is left out: an absent value is `null`.
      Operations, statuses, and the types of datasets and changes are [those of the record](record.md#fields). Later releases may
      add fields. The types that only the dashboard uses may change.

      | Command | Type | Note |
      |---|---|---|
      """;

  private Manual() {}

  static String of(List<Root> roots, Sources sources) {
    JsonTypes types = new JsonTypes(sources);
    StringBuilder page = new StringBuilder(START);
    for (Root root : roots) {
      if (!root.isRequest()) {
        page.append(row(code(root.name()), code(types.add(root.type())), root.note()));
      }
    }
    // The declarations have the union of these types, but not the section that each belongs to.
    page.append("\n| Section of `report` | Type of a row |\n|---|---|\n");
    types.shapes().stream()
        .filter(shape -> shape.name().equals("Section"))
        .findFirst()
        .orElseThrow()
        .choices()
        .forEach((section, type) -> page.append(row(code(section), code(type))));
    return page.toString();
  }

  private static String code(String text) {
    return "`" + text + "`";
  }

  private static String row(String... cells) {
    return Stream.of(cells).collect(joining(" | ", "| ", " |\n"));
  }
}
