package io.icewake.endtoend.erasure;

import static io.icewake.endtoend.erasure.PlantedHistory.VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.endtoend.Driver;
import io.icewake.endtoend.Line;
import io.icewake.endtoend.cluster.Catalogs;
import io.icewake.endtoend.console.Console;
import io.icewake.endtoend.console.Console.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A driver with four catalogs, and the comparison of an answer with a scan of the disk. */
abstract class ErasureFixture {
  static final String PLAIN =
      "USING iceberg TBLPROPERTIES ('write.parquet.compression-codec' = 'uncompressed')";

  @TempDir static Path folder;
  private static Catalogs.Server rest;
  static Driver spark;
  private static int markers;

  final List<String> ran = new ArrayList<>();
  String namespace;
  String ticket;
  private Path properties = folder.resolve("spark.conf");

  @BeforeAll
  static void start() throws IOException {
    rest = Catalogs.rest(Files.createDirectories(folder.resolve("rest")));
    Map<String, String> settings = new LinkedHashMap<>();
    for (String catalog : List.of("lake", "rest")) {
      settings.put("spark.sql.catalog." + catalog, "org.apache.iceberg.spark.SparkCatalog");
      settings.put("spark.sql.catalog." + catalog + ".cache-enabled", "false");
    }
    settings.put("spark.sql.catalog.cached", "org.apache.iceberg.spark.SparkCatalog");
    settings.put("spark.sql.catalog.cached.cache.expiration-interval-ms", "-1");
    settings.put("spark.sql.catalog.spark_catalog", "org.apache.iceberg.spark.SparkSessionCatalog");
    for (String catalog : List.of("lake", "cached")) {
      settings.put("spark.sql.catalog." + catalog + ".type", "hadoop");
      settings.put(
          "spark.sql.catalog." + catalog + ".warehouse", folder.resolve("lake").toString());
    }
    for (String catalog : List.of("rest", "spark_catalog")) {
      settings.put("spark.sql.catalog." + catalog + ".type", "rest");
      settings.put("spark.sql.catalog." + catalog + ".uri", rest.uri());
    }
    Files.write(
        folder.resolve("spark.conf"),
        settings.entrySet().stream().map(one -> one.getKey() + " " + one.getValue()).toList());
    Driver.Builder builder =
        Driver.on(Line.valueOf(System.getProperty("line", "SPARK_3_5")), folder)
            .conf("spark.icewake.sink.file.interval", "10ms")
            .conf("spark.sql.parquet.compression.codec", "uncompressed")
            .conf("spark.sql.codegen.wholeStage", "false");
    settings.forEach(builder::conf);
    spark = builder.start();
  }

  @AfterAll
  static void stop() {
    spark.close();
    rest.close();
  }

  void begin(String name, String tag) {
    namespace = name;
    ticket = tag;
    run("RESET spark.icewake.tag.ticket", "CREATE NAMESPACE " + name);
  }

  /** Makes a table whose one file has the value and another row. */
  void plant(String table) {
    sql(
        "CREATE TABLE %s %s AS VALUES (7, '%s'), (8, 'b') t(id, email)"
            .formatted(table, PLAIN, VALUE));
  }

  void erase(String table) {
    run(
        "SET spark.icewake.tag.ticket = " + ticket,
        "DELETE FROM " + table + " WHERE id = 7",
        "RESET spark.icewake.tag.ticket");
  }

  String metadataFileOf(String table) {
    return sql("SELECT max_by(file, timestamp) FROM " + table + ".metadata_log_entries")
        .replaceAll("[\\[\\]]", "");
  }

  /** From now on the command gets the settings of these catalogs only. */
  void configureOnly(String... catalogs) throws IOException {
    String wanted = "spark\\.sql\\.catalog\\.(%s)\\b.*".formatted(String.join("|", catalogs));
    properties =
        Files.write(
            folder.resolve("fewer.conf"),
            Files.readAllLines(folder.resolve("spark.conf")).stream()
                .filter(line -> line.matches(wanted))
                .toList());
  }

  /** Adds a record that Spark would not make. Its fields follow the status, in single quotes. */
  static void addRecord(String fields) throws IOException {
    UUID id = UUID.randomUUID();
    Files.writeString(
        folder.resolve("records/" + id + ".jsonl"),
        "{'kind':'STATEMENT','id':'%s','startTime':'%s','status':'SUCCEEDED',%s}%n"
            .formatted(id, Instant.now().truncatedTo(ChronoUnit.MILLIS), fields)
            .replace('\'', '"'));
  }

