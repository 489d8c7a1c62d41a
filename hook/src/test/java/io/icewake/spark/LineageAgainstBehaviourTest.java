package io.icewake.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.icewake.model.IcewakeRecord;
import io.icewake.spark.testing.TestSpark;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Altering the values of a column that the record does not mention never changes the result. */
@Tag("all")
class LineageAgainstBehaviourTest {
  @RegisterExtension
  static final TestSpark SPARK =
      new TestSpark()
          .with("spark.sql.adaptive.enabled", "false")
          .with("spark.sql.codegen.wholeStage", "false");

  private static final int COLUMNS = 8;
  private static final List<String> TABLES = List.of("p", "q");

  /** Each makes a query with the columns x, y and z out of one or two others, `@`. */
  private static final List<String> SHAPES =
      List.of(
          "SELECT # + # AS x, coalesce(#, 1) AS y, CASE WHEN # > 1 THEN # END AS z FROM (@)",
          "SELECT x, y, z FROM (@) WHERE # < 3",
          "SELECT l.# AS x, r.# AS y, l.# AS z FROM (@) l LEFT JOIN (@) r ON l.# = r.#",
          "SELECT x, y, z FROM (@) l LEFT ANTI JOIN (@) r ON l.# = r.# + 1",
          "SELECT x, sum(#) FILTER (WHERE # > 0) AS y, count(*) AS z FROM (@) GROUP BY x",
          "SELECT y AS x, z AS y, max(x) AS z FROM (@) GROUP BY ROLLUP (y, z)",
          "SELECT # AS x, rank() OVER (PARTITION BY # ORDER BY #) AS y, sum(#) OVER (ORDER BY #) AS z FROM (@)",
          "(@) UNION ALL (@)",
          "(@) UNION (@)",
          "(@) EXCEPT (@)",
          "SELECT DISTINCT # AS x, # AS y, 1 AS z FROM (@)",
          "SELECT s.b AS x, s.b + 1 AS y, z FROM (SELECT named_struct('a', #, 'b', #) AS s, z FROM (@))",
          "SELECT x, 0 AS y, 1 AS z FROM (@) LATERAL VIEW explode(array_repeat(1, int(# % 3))) AS e",
          "SELECT # AS x, (SELECT max(#) FROM (@)) AS y, 2 AS z FROM (@)",
          "SELECT x, y, z FROM (@) WHERE # IN (SELECT # FROM (@))",
          "SELECT x, y, z FROM (@) ORDER BY z, y, x LIMIT 3",
          "WITH c AS (@) SELECT l.# AS x, r.# AS y, 3 AS z FROM c l JOIN c r ON l.# < r.#");

  private final Random random = new Random(2027);

  @Test
  void unmentionedColumnsDoNotMatter() {
    assumeTrue(SPARK.isAtLeast("3.5"), "Older Sparks fail a subquery above a sorted LIMIT");
    for (String table : TABLES) {
      // Each column c has a twin d with other values, which a view can put in its place.
      StringJoiner columns = new StringJoiner(", ");
      for (int i = 0; i < COLUMNS; i++) {
        columns.add(
            "pmod(hash(id, %d), 4) AS c%d, pmod(hash(id, %d), 5) AS d%d"
                .formatted(random.nextInt(), i, random.nextInt(), i));
      }
      SPARK.run(
          "CREATE TABLE lake.db."
              + table
              + " USING iceberg AS SELECT "
              + columns
              + " FROM range(6)");
    }
    int altered = 0;
    for (int i = 0; i < 40; i++) {
      String query = query(2 + i % 2);
      List<String> result = new ArrayList<>();
      defineViews(null);
      IcewakeRecord record = SPARK.record(() -> result.addAll(rowsOf(query)));
      Set<String> mentioned = new HashSet<>();
      record
          .resultColumns()
          .forEach(
              column ->
                  column
                      .sources()
                      .forEach(source -> mentioned.add(source.dataset() + "." + source.column())));
      record
          .influences()
          .forEach(influence -> mentioned.add(influence.dataset() + "." + influence.column()));

      altered += defineViews(mentioned);

      assertThat(record.incomplete()).as(query).isEmpty();
      assertThat(rowsOf(query)).as(query).isEqualTo(result);
    }
    assertThat(altered).as("columns altered").isGreaterThan(40 * COLUMNS);
  }

  private String query(int depth) {
    if (depth == 0) {
      return "SELECT c%d AS x, c%d AS y, c%d AS z FROM %s"
          .formatted(
              random.nextInt(COLUMNS),
              random.nextInt(COLUMNS),
              random.nextInt(COLUMNS),
              TABLES.get(random.nextInt(2)));
    }
    StringBuilder query = new StringBuilder();
    for (char c : SHAPES.get(random.nextInt(SHAPES.size())).toCharArray()) {
      query.append(c == '@' ? query(depth - 1) : c == '#' ? "xyz".charAt(random.nextInt(3)) : c);
    }
    return query.toString();
  }

  /** Alters all columns but the kept ones, and returns how many; null keeps all. */
  private static int defineViews(Set<String> kept) {
    int altered = 0;
    for (String table : TABLES) {
      StringJoiner columns = new StringJoiner(", ");
      for (int i = 0; i < COLUMNS; i++) {
        boolean keep = kept == null || kept.contains("lake.db." + table + ".c" + i);
        columns.add((keep ? "c" : "d") + i + " AS c" + i);
        altered += keep ? 0 : 1;
      }
      SPARK.run(
          "CREATE OR REPLACE TEMPORARY VIEW "
              + table
              + " AS SELECT "
              + columns
              + " FROM lake.db."
              + table);
    }
    return altered;
  }

  private static List<String> rowsOf(String query) {
    return SPARK.session().sql(query).collectAsList().stream().map(Row::toString).sorted().toList();
  }
}
