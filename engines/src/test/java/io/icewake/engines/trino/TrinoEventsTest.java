package io.icewake.engines.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.icewake.engines.Publisher;
import io.icewake.engines.Sunk;
import io.icewake.model.ChangeType;
import io.icewake.model.DatasetType;
import io.icewake.model.Derivation;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Omission;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.model.Source;
import io.icewake.model.Status;
import io.icewake.model.Write;
import io.icewake.testing.KafkaBroker;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Replays what the two listeners of Trino 476 sent, in all but one event of each without the
 * details of its stages. Each text in the queries has "canary".
 */
class TrinoEventsTest {
  private static final String TOKEN = "0123456789abcdef";
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static List<String> events;
  private static List<IcewakeRecord> records;
  private static String published;

  @TempDir Path folder;
  private final List<String> log = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void replayTwice(@TempDir Path shared) throws Exception {
    events = captured("events-476");
    Sunk sunk = new Sunk(shared);
    try (Publisher publisher = new Publisher(sunk.settings(), "icewake trino");
        EventServer server = serve(sunk, publisher, Map.of())) {
      for (String event : events) {
        assertThat(post(server, event, TOKEN).body()).isEmpty();
        assertThat(post(server, event, TOKEN).statusCode()).isEqualTo(200);
      }
    }
    records = sunk.records();
    published = sunk.text();
  }

  private static List<String> captured(String name) throws IOException {
    try (InputStream in =
        new GZIPInputStream(
            TrinoEventsTest.class.getResourceAsStream("/trino/" + name + ".jsonl.gz"))) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }

