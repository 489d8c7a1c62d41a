package io.icewake.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.delivery.TestDriver.Contents;
import io.icewake.endtoend.console.Console;
import io.icewake.model.Status;
import io.icewake.model.codec.AvroCodec;
import io.icewake.model.codec.JsonCodec;
import io.icewake.sink.openlineage.LineageServer;
import io.icewake.testing.KafkaBroker;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each release's files, messages, journal and spool give the JSON lines that it wrote itself. */
@ParameterizedClass
@EnumSource(Release.class)
class ReleasedRecordsTest {
  private static KafkaBroker broker;

  private final Release release;
  @TempDir Path sample;

  ReleasedRecordsTest(Release release) {
    this.release = release;
  }

  record Message(String topic, String key, Map<String, String> headers, String value) {
    byte[] bytes() {
      return Base64.getDecoder().decode(value);
    }
  }

  @BeforeAll
  static void startBroker(@TempDir Path folder) throws Exception {
    broker = KafkaBroker.start(folder);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void copySample() throws IOException {
    release.copyTo(sample);
  }

  @Test
  void filesInJsonAndAvro() throws Exception {
    assertThat(lines("json")).hasSize(4);
    for (String format : List.of("json", "avro")) {
      assertThat(read(sample.resolve(format))).isEqualTo(lines("json"));
      assertThat(Console.output(0, "verify", sample.resolve(format))).contains("4 records");
    }
    assertThat(
            Console.output(
                0, "verify", sample.resolve("keyed"), "--key-file", sample + "/chain.key"))
        .contains("3 records");
  }

  /** The sample has every field, but only one symbol of each enum. */
  @Test
  void noFieldOrSymbolOfItsSchemaIsGone() throws IOException {
    Path file = Release.files(sample.resolve("avro")).get(0);
    try (DataFileReader<Object> avro =
        new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
      assertThat(names(avro.getSchema()))
          .contains("IcewakeRecord.hash", "Operation.MERGE")
          .isSubsetOf(names(AvroCodec.schema()));
    }
  }

  @Test
  void messagesAndTheirDeadLetters() throws Exception {
    List<Message> messages = new ArrayList<>();
    for (String line : Files.readAllLines(sample.resolve("kafka.jsonl"))) {
      messages.add(new ObjectMapper().readValue(line, Message.class));
    }
    produce(messages);

    for (String topic : List.of("json", "audit", "lineage", "metadata")) {
      assertThat(read(topic(topic))).isNotEmpty().isEqualTo(values(messages, topic));
    }
    assertThat(read(topic("avro")).get(1)).isEqualTo(lines("json").get(1));
    for (String format : List.of("json", "avro")) {
      Path deadLetters =
          sample.resolve("refused/dead-letters").resolve(format.equals("json") ? "kafka" : "kavro");
      assertThat(read(deadLetters)).containsExactly(lines("json").get(2));
      assertThat(Console.output(0, "verify", topic(format))).contains("4 records", "excerpt");
      assertThat(Console.output(0, "verify", topic(format), deadLetters))
          .contains("1 redelivered: no fault")
          .doesNotContain("excerpt");
    }
  }

  @Test
  void theJournalOfADriverThatWasKilledDuringAWrite() throws Exception {
    List<String> beforeTheKill = lines("journaled");
    replay("journal", "no-spool");

    for (String sink : List.of("journaled", "late-json", "late-avro")) {
      assertThat(read(sample.resolve(sink)))
          .hasSize(4)
          .startsWith(beforeTheKill.toArray(String[]::new));
      Contents delivered = Trail.read(sample.resolve(sink));
      assertThat(delivered.statementIds()).containsExactly("journaled", "under-way");
      assertThat(delivered.records.get(2).status()).isEqualTo(Status.UNKNOWN);
      assertThat(delivered.findings()).containsExactly("RECOVERED 3-3");
    }
  }

  @Test
  void theSpoolOfEachTypeOfSink() throws Exception {
    try (LineageServer server = new LineageServer()) {
      redirectSpool(URI.create(server.url()).getAuthority());
      // Its transport's settings are secret, so the spool has none.
      replay(
          "no-journal",
          "spool",
          "--conf=spark.icewake.sinks=openlineage",
          "--conf=spark.icewake.sink.openlineage.transport.url=" + server.url());

      assertThat(read(sample.resolve("records"))).hasSize(3).isEqualTo(lines("spooled"));
      assertThat(read(topic("late"))).isEqualTo(lines("spooled"));
      assertThat(Trail.read(topic("late-audit")).statementIds()).containsExactly("spooled");
      assertThat(server.events())
          .anyMatch(event -> event.at("/run/facets/icewake/recordId").asText().equals("spooled"));
      assertThat(Release.files(sample.resolve("spool")))
          .noneMatch(file -> file.toString().endsWith(".spool"));
    }
  }

  /**
   * Puts this test's folder, servers and topics in the place of those that the spool names, and
   * files each destination as the release would have: under the hash of its first line.
   */
  private void redirectSpool(String lineageServer) throws IOException {
    Path spool = sample.resolve("spool/v1");
    for (String id : spool.toFile().list()) {
      Path file = spool.resolve(id).resolve("destination");
      String old = Files.readString(file);
      String server = old.startsWith("kafka") ? broker.address() : lineageServer;
      String text =
          old.replace("/dev/null", sample.toString())
              .replace("%2Fdev%2Fnull", URLEncoder.encode(sample.toString(), UTF_8))
              .replaceAll("127\\.0\\.0\\.1:\\d+", server)
              .replaceAll("127\\.0\\.0\\.1%3A\\d+", URLEncoder.encode(server, UTF_8))
              .replaceAll("(?<=[/= ])late\\b", release + "late");
      Files.writeString(file, text);
      UUID newId = UUID.nameUUIDFromBytes(text.lines().findFirst().orElseThrow().getBytes(UTF_8));
      Files.move(file.getParent(), spool.resolve(newId.toString().replace("-", "")));
    }
  }

  private void replay(String journal, String spool, String... options) throws Exception {
    List<Object> words = new ArrayList<>(List.of("replay", "--spool", sample.resolve(spool)));
    words.add("--journal=" + Files.createDirectories(sample.resolve(journal)));
    Release.mount(sample).forEach((key, value) -> words.add("--conf=" + key + "=" + value));
    words.addAll(List.of(options));
    Console.output(0, words.toArray());
  }

  private void produce(List<Message> messages) throws Exception {
    Map<String, Object> settings = Map.of("bootstrap.servers", broker.address());
    try (Producer<String, byte[]> producer =
        new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer())) {
      for (Message message : messages) {
        ProducerRecord<String, byte[]> sent =
            new ProducerRecord<>(release + message.topic(), message.key(), message.bytes());
        message.headers().forEach((key, value) -> sent.headers().add(key, value.getBytes(UTF_8)));
        producer.send(sent).get();
      }
    }
  }