  /** Runs the printed statements, whether or not they finish the job. */
  void runStatements() throws Exception {
    awaitRecords();
    new ObjectMapper()
        .readTree(erasure("--format=json").out())
        .get("statements")
        .forEach(one -> sql(one.asText()));
  }

  /** Runs the printed statements, and checks the answer between them too. */
  void finish(String... options) throws Exception {
    JsonNode plan = check(options);
    ran.add("-- " + plan.get("remaining"));
    boolean purging = false;
    for (JsonNode statement : plan.get("statements")) {
      sql(statement.asText());
      purging =
          purging
              ? !statement.asText().endsWith("PURGE")
              : statement.asText().contains("register_table");
      if (!purging && !statement.asText().startsWith("ALTER")) {
        check(options);
      }
    }
    assertThat(check(options).get("remaining")).as(story()).isEmpty();
    assertThat(Disk.holders(namespaceFolder(), VALUE)).as(story()).isEmpty();
  }

  /** The answer, which must name each table whose folder has the value, and not the value. */
  JsonNode check(String... options) throws Exception {
    awaitRecords();
    Outcome outcome =
        erasure(
            Stream.concat(Stream.of(options), Stream.of("--format=json")).toArray(String[]::new));
    assertThat(outcome.out()).as(outcome.err()).isNotEmpty().doesNotContain(VALUE);
    JsonNode answer = new ObjectMapper().readTree(outcome.out());
    assertThat(outcome.code()).isEqualTo(answer.get("remaining").isEmpty() ? 0 : 3);
    List<String> listed = answer.get("remaining").findValuesAsText("table");
    Disk.holders(namespaceFolder(), VALUE)
        .forEach(
            (table, file) ->
                assertThat(listed).as(story() + file).contains(namespace + "." + table));
    return answer;
  }

  List<String> withRows() throws Exception {
    return places(check()).stream()
        .filter(place -> place.matches(".* (ROWS|PARTLY_ERASED|LOADED_AGAIN)"))
        .map(place -> place.substring(0, place.indexOf(' ')))
        .distinct()
        .toList();
  }

  static List<String> places(JsonNode answer) {
    List<String> places = new ArrayList<>();
    for (JsonNode one : answer.get("remaining")) {
      places.add(one.get("table").asText() + " " + one.get("kind").asText());
    }
    return places;
  }

  Outcome erasure(String... options) throws Exception {
    List<String> words = new ArrayList<>(List.of("erasure", "--tag=ticket=" + ticket));
    words.add("--from=" + folder.resolve("records"));
    words.add("--index=" + folder.resolve("index"));
    words.add("--properties-file=" + properties);
    words.addAll(List.of(options));
    return Console.call(words.toArray(String[]::new));
  }

  Path namespaceFolder() {
    return folder.resolve(
        namespace
            .replaceFirst("^(rest|spark_catalog)\\.", "rest/tables/")
            .replace("lake.", "lake/"));
  }

  static void awaitRecords() throws Exception {
    String marker = "marker" + "x".repeat(++markers);
    spark.sql("SELECT 1 AS " + marker);
    for (int i = 0; !isRecorded(marker); i++) {
      assertThat(i).as("waits for the records").isLessThan(3000);
      Thread.sleep(20);
    }
  }

  private static boolean isRecorded(String text) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("records"))) {
      for (Path file : files.filter(one -> one.toString().endsWith(".jsonl")).toList()) {
        if (new String(Files.readAllBytes(file), StandardCharsets.UTF_8).contains(text)) {
          return true;
        }
      }
      return false;
    } catch (NoSuchFileException | UncheckedIOException beingWritten) {
      return false;
    }
  }

  void run(String... statements) {
    Stream.of(statements).forEach(this::sql);
  }

  String sql(String statement) {
    ran.add(statement);
    try {
      String answer = spark.trySql(statement);
      assertThat(answer).as(story()).doesNotStartWith("failed");
      return answer;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String story() {
    return String.join(";\n", ran).replace("%", "%%") + "\n";
  }

  static Path pem(String kind, byte[] key) throws IOException {
    return Files.writeString(
        folder.resolve(kind + ".pem"),
        "-----BEGIN %1$s KEY-----%n%2$s%n-----END %1$s KEY-----%n"
            .formatted(kind, Base64.getEncoder().encodeToString(key)));
  }
}