  private static EventServer serve(Sunk sunk, Publisher publisher, Map<String, String> catalogs)
      throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    return new EventServer(
        address, new Intake(sunk.settings(), catalogs, publisher), TOKEN::equals, line -> {});
  }

  private static HttpResponse<String> post(EventServer server, String body, String token)
      throws Exception {
    return CLIENT.send(
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + "/"))
            .header("Authorization", "Bearer " + token)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static IcewakeRecord of(String start) {
    return records.stream()
        .filter(record -> record.sql().startsWith(start))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> sources(Write write, int column) {
    return write.columns().get(column).sources().stream()
        .map(one -> one.dataset() + "." + one.column())
        .toList();
  }

  @Test
  void eachQueryHasOneRecordWithoutAValue() {
    assertThat(records)
        .hasSameSizeAs(events)
        .allMatch(one -> one.engine().equals("trino") && one.user().equals("ana"));
    assertThat(published)
        .doesNotContainIgnoringCase("canary")
        .doesNotContain("4711.42", "country=DE");
    assertThat(of("UPDATE").sql()).isEqualTo("UPDATE mailing SET total = ? WHERE id = ?");
    assertThat(records.stream().map(one -> one.operation().name()))
        .containsExactly(
            ("CREATE_NAMESPACE CREATE_TABLE CREATE_TABLE INSERT INSERT QUERY CREATE_TABLE_AS_SELECT"
                    + " CREATE_VIEW QUERY INSERT UPDATE MERGE DELETE DELETE QUERY QUERY QUERY OTHER QUERY"
                    + " QUERY QUERY ALTER_TABLE ALTER_TABLE DESCRIBE SHOW EXPLAIN INSERT QUERY SET"
                    + " CREATE_TABLE_AS_SELECT REPLACE_TABLE_AS_SELECT CREATE_TABLE_AS_SELECT RENAME_TABLE"
                    + " TRUNCATE DROP_TABLE DROP_VIEW QUERY CREATE_TABLE")
                .split(" ", -1));
  }

  @Test
  void aQueryHasItsColumnsAndSnapshot() {
    IcewakeRecord query = of("SELECT \"email\"");
    assertThat(query.clientAddress()).isEqualTo("127.0.0.1");
    Read read = query.reads().get(0);
    assertThat(read.name()).isEqualTo("lake.shop.customers");
    assertThat(read.type()).isEqualTo(DatasetType.ICEBERG);
    assertThat(read.columns()).containsExactly("country", "email", "home");
    assertThat(read.snapshotIds()).containsExactly("6093901992948534445");
    assertThat(read.refs()).containsExactly("main");
    assertThat(of("SELECT * FROM orders FOR").reads().get(0).refs()).isEmpty();
    assertThat(of("SELECT snapshot_id").reads())
        .extracting(Read::name, Read::metadataTables)
        .containsExactly(tuple("lake.shop.customers", List.of("snapshots")));
    assertThat(of("SELECT id FROM contacts").reads())
        .extracting(Read::name, Read::views)
        .containsExactly(tuple("lake.shop.customers", List.of("lake.shop.contacts")));
    assertThat(of("SHOW").reads()).isEmpty();
  }

  @Test
  void lineageIsExactWhereTrinoHasItAndElseSaysSo() {
    Write mailing = of("CREATE TABLE lake.shop.mailing").writes().get(0);
    assertThat(sources(mailing, 1)).containsExactly("lake.shop.customers.email");
    assertThat(sources(mailing, 2)).containsExactly("lake.shop.orders.amount");
    Write throughView = of("INSERT INTO mailing").writes().get(0);
    assertThat(sources(throughView, 1)).contains("lake.shop.customers.email");
    assertThat(throughView.columns().get(1).sources())
        .extracting(Source::how)
        .containsOnly(Derivation.OPAQUE);
    IcewakeRecord merge = of("MERGE");
    assertThat(merge.reads())
        .extracting(Read::name, Read::onlyAsTarget)
        .containsExactly(tuple("lake.shop.customers", false), tuple("lake.shop.mailing", true));
    assertThat(merge.incomplete())
        .extracting(Omission::part)
        .contains(Part.COLUMNS, Part.SNAPSHOTS);
  }

  @Test
  void whatTrinoDoesNotFollowIsNotTakenForAConstant() throws Exception {
    Sunk sunk = new Sunk(folder);
    try (Publisher publisher = new Publisher(sunk.settings(), "icewake trino");
        EventServer server = serve(sunk, publisher, Map.of())) {
      for (String event : captured("untraced-events-476")) {
        assertThat(post(server, event, TOKEN).statusCode()).isEqualTo(200);
      }
    }
    assertThat(sunk.records()).hasSize(12);
    for (IcewakeRecord record : sunk.records()) {
      List<Part> unknown = record.incomplete().stream().map(Omission::part).toList();
      if (record.sql().contains("table_changes")) {
        assertThat(unknown).contains(Part.TABLES);
      } else if (record.sql().startsWith("CREATE TABLE tp")) {
        assertThat(sources(record.writes().get(0), 1)).isEmpty();
        assertThat(unknown).doesNotContain(Part.TABLES, Part.COLUMNS);
      } else {
        assertThat(unknown).as(record.sql()).contains(Part.COLUMNS).doesNotContain(Part.TABLES);
        assertThat(sources(record.writes().get(0), 0))
            .as(record.sql())
            .containsAnyOf("lake.s.cust.phone", "lake.k.src.ssn", "lake.k.arr.r");
      }
    }
  }

  @Test
  void theTextNamesTheTargetsThatTheEventLacks() {
    assertThat(of("TRUNCATE").writes().get(0).name()).isEqualTo("lake.shop.orders");
    assertThat(of("ALTER TABLE \"odd").changes())
        .extracting("type", "before", "after")
        .containsExactly(
            tuple(ChangeType.TABLE_RENAMED, "lake.shop.`odd-name`", "lake.shop.renamed"));
    assertThat(of("DROP VIEW").changes().get(0).type()).isEqualTo(ChangeType.VIEW_DROPPED);
    assertThat(of("CREATE TABLE IF NOT").writes().get(0).skipped()).isTrue();
    assertThat(of("CREATE TABLE IF NOT").changes()).isEmpty();
    assertThat(of("EXPLAIN INSERT").writes()).isEmpty();
  }

  @Test
  void aFailureHasItsNameAndSaysWhenItsTablesAreUnknown() {
    assertThat(of("SELECT CAST").error().errorClass()).isEqualTo("INVALID_CAST_ARGUMENT");
    assertThat(of("SELECT CAST").reads()).hasSize(1);
    assertThat(of("SELECT nothing").status()).isEqualTo(Status.FAILED);
    assertThat(of("SELECT nothing").incomplete())
        .extracting(Omission::part)
        .containsExactly(Part.TABLES);
  }

  @Test
  void whatIsNoEventIsRefusedAndCatalogsAreMapped() throws Exception {
    Sunk sunk = new Sunk(folder);
    String denied =
        captured("kafka-events-476").stream()
            .filter(one -> one.contains("PERMISSION_DENIED"))
            .findAny()
            .orElseThrow();
    try (Publisher publisher = new Publisher(sunk.settings(), "icewake trino");
        EventServer server = serve(sunk, publisher, Map.of("iceberg", "prod"))) {
      assertThat(post(server, denied, "wrong").statusCode()).isEqualTo(401);
      for (String body :
          List.of(
              "",
              "null",
              "[]",
              "{}",
              "canary",
              denied + "{}",
              denied.substring(0, 500),
              denied.replace("\"queryId\"", "\"x\""),
              denied.replace("\"createTime\":\"", "\"createTime\":\"canary"))) {
        HttpResponse<String> response = post(server, body, TOKEN);
        assertThat(response.statusCode()).as(body).isEqualTo(400);
        assertThat(response.body()).doesNotContain("canary").startsWith("this is no event");
      }
      assertThat(post(server, " ".repeat(Intake.MAX_BYTES + 1), TOKEN).statusCode()).isEqualTo(413);
      assertThat(post(server, denied, TOKEN).statusCode()).isEqualTo(200);
    }
    assertThat(sunk.records())
        .extracting(
            IcewakeRecord::status,
            IcewakeRecord::operation,
            one -> one.reads().get(0).name(),
            one -> one.reads().get(0).columns())
        .containsExactly(tuple(Status.DENIED, Operation.QUERY, "prod.shop.people", List.of()));
  }

  @Test
  void anEventThatTheJournalCannotTakeIsNotAcknowledged() throws Exception {
    Sunk sunk = new Sunk(folder);
    Files.writeString(folder.resolve("journal"), "a file in the folder's place");
    try (Publisher publisher = new Publisher(sunk.settings(), "icewake trino");
        EventServer server = serve(sunk, publisher, Map.of())) {
      assertThat(post(server, events.get(0), TOKEN).statusCode()).isEqualTo(503);
    }
  }

  @Test
  void aTopicGivesARecordForEachQuery() throws Exception {
    List<String> messages = captured("kafka-events-476");
    Sunk sunk = new Sunk(folder);
    ExecutorService thread = Executors.newSingleThreadExecutor();
    try (KafkaBroker broker = KafkaBroker.start(folder.resolve("broker"));
        KafkaProducer<String, String> producer =
            new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.address()),
                new StringSerializer(),
                new StringSerializer());
        Publisher publisher = new Publisher(sunk.settings(), "icewake trino")) {
      producer.send(new ProducerRecord<>("queries", "no event")).get();
      for (String message : messages) {
        producer.send(new ProducerRecord<>("queries", message)).get();
      }
      EventTopic topic = new EventTopic("kafka://" + broker.address() + "/queries", Map.of());
      Future<?> reading =
          thread.submit(
              () -> {
                topic.read(new Intake(sunk.settings(), Map.of(), publisher), log::add);
                return null;
              });
      for (int i = 0;
          i < 600 && !reading.isDone() && sunk.records().size() < messages.size();
          i++) {
        Thread.sleep(100);
      }
      thread.shutdownNow();
      assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }
    assertThat(sunk.records()).hasSameSizeAs(messages);
    assertThat(sunk.text()).doesNotContain("canary");
    assertThat(sunk.records())
        .filteredOn(one -> one.sql().startsWith("COMMENT"))
        .extracting(IcewakeRecord::operation, one -> one.writes().get(0).name())
        .containsOnly(tuple(Operation.ALTER_TABLE, "iceberg.shop.people"))
        .hasSize(2);
    assertThat(log).singleElement().asString().startsWith("skipped offset 0");
  }
}