  private static List<String> values(List<Message> messages, String topic) {
    return messages.stream()
        .filter(message -> message.topic().equals(topic))
        .map(message -> new String(message.bytes(), UTF_8))
        .toList();
  }

  /** The releases share a broker, so each has topics of its own. */
  private String topic(String name) {
    return "kafka://" + broker.address() + "/" + release + name;
  }

  private List<String> lines(String folder) throws IOException {
    return Records.lines(sample.resolve(folder));
  }

  /** Written again from the decoded records, so that a field which was not decoded is missed. */
  private static List<String> read(Object source) throws IOException {
    Contents contents = Trail.read(source);
    assertThat(contents.damage).isEmpty();
    return contents.records.stream()
        .map(each -> new String(JsonCodec.encode(each), UTF_8))
        .toList();
  }

  private static List<String> names(Schema type) {
    List<String> names = new ArrayList<>();
    switch (type.getType()) {
      case RECORD -> {
        for (Schema.Field field : type.getFields()) {
          names.add(type.getName() + "." + field.name());
          names.addAll(names(field.schema()));
        }
      }
      case ENUM -> type.getEnumSymbols().forEach(each -> names.add(type.getName() + "." + each));
      case UNION -> type.getTypes().forEach(each -> names.addAll(names(each)));
      case ARRAY -> names.addAll(names(type.getElementType()));
      default -> {}
    }
    return names;
  }
}
