package io.icewake.benchmarks.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPInputStream;

/**
 * Posts the largest captured event under ever new query ids, four at a time: EMPTY_FOLDER EVENTS.
 */
public final class TrinoBenchmark {
  private static final Path CAPTURED =
      Path.of("engines/src/test/resources/trino/kafka-events-476.jsonl.gz");

  private TrinoBenchmark() {}

  public static void main(String[] args) throws Exception {
    int count = Integer.parseInt(args[1]);
    JsonNode event;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(CAPTURED))) {
      String largest =
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .max(Comparator.comparing(String::length))
              .orElseThrow();
      event = new ObjectMapper().readTree(largest).get("eventPayload");
    }
    String[] around = event.toString().split(event.at("/metadata/queryId").asText(), 2);
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    try (RunningCommand trino = new RunningCommand(args[0], "trino", "--port=0")) {
      URI address = URI.create(trino.nextLine().replaceFirst(".* at (http\\S+) .*", "$1"));
      long start = System.nanoTime();
      Deque<CompletableFuture<?>> underWay = new ArrayDeque<>();
      for (int i = 0; i < count; i++) {
        HttpRequest post =
            HttpRequest.newBuilder(address)
                .POST(HttpRequest.BodyPublishers.ofString(around[0] + i + around[1]))
                .build();
        underWay.add(client.sendAsync(post, HttpResponse.BodyHandlers.discarding()));
        if (underWay.size() == 4) {
          underWay.remove().join();
        }
      }
      underWay.forEach(CompletableFuture::join);
      double seconds = (System.nanoTime() - start) / 1e9;
      long peak = trino.peakMebibytes();
      Thread.sleep(3000);
      AtomicInteger records = new AtomicInteger();
      trino.readNew(line -> records.addAndGet(line.contains("\"STATEMENT\"") ? 1 : 0));
      System.out.printf(
          "%.0f events of %d KB a second, in %d MiB; %d records%n",
          count / seconds, event.toString().length() / 1000, peak, records.get());
    }
  }
}
