package io.icewake.engines.trino;

import io.icewake.model.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the first words of a statement tell. An event has no target for ALTER, DROP and TRUNCATE,
 * nor for any statement that failed early.
 *
 * @param isConditional whether it has IF EXISTS or IF NOT EXISTS, and so may have done nothing
 * @param target the parts of the name as typed; empty if there is none
 */
record Command(
    Operation operation,
    boolean replaces,
    boolean isConditional,
    List<String> target,
    List<String> renamedTo) {

  private static final String PART = "\\w++|\"(?:[^\"]++|\"\")*+\"";
  private static final String NAME = "(?:" + PART + ")(?: ?\\. ?(?:" + PART + ")){0,2}";
  private static final Pattern PARTS = Pattern.compile(PART);
  private static final Pattern HEAD =
      Pattern.compile(
          "(?i)(?:EXPLAIN ANALYZE (?:VERBOSE )?)?(?<verb>[a-z]++)(?<replace> OR REPLACE)?"
              + "(?: (?:INTO|FROM|(?:MATERIALIZED )?(?<object>TABLE|VIEW|SCHEMA|FUNCTION))\\b)?"
              + "(?<if> IF(?: NOT)? EXISTS)?(?: ?(?<name>"
              + NAME
              + "))?(?: RENAME TO (?<to>"
              + NAME
              + "))?");

  private static final Pattern COMMENT =
      Pattern.compile(
          "(?i)COMMENT ON (TABLE|VIEW|COLUMN) ?(" + NAME + "(?: ?\\. ?(?:" + PART + "))?)");

  private static final Pattern COLUMN_COMMENT =
      Pattern.compile("(?i)\\s*+COMMENT\\s++ON\\s++COLUMN");

  /** {@code sql} is masked, and so has no comments. */
  static Command of(String sql, @Nullable String updateType, @Nullable String queryType) {
    String start = sql.substring(0, Math.min(sql.length(), 2000)).replaceAll("\\s+", " ");
    Command typed = parse(start, queryType);
    if (typed.operation != Operation.OTHER || updateType == null) {
      return typed;
    }
    // The text of EXECUTE does not tell whether it replaces, or may do nothing.
    return new Command(parse(updateType, queryType).operation, false, true, List.of(), List.of());
  }

  private static Command parse(String start, @Nullable String queryType) {
    Matcher comment = COMMENT.matcher(start);
    if (comment.lookingAt()) {
      String object = upper(comment.group(1));
      List<String> name = parts(comment.group(2));
      return new Command(
          object.equals("VIEW") ? Operation.ALTER_VIEW : Operation.ALTER_TABLE,
          false,
          false,
          object.equals("COLUMN") ? name.subList(0, name.size() - 1) : name,
          List.of());
    }
    Matcher head = HEAD.matcher(start);
    if (!head.lookingAt()) {
      return new Command(operation("", "", false, queryType), false, false, List.of(), List.of());
    }
    boolean replaces = head.group("replace") != null;
    List<String> renamedTo = parts(head.group("to"));
    Operation operation =
        operation(upper(head.group("verb")), upper(head.group("object")), replaces, queryType);
    boolean hasTarget =
        operation.name().matches("INSERT|UPDATE|DELETE|MERGE|TRUNCATE|.*_(TABLE|VIEW|SELECT)");
    return new Command(
        operation == Operation.ALTER_TABLE && !renamedTo.isEmpty()
            ? Operation.RENAME_TABLE
            : operation,
        replaces,
        head.group("if") != null,
        hasTarget ? parts(head.group("name")) : List.of(),
        hasTarget ? renamedTo : List.of());
  }

  private static Operation operation(
      String verb, String object, boolean replaces, @Nullable String queryType) {
    return switch (verb) {
      case "INSERT",
          "UPDATE",
          "DELETE",
          "MERGE",
          "TRUNCATE",
          "CALL",
          "DESCRIBE",
          "SHOW",
          "EXPLAIN",
          "SET",
          "USE" ->
          Operation.valueOf(verb);
      case "CREATE", "ALTER", "DROP" -> {
        if (verb.equals("CREATE") && object.equals("TABLE")) {
          String fills = "INSERT".equals(queryType) ? "_AS_SELECT" : "";
          yield Operation.valueOf((replaces ? "REPLACE" : verb) + "_TABLE" + fills);
        }
        boolean isKnown = !object.isEmpty() && !(verb.equals("ALTER") && object.equals("FUNCTION"));
        yield isKnown
            ? Operation.valueOf(verb + "_" + object.replace("SCHEMA", "NAMESPACE"))
            : Operation.OTHER;
      }
      default ->
          "SELECT".equals(queryType)
              ? Operation.QUERY
              : "DESCRIBE".equals(queryType) ? Operation.DESCRIBE : Operation.OTHER;
    };
  }

  private static String upper(@Nullable String word) {
    return word == null ? "" : word.toUpperCase(Locale.ROOT);
  }

  /** Trino puts every name in lower case, quoted or not. */
  static List<String> parts(@Nullable String name) {
    List<String> parts = new ArrayList<>();
    for (Matcher part = PARTS.matcher(name == null ? "" : name); part.find(); ) {
      String text = part.group().toLowerCase(Locale.ROOT);
      parts.add(
          text.startsWith("\"")
              ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
              : text);
    }
    return parts;
  }

  /** The comment on a column does not tell whether that is a table's or a view's. */
  static boolean mayBeOfView(String sql) {
    return COLUMN_COMMENT.matcher(sql).lookingAt();
  }

  boolean isOfView() {
    return operation.name().endsWith("_VIEW");
  }
}
