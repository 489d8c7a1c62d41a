package io.icewake.endtoend.environments;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.endtoend.Records;
import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Catalogs;
import io.icewake.endtoend.cluster.Pipeline;
import io.icewake.endtoend.cluster.Programs;
import io.icewake.endtoend.cluster.RunningJob;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Write;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One driver runs the same script on every kind of catalog. */
@Tag("all")
class CatalogsTest {
  private static final String KEY_ID = "LTAIexampleKeyId0001";
  private static final String SECRET = "exampleSecretKey0002";
  private static final List<String> NAMESPACES =
      List.of(
          "lake.a", "oss.b", "hive.c", "spark_catalog.d", "rest.e", "dlf.f", "jdbc.g", "vendor.h");

  @TempDir static Path folder;
  private static Catalogs.Server rest;
  private static List<IcewakeRecord> records;
  private static List<List<String>> requestsWithHook;
  private static String log;

  @BeforeAll
  static void runEverywhere() throws IOException {
    rest = Catalogs.rest(folder.resolve("rest"));
    try (Catalogs.Server metastore = Catalogs.metastore(folder.resolve("metastore"))) {
      Submission submission = Catalogs.withHive(withCatalogs(folder.resolve("driver")), metastore);
      submission
          .catalog("hive", Map.of("type", "hive", "uri", metastore.uri()))
          .conf("spark.sql.catalog.spark_catalog", "org.apache.iceberg.spark.SparkSessionCatalog")
          .conf("spark.sql.catalog.spark_catalog.type", "hive");
      try (RunningJob driver = submission.driver()) {
        for (String namespace : NAMESPACES) {
          driver.run(Pipeline.statements(namespace));
        }
        driver.run(
            "CREATE TABLE c.legacy (sku STRING) PARTITIONED BY (day STRING) STORED AS TEXTFILE",
            "INSERT INTO c.legacy PARTITION (day = '20270101') SELECT sku FROM hive.c.stock",
            "INSERT INTO lake.a.stock SELECT sku, 0, day FROM c.legacy",
            "SET `spark.sql.catalog.other.rest.secret-access-key` = " + SECRET);
        requestsWithHook = requests(driver, "with_hook");
        driver.stop();
        log = driver.process().output();
      }
      records = submission.statements();
    }
  }

  @AfterAll
  static void stopServer() {
    rest.close();
  }

  @ParameterizedTest
  @CsvSource({
    "lake.a, hadoop, /driver/lake/a/stock",
    "oss.b, hadoop, oss://bucket/.*/oss/b/stock",
    "hive.c, hive, /c.db/stock",
    "spark_catalog.d, hive, /d.db/stock",
    "rest.e, rest, /rest/tables/e/stock",
    "dlf.f, rest, /rest/tables/f/stock",
    "jdbc.g, jdbc, /jdbc/g/stock",
    "vendor.h, example.Vendor$Catalog, /vendor/h/stock"
  })
  void theScriptGivesTheSameRecords(String namespace, String type, String location) {
    Write stock =
        Pipeline.check(namespace, records.subList(0, 9 * NAMESPACES.size())).get(3).writes().get(0);

    assertThat(stock.type()).isEqualTo(DatasetType.ICEBERG);
    assertThat(stock.uuid()).isNotNull();
    assertThat(stock.catalog().type()).isEqualTo(type);
    assertThat(stock.location()).containsPattern(location + "$");
  }

  @Test
  void lineageCrossesBetweenHiveAndIcebergTables() {
    assertThat(records)
        .filteredOn(record -> record.sql().matches("INSERT.*c.legacy.*"))
        .extracting(
            record -> {
              Write write = record.writes().get(0);
              return write.type()
                  + " "
                  + write.name()
                  + " < "
                  + write.columns().get(0).sources().get(0).dataset();
            })
        .containsExactly(
            "TABLE spark_catalog.c.legacy < hive.c.stock",
            "ICEBERG lake.a.stock < spark_catalog.c.legacy");
  }

