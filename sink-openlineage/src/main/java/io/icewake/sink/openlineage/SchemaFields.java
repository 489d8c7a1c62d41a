package io.icewake.sink.openlineage;

import static io.icewake.sink.openlineage.Producer.MODEL;

import io.icewake.model.Column;
import io.openlineage.client.OpenLineage.SchemaDatasetFacet;
import io.openlineage.client.OpenLineage.SchemaDatasetFacetFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the schema facet with OpenLineage Spark's type names. Marquez knows a column by name and
 * type, so another spelling would cut column lineage between jobs of the two producers.
 */
final class SchemaFields {
  private static final Map<String, String> TYPE_NAMES =
      Map.of("tinyint", "byte", "smallint", "short", "int", "integer", "bigint", "long");

  /** JSON readers refuse documents that nest without bound. */
  private static final int MAX_DEPTH = 32;

  private SchemaFields() {}

  static @Nullable SchemaDatasetFacet facet(List<Column> columns) {
    return columns.isEmpty()
        ? null
        : MODEL.newSchemaDatasetFacet(
            columns.stream()
                .map(column -> field(column.name(), column.type(), column.comment(), 0))
                .toList());
  }

  private static SchemaDatasetFacetFields field(
      String name, String type, @Nullable String comment, int depth) {
    int open = type.indexOf('<');
    if (open < 0 || !type.endsWith(">")) {
      return MODEL.newSchemaDatasetFacetFields(
          name, TYPE_NAMES.getOrDefault(type, type), comment, null, null);
    }
    String container = type.substring(0, open);
    List<SchemaDatasetFacetFields> children = new ArrayList<>();
    if (depth < MAX_DEPTH) {
      for (String member : split(type.substring(open + 1, type.length() - 1), ',')) {
        List<String> nameAndType =
            switch (container) {
              case "array" -> List.of("_element", member);
              case "map" -> List.of(children.isEmpty() ? "key" : "value", member);
              default -> split(member, ':');
            };
        int last = nameAndType.size() - 1;
        String childName = unquote(String.join(":", nameAndType.subList(0, last)));
        children.add(field(childName, nameAndType.get(last), null, depth + 1));
      }
    }
    return MODEL.newSchemaDatasetFacetFields(name, container, comment, null, children);
  }

  /** Splits at the separators that stand outside brackets and quotes. */
  private static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    boolean quoted = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '`') {
        quoted = !quoted;
      } else if (!quoted && (c == '<' || c == '(')) {
        depth++;
      } else if (!quoted && (c == '>' || c == ')')) {
        depth--;
      } else if (!quoted && depth == 0 && c == separator) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    if (!text.isEmpty()) {
      parts.add(text.substring(start));
    }
    return parts;
  }

  private static String unquote(String name) {
    return name.length() > 1 && name.startsWith("`") && name.endsWith("`")
        ? name.substring(1, name.length() - 1).replace("``", "`")
        : name;
  }
}
