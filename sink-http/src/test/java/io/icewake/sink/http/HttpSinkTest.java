package io.icewake.sink.http;

import static io.icewake.delivery.TestDriver.await;
import static io.icewake.delivery.TestDriver.gauge;
import static io.icewake.delivery.TestDriver.ids;
import static io.icewake.delivery.TestDriver.publish;
import static io.icewake.delivery.TestDriver.statement;
import static io.icewake.delivery.TestDriver.statementIds;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.delivery.Delivery;
import io.icewake.delivery.InvalidSettingException;
import io.icewake.delivery.TestDriver;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.codec.AvroCodec;
import io.icewake.model.codec.AvroRecord;
import io.icewake.model.codec.JsonCodec;
import io.icewake.model.trail.HashChain;
import io.icewake.model.trail.TrailVerifier;
import io.icewake.sink.http.TestCollector.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpSinkTest {
  private static final String PASSWORD = "changeit";

  @TempDir Path folder;
  private TestCollector server;
  private TestDriver driver;

  @BeforeEach
  void start() throws IOException {
    server = new TestCollector(null);
    driver = new TestDriver(folder).set("sinks", "http").set("sink.http.url", server.url());
    driver.set("flush.timeout", "1min").set("sink.http.interval", "10ms");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void postsBatchesOfLinesWithTheirLength(boolean gzip) throws IOException {
    driver.set("sink.http.gzip", gzip).set("sink.http.batchSize", "8k");
    driver.set("sink.http.token", "sesame").set("sink.http.authScheme", "Splunk");
    driver.set("sink.http.secretHeaders.X-Api-Key", "opens");
    driver.set("sink.http.headers.X-Team", "data").set("sink.http.interval", "5s").run(0, 200);

    assertThat(statementIds(server.records())).isEqualTo(ids(0, 200));
    assertTheChainHolds();
    assertThat(server.requests).hasSizeLessThan(30);
    for (Request request : server.requests) {
      assertThat(request.text()).endsWith("}\n").hasSizeLessThanOrEqualTo(8192);
      assertThat(request.headers().containsKey("Content-Encoding")).isEqualTo(gzip);
      assertThat(request.headers().getFirst("Content-Length")).isNotNull();
      assertThat(request.headers().get("Content-Type")).containsExactly("application/x-ndjson");
      assertThat(request.headers().get("Authorization")).containsExactly("Splunk sesame");
      assertThat(request.headers().get("X-Team")).containsExactly("data");
      assertThat(request.headers().get("X-Api-Key")).containsExactly("opens");
    }
  }

  @Test
  void avroMessagesFollowEachOther() throws IOException {
    driver.set("sink.http.format", "avro").run(0, 20);

    DatumReader<AvroRecord> reader = AvroCodec.datumReader();
    reader.setSchema(AvroCodec.schema());
    List<IcewakeRecord> records = new ArrayList<>();
    for (Request request : server.requests) {
      BinaryDecoder in = DecoderFactory.get().binaryDecoder(request.body().array(), null);
      while (!in.isEnd()) {
        in.skipFixed(10);
        records.add(reader.read(null, in).record());
      }
    }
    assertThat(statementIds(records)).isEqualTo(ids(0, 20));
  }

  @ParameterizedTest
  @ValueSource(ints = {302, 307, 400, 401, 404, 500, 503})
  void whatAnOutageLeavesArrivesWithTheNextDriverAndNoSecretIsStored(int status) throws Exception {
    server.status = body -> status;
    driver.set("sink.http.url", server.url() + "/sesame1?key=sesame2");
    driver.set("sink.http.token", "sesame3").set("sink.http.headers.X-Key", "sesame4");
    driver.set("sink.http.secretHeaders.X-Api-Key", "sesame5");
    driver.set("sink.http.interval", "1s");
    publishUntilAFailure(0, 20);

    assertThat(server.requests).isNotEmpty().allMatch(request -> request.uri().startsWith("/in"));
    for (Path file : files(folder)) {
      assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("sesame");
    }
    server.status = body -> 200;
    driver.set("flush.timeout", "1min").run(0, 0);
    assertThat(statementIds(server.records())).isEqualTo(ids(0, 20));
  }

  @Test
  void anErrorQuotesTheAnswerWithoutTheKeyOfAHeader() throws IOException {
    HttpPost request = new HttpPost(server.url());
    String key = "sesame".repeat(100);
    request.addHeader("Authorization", "Bearer " + key);
    BasicClassicHttpResponse response = new BasicClassicHttpResponse(401);
    response.setEntity(new StringEntity("Unknown key " + key));

    assertThat(new ErrorAnswer("siem", request, response))
        .hasMessage("siem answered 401 Unknown key (hidden)");
  }

  @Test
  void anErrorQuotesTheAnswerWithoutTheKeysInTheUrl() throws IOException {
    server.status = body -> 404;
    HttpPost request = new HttpPost(server.url() + "/sesame-in-the-path?key=sesame-in-the-query");
    try (CloseableHttpClient client = SinkHttpClient.open("siem", Duration.ofMinutes(1), null)) {
      assertThatThrownBy(() -> client.execute(request, response -> 0))
          .hasMessageStartingWith("siem answered 404 You sent /in/(hidden)?key=(hidden)");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void eachRecordArrivesOnceAndInOrderOrIsADeadLetter(long seed) throws IOException {
    Random random = new Random(seed);
    int limit = 2000 + random.nextInt(20_000);
    List<String> refused = ids(0, 300).stream().filter(id -> random.nextInt(40) == 0).toList();
    AtomicInteger count = new AtomicInteger();
    server.status =
        body -> {
          if (count.incrementAndGet() % 40 == 0) {
            return 429;
          }
          boolean isRefused = refused.stream().anyMatch(id -> body.contains('"' + id + '"'));
          return body.length() > limit ? 413 : isRefused ? 400 : 200;
        };
    driver.run(0, 300);

    assertThat(statementIds(server.records()))
        .isEqualTo(ids(0, 300).stream().filter(id -> !refused.contains(id)).toList());
    assertThat(statementIds(deadLetters())).isNotEmpty().isEqualTo(refused);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 413})
  void aServerThatRefusesEverythingMakesOnlyAFewDeadLetters(int status) throws Exception {
    server.status = body -> status;
    try (Delivery delivery = driver.start()) {
      for (int i = 0; i < 10; i++) {
        int before = server.requests.size();
        publish(delivery, i, i + 1);
        await("a request", () -> server.requests.size() > before);
      }
      await("a failure", () -> gauge(delivery, "sink.http.failures") > 0);
      server.status = body -> 200;
    }
    List<IcewakeRecord> all = new ArrayList<>(deadLetters());
    assertThat(all).hasSizeLessThanOrEqualTo(5);
    all.addAll(server.records());
    assertThat(statementIds(all)).hasSameElementsAs(ids(0, 10));
  }

  @Test
  void aServerThatIsMendedWithinABatchGetsAllOfIt() throws Exception {
    // The opening record goes at once, and would take the first statements into a small batch.
    try (Delivery delivery = driver.set("sink.http.interval", "5s").start()) {
      await("the opening record", () -> gauge(delivery, "sink.http.lag") == 0);
      server.status = body -> server.requests.size() < 30 ? 400 : 200;
      publish(delivery, 0, 40);
    }

    assertThat(statementIds(server.records())).containsExactlyInAnyOrderElementsOf(ids(0, 40));
  }

  @Test
  void aRecordThatIsTooLargeArrivesInShortFormAndIsKeptWhole() throws IOException {
    server.status = body -> body.length() > 5000 ? 413 : 200;
    String sql = "SELECT " + "a, ".repeat(20_000);
    try (Delivery delivery = driver.start()) {
      publish(delivery, 0, 3);
      delivery.publish(statement(3).toBuilder().sql(sql).build());
      publish(delivery, 4, 6);
    }
    assertThat(statementIds(server.records())).isEqualTo(ids(0, 6));
    assertThat(server.records().get(4).excerptOf().location()).contains("dead-letters");
    assertThat(deadLetters()).extracting(IcewakeRecord::sql).containsExactly(sql);
    assertTheChainHolds();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void staysAwayAsLongAsTheServerAsks(boolean asDate) throws Exception {
    server.retryAfter = asDate ? DateUtils.formatStandardDate(Instant.now().plusSeconds(3)) : "2";
    long start = System.nanoTime();
    server.status = body -> server.requests.isEmpty() ? 429 : 200;
    driver.run(0, 5);

    assertThat(Duration.ofNanos(server.requests.get(1).at() - start).toMillis())
        .isGreaterThan(1900);
    assertThat(statementIds(server.records())).isEqualTo(ids(0, 5));
  }

  @Test
  void aLongWaitDoesNotKeepTheDriverFromStopping() throws Exception {
    server.retryAfter = "999999999";
    server.status = body -> 503;
    publishUntilAFailure(0, 5);
    assertThat(server.requests).hasSize(1);

    server.status = body -> 200;
    driver.set("flush.timeout", "1min").run(0, 0);
    assertThat(statementIds(server.records())).isEqualTo(ids(0, 5));
  }

  @Test
  void trustsOnlyTheGivenCertificates() throws Exception {
    String keys = folder.resolve("keys.p12").toString();
    String pem = folder.resolve("ca.PEM").toString();
    String store = folder.resolve("trust.p12").toString();
    keytool(keys, "-genkeypair", "-keyalg", "EC", "-dname", "CN=a", "-ext", "san=ip:127.0.0.1");
    keytool(keys, "-exportcert", "-rfc", "-file", pem);
    keytool(store, "-importcert", "-noprompt", "-file", pem);
    char[] password = PASSWORD.toCharArray();
    server.close();
    server =
        new TestCollector(
            SSLContexts.custom().loadKeyMaterial(Path.of(keys), password, password).build());

    driver.set("sink.http.url", server.url());
    publishUntilAFailure(0, 2);
    assertThat(server.requests).isEmpty();
    driver.set("sink.http.trustStore", pem).set("flush.timeout", "1min").run(2, 4);
    driver.set("sink.http.trustStore", store).set("sink.http.trustStorePassword", PASSWORD);
    driver.run(4, 6);
    assertThat(statementIds(server.records())).containsExactlyInAnyOrderElementsOf(ids(0, 6));
  }

  @ParameterizedTest
  @CsvSource({
    "url, , sink.http.url is not set",
    "url, siem:8088/sesame, a URL such as",
    "url, http://me:sesame@127.0.0.1/, without a user or password",
    "url, http://127.0.0.1/ sesame, a URL such as",
    "token, 'sesame\nHost: other', one line",
    "headers.X-Key, 'sesame\r\nHost: other', headers.X-Key",
    "headers.content-length, 7, does not set itself",
    "headers.authorization, sesame, left out beside"
  })
  void aWrongSettingIsNamedAtStartUp(String key, String value, String message) {
    driver.set("sink.http.token", "sesame").set("sink.http." + key, value);

    assertThatThrownBy(driver::start)
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("sesame");
  }

  private void publishUntilAFailure(int from, int to) throws Exception {
    try (Delivery delivery = driver.set("flush.timeout", "200ms").start()) {
      publish(delivery, from, to);
      await("a failure", () -> gauge(delivery, "sink.http.failures") > 0);
    }
  }

  private void assertTheChainHolds() throws IOException {
    TrailVerifier verifier = new TrailVerifier(HashChain.UNKEYED);
    for (String line : server.lines()) {
      byte[] json = line.getBytes(UTF_8);
      verifier.add(JsonCodec.decode(json), json, "server", 0);
    }
    assertThat(verifier.report().findings())
        .extracting(finding -> finding.problem().name())
        .isSubsetOf("EXCERPT");
  }

  private List<IcewakeRecord> deadLetters() throws IOException {
    List<IcewakeRecord> records = new ArrayList<>();
    for (Path file : files(folder)) {
      if (file.toString().contains("dead-letters") && file.toString().endsWith(".jsonl")) {
        records.add(JsonCodec.decode(Files.readAllBytes(file)));
      }
    }
    return records;
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static void keytool(String store, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of(arguments));
    command.addAll(List.of("-keystore", store, "-storepass", PASSWORD));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