  @Test
  void signingKeysShowNowhere() throws IOException {
    assertThat(Catalogs.requests(rest))
        .filteredOn(request -> request.contains("/namespaces/f/"))
        .isNotEmpty()
        .allMatch(request -> request.endsWith(" AWS4-HMAC-SHA256"));
    assertThat(Pipeline.recordsOf("dlf.f", records).get(3).writes().get(0).catalog().warehouse())
        .isEqualTo("shop_catalog");
    assertThat(log).doesNotContain(KEY_ID, SECRET);
    assertThat(Records.lines(folder.resolve("driver/records")).toString())
        .doesNotContain(KEY_ID, SECRET);
  }

  @Test
  void queriesAndWritesCostTheCatalogNoExtraRequest() throws IOException {
    Submission without =
        withCatalogs(folder.resolve("without")).conf("spark.sql.extensions", Submission.ICEBERG);
    try (RunningJob driver = without.driver()) {
      assertThat(requestsWithHook).isEqualTo(requests(driver, "without_hook"));
    }
    assertThat(requestsWithHook).hasSize(8).noneMatch(List::isEmpty);
  }

  /** The requests of each query and write. The catalog's cache is off, so none can hide. */
  private static List<List<String>> requests(RunningJob driver, String name) throws IOException {
    String namespace = "rest." + name;
    List<String> script = Pipeline.statements(namespace);
    driver.run(script.subList(0, 2));
    List<String> measured = new ArrayList<>(script.subList(2, 6));
    Stream.of(
            "UPDATE $.stock SET qty = 7 WHERE sku = 'a'",
            "DELETE FROM $.stock WHERE qty = 7",
            "INSERT OVERWRITE $.stock SELECT sku, units FROM $.arrivals",
            "REPLACE TABLE $.stock USING iceberg AS SELECT * FROM $.arrivals")
        .forEach(statement -> measured.add(statement.replace("$", namespace)));
    List<List<String>> requests = new ArrayList<>();
    for (String statement : measured) {
      int before = Catalogs.requests(rest).size();
      driver.run(statement);
      requests.add(
          Catalogs.requests(rest).stream()
              .skip(before)
              .map(request -> request.replace(name, "$"))
              .toList());
    }
    return requests;
  }

  private static Submission withCatalogs(Path home) throws IOException {
    Spark spark = Spark.underTest();
    List<Path> classPath =
        Stream.concat(spark.jars().stream(), Stream.of(spark.iceberg())).toList();
    String database = "jdbc:h2:mem:%s;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=true";
    return Submission.of(spark, home)
        .install(
            Programs.jar(classPath, "Vendor"),
            Artifacts.jar(Catalogs.H2),
            Artifacts.jar(
                "org.apache.iceberg:iceberg-aws-bundle:" + System.getProperty("iceberg.version")))
        .conf("spark.hadoop.fs.oss.impl", "example.Vendor$ObjectStore")
        .catalog("oss", Map.of("type", "hadoop", "warehouse", "oss://bucket" + home.resolve("oss")))
        .catalog(
            "rest",
            Map.of(
                "type",
                "rest",
                "uri",
                rest.uri(),
                "cache-enabled",
                false,
                // Iceberg sends its metrics from a thread of its own, at no fixed time.
                "rest-metrics-reporting-enabled",
                false))
        .catalog(
            "dlf",
            Map.of(
                "catalog-impl", "org.apache.iceberg.rest.RESTCatalog",
                "uri", rest.uri(),
                "warehouse", "shop_catalog",
                "rest.auth.type", "sigv4",
                "rest.auth.sigv4.delegate-auth-type", "none",
                "rest.signing-region", "cn-hangzhou",
                "rest.signing-name", "DlfNext",
                "rest.access-key-id", KEY_ID,
                "rest.secret-access-key", SECRET))
        .catalog(
            "jdbc",
            Map.of(
                "type", "jdbc", "uri", database.formatted("g"), "warehouse", home.resolve("jdbc")))
        .catalog(
            "vendor",
            Map.of(
                "catalog-impl",
                "example.Vendor$Catalog",
                "io-impl",
                "example.Vendor$FileIo",
                "uri",
                database.formatted("h"),
                "warehouse",
                home.resolve("vendor")));
  }
}
