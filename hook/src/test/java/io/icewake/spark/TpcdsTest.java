package io.icewake.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Read;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.testing.TestSpark;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.JarURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The TPC-DS queries and schema come from the test jar of Spark 3.5. */
@EnabledIf("hasQueries")
@Tag("all")
class TpcdsTest {
  @RegisterExtension static final TestSpark SPARK = new TestSpark();

  static boolean hasQueries() {
    return TpcdsTest.class.getResource("/tpcds/q1.sql") != null;
  }

  @TestFactory
  Stream<DynamicTest> everyQueryHasWholeLineage() throws Exception {
    SPARK.run("CREATE NAMESPACE lake.tpcds", "USE lake.tpcds");
    createTables();
    JarFile jar =
        ((JarURLConnection) TpcdsTest.class.getResource("/tpcds/q1.sql").openConnection())
            .getJarFile();
    List<JarEntry> queries =
        jar.stream().filter(entry -> entry.getName().matches("tpcds/q.*\\.sql")).toList();
    assertThat(queries).hasSize(103);
    return queries.stream().map(entry -> dynamicTest(entry.getName(), () -> check(jar, entry)));
  }

  /** A view of the query has its lineage, and spares Spark the planning. */
  private static void check(JarFile jar, JarEntry entry) throws IOException {
    String query = new String(jar.getInputStream(entry).readAllBytes(), UTF_8);
    IcewakeRecord record =
        SPARK.record(() -> SPARK.session().sql(query).createOrReplaceTempView("result"));

    assertThat(record.incomplete()).isEmpty();
    assertThat(record.resultColumns()).isNotEmpty();
    assertThat(record.influences()).isNotEmpty();
    List<String> used = new ArrayList<>();
    for (Read read : record.reads()) {
      assertThat(read.columns()).as(read.name()).isNotEmpty();
      used.addAll(read.columns());
    }
    // No query has a star over a table that reaches its result, so it spells out all that it uses.
    assertThat(query.toLowerCase(Locale.ROOT)).contains(used);
  }

  /** The schema is a Scala trait, whose initializer hands its definitions to a setter. */
  private static void createTables() throws ReflectiveOperationException {
    Class<?> schema = Class.forName("org.apache.spark.sql.TPCDSSchema");
    Object receiver =
        Proxy.newProxyInstance(
            schema.getClassLoader(),
            new Class<?>[] {schema},
            (self, method, arguments) -> {
              if (method.getName().contains("tableColumns_")) {
                Map<String, String> tables = Scalas.map((scala.collection.Map<?, ?>) arguments[0]);
                tables.forEach(
                    (name, columns) ->
                        SPARK.run("CREATE TABLE " + name + " (" + columns + ") USING iceberg"));
              }
              return null;
            });
    schema.getMethod("$init$", schema).invoke(null, receiver);
  }
}
