package io.icewake.engines.trino;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UntracedTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SELECT s.*, current_date loaded FROM src s;                   []
          SELECT ? k FROM src WHERE ssn IN (VALUES ?);                  []
          SELECT id, count(*) n FROM src JOIN b USING ("ID") GROUP BY 1; [id]
          SELECT * FROM (SELECT ssn k FROM src) JOIN b USING (k);       [home, id, ssn]
          SELECT s.home.inner.* FROM src s;                             [home, id, ssn]
          SELECT q.* FROM (SELECT home AS q FROM src);                  [home, id, ssn]
          SELECT (VALUES ssn) FROM src;                                 [home, id, ssn]
          """)
  void onlyWhatTrinoLosesIsInDoubt(String sql, String columns) {
    assertThat(new TreeSet<>(Untraced.among(Set.of("id", "ssn", "home"), sql)))
        .hasToString(columns);
  }
}
