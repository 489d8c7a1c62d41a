package io.icewake.spark.column;

import io.icewake.spark.support.WeakIdentityMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCOptions;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCRelation;
import org.jspecify.annotations.Nullable;

/** A query that a JDBC source sends to its database, as far as Spark's parser can read it. */
public final class JdbcQuery {
  private static final WeakIdentityMap<JDBCRelation, Optional<JdbcQuery>> PARSED =
      new WeakIdentityMap<>();
  private static final Pattern TOKEN =
      Pattern.compile("'[^']*+'|\"([^\"]++)\"|\\[([\\p{L}_][^\\]]*+)]");

  /** In other dialects, what stands in double quotes may be a value. */
  private static final Pattern QUOTES_NAMES =
      Pattern.compile(
          "(?i)jdbc:([\\w-]+:)?(postgresql|oracle|sqlserver|db2|derby|h2|hsqldb|redshift|snowflake"
              + "|trino|presto|sap|teradata|vertica|clickhouse|duckdb):");

  final @Nullable UnresolvedQuery columns;
  private final String text;

  private JdbcQuery(@Nullable UnresolvedQuery columns, String text) {
    this.columns = columns;
    this.text = text;
  }

  /** Null unless the source is a JDBC relation over a query or an alias. */
  public static @Nullable JdbcQuery of(Object source) {
    if (source instanceof LogicalRelation leaf) {
      return leaf.catalogTable().isEmpty() ? of(leaf.relation()) : null;
    }
    if (!(source instanceof JDBCRelation jdbc)) {
      return null;
    }
    Optional<JdbcQuery> known = PARSED.get(jdbc);
    known =
        known != null
            ? known
            : PARSED.getOrPut(jdbc, Optional.ofNullable(parse(jdbc.jdbcOptions())));
    return known.orElse(null);
  }

  /** Whether the text after a FROM is more than a table's name. */
  public static boolean isQuery(String from) {
    return StringUtils.containsAny(
        TOKEN.matcher(from.strip()).replaceAll("x").replaceAll("`[^`]*+`", "x"), "( \t\r\n");
  }

  private static @Nullable JdbcQuery parse(JDBCOptions options) {
    String from = options.tableOrQuery();
    String before =
        options.asProperties().entrySet().stream()
            .filter(option -> option.getKey().toString().equalsIgnoreCase("prepareQuery"))
            .map(option -> option.getValue() + " ")
            .collect(Collectors.joining());
    if (before.isEmpty() && !isQuery(from)) {
      return null;
    }
    String text = before + "SELECT * FROM " + from;
    boolean quotesNames = QUOTES_NAMES.matcher(options.url()).lookingAt();
    String sql = quotesNames ? TOKEN.matcher(text).replaceAll(JdbcQuery::inBackquotes) : text;
    ParserInterface parser = CatalystSqlParser$.MODULE$;
    try {
      UnresolvedQuery query = new UnresolvedQuery(parser.parsePlan(sql));
      return new JdbcQuery(query.knowsItsTables() ? query : null, text);
    } catch (Exception notSparksDialect) {
      return new JdbcQuery(null, text);
    }
  }

  /** The tables, spelled as in the query; null if the query could not be read. */
  public @Nullable List<String> tables() {
    return columns == null
        ? null
        : columns.tables().stream()
            .map(table -> table.stream().map(this::asSpelled).collect(Collectors.joining(".")))
            .toList();
  }

  private String asSpelled(String part) {
    return Stream.of("\"" + part + "\"", "[" + part + "]", "`" + part + "`")
        .filter(text::contains)
        .findFirst()
        .orElse(part);
  }

  private static String inBackquotes(MatchResult token) {
    String name = token.group(1) != null ? token.group(1) : token.group(2);
    return Matcher.quoteReplacement(name == null ? token.group() : "`" + name + "`");
  }
}
