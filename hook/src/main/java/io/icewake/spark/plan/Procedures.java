package io.icewake.spark.plan;

import io.icewake.spark.support.Members;
import io.icewake.spark.support.Scalas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Product;

/**
 * Reads a CALL. On Spark 3.5 its nodes are Iceberg's and on Spark 4 they are Spark's, parsed or
 * resolved; all have the procedure first and its arguments second.
 */
final class Procedures {
  /** The leading parameters of the procedures that have more of interest than `table`. */
  private static final Map<String, List<String>> PARAMETERS =
      Map.of(
          "snapshot", List.of("source_table", "table"),
          "add_files", List.of("table", "source_table"),
          "rewrite_data_files",
              List.of("table", "strategy", "sort_order", "options", "where", "branch"));

  private static final Map<String, String> IRREGULAR_CLASSES =
      Map.of(
          "snapshot_table", "snapshot",
          "migrate_table", "migrate",
          "fast_forward_branch", "fast_forward");
  private static final Set<String> READ_ONLY =
      Set.of("ancestors_of", "create_changelog_view", "rewrite_table_path");

  /** These resolve names as the session does, not in the procedure's own catalog. */
  private static final Set<String> IN_CURRENT_CATALOG = Set.of("snapshot", "migrate");

  private Procedures() {}

  static ProcedureCall read(LogicalPlan call, Targets targets, Datasets datasets) {
    Names names = datasets.names();
    Address procedure = procedure(call.productElement(0), names);
    String name = procedure.last().toLowerCase(Locale.ROOT);
    Map<String, String> arguments =
        arguments(call, PARAMETERS.getOrDefault(name, List.of("table")));
    String catalog =
        IN_CURRENT_CATALOG.contains(name)
            ? names.catalogs().currentCatalog().name()
            : procedure.catalog();

    List<Target> reads = new ArrayList<>();
    List<String> source = parseName(arguments.getOrDefault("source_table", ""));
    if (!source.isEmpty()) {
      String sourceCatalog = name.equals("add_files") ? Names.SESSION_CATALOG : catalog;
      DatasetRef dataset = datasets.unresolved(source, sourceCatalog);
      Address address = dataset.catalog() == null ? null : names.qualify(source, sourceCatalog);
      reads.add(new Target(Target.Kind.TABLE, dataset, address, null));
    }
    List<String> parts = parseName(arguments.getOrDefault("table", ""));
    Target table =
        parts.isEmpty() ? null : targets.named(names.qualify(parts, catalog), Target.Kind.TABLE);
    if (table != null && READ_ONLY.contains(name)) {
      reads.add(table);
      table = null;
    }
    return new ProcedureCall(name, table, reads, arguments.get("branch"));
  }

  /** The parts of a dotted name; none if it is not one. */
  static List<String> parseName(String name) {
    ParserInterface parser = CatalystSqlParser$.MODULE$;
    try {
      return name.isBlank() ? List.of() : Scalas.list(parser.parseMultipartIdentifier(name));
    } catch (ParseException e) {
      return List.of();
    }
  }

  private static Address procedure(Object named, Names names) {
    if (named instanceof scala.collection.Iterable<?>) {
      return names.qualify(Scalas.list(named, String.class));
    } else if (Members.find(named, "ident") instanceof Identifier identifier) {
      return Address.of(Members.get(named, "catalog", CatalogPlugin.class).name(), identifier);
    } else if (named instanceof LogicalPlan unresolved) {
      return procedure(unresolved.productElement(0), names);
    }
    String name =
        named
            .getClass()
            .getSimpleName()
            .replace("Procedure", "")
            .replaceAll("(?<=.)[A-Z]", "_$0")
            .toLowerCase(Locale.ROOT);
    CatalogPlugin catalog =
        Members.find(named, "tableCatalog") instanceof CatalogPlugin own
            ? own
            : names.catalogs().currentCatalog();
    return new Address(catalog.name(), List.of(IRREGULAR_CLASSES.getOrDefault(name, name)));
  }

  /** The arguments that are constant strings, by name. */
  private static Map<String, String> arguments(LogicalPlan call, List<String> parameters) {
    Map<String, String> found = new HashMap<>();
    List<Product> arguments = Scalas.list(call.productElement(1), Product.class);
    for (int i = 0; i < arguments.size(); i++) {
      Product argument = arguments.get(i);
      String kind = argument.productPrefix();
      String name = i < parameters.size() ? parameters.get(i) : null;
      Object value = kind.equals("PositionalArgument") ? argument.productElement(0) : argument;
      if (kind.startsWith("NamedArgument")) {
        name = argument.productElement(0).toString().toLowerCase(Locale.ROOT);
        value = argument.productElement(1);
      }
      String text = constant((Expression) value);
      if (name != null && text != null) {
        found.put(name, text);
      }
    }
    return found;
  }

  static @Nullable String constant(Expression value) {
    return value.resolved() && value.foldable() && value.eval(null) instanceof UTF8String text
        ? text.toString()
        : null;
  }
}
