package io.icewake.benchmarks.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types;

/**
 * The reading half of a REST catalog, which counts its requests. It keeps its tables in memory, so
 * that it takes little of the machine from the watcher.
 */
final class MemoryCatalog implements AutoCloseable {
  private static final int PER_NAMESPACE = 100;
  private static final Schema SCHEMA =
      new Schema(
          IntStream.rangeClosed(1, 30)
              .mapToObj(id -> optional(id, "column" + id, Types.StringType.get()))
              .toList());

  final AtomicIntegerArray loads;
  final AtomicLong listings = new AtomicLong();

  private final Map<Integer, TableMetadata> tables = new ConcurrentHashMap<>();
  private final AtomicLong lastSnapshot = new AtomicLong();
  private final HttpServer server;

  MemoryCatalog(int count) throws IOException {
    loads = new AtomicIntegerArray(count);
    for (int i = 0; i < count; i++) {
      tables.put(
          i,
          TableMetadata.newTableMetadata(
              SCHEMA, PartitionSpec.unpartitioned(), "s3://lake/t" + i, Map.of()));
    }
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
    server.createContext("/", this::answer);
    server.start();
  }

  String uri() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Returns the new snapshot's id. */
  long commit(int table, long time) {
    TableMetadata before = Objects.requireNonNull(tables.get(table));
    long id = lastSnapshot.incrementAndGet();
    String snapshot =
        """
        {"snapshot-id": %d, %s "sequence-number": %d, "timestamp-ms": %d, "manifest-list": "s3://lake/snap-%1$d.avro",
         "summary": {"operation": "append", "engine-name": "flink", "added-records": "1000", "added-data-files": "1"}}"""
            .formatted(
                id,
                before.currentSnapshot() == null
                    ? ""
                    : "\"parent-snapshot-id\": " + before.currentSnapshot().snapshotId() + ",",
                before.nextSequenceNumber(),
                time);
    TableMetadata after =
        TableMetadata.buildFrom(before)
            .setBranchSnapshot(SnapshotParser.fromJson(snapshot), "main")
            .discardChanges()
            .build();
    tables.put(table, after);
    return id;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = body(exchange.getRequestURI().toString().split("/", -1)).getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private String body(String[] path) {
    if (path.length == 6) {
      int table = Integer.parseInt(path[5].replaceFirst("\\?.*", ""));
      loads.incrementAndGet(table);
      return "{\"metadata\": "
          + TableMetadataParser.toJson(Objects.requireNonNull(tables.get(table)))
          + "}";
    } else if (path[2].startsWith("config")) {
      return "{\"defaults\": {}, \"overrides\": {}}";
    }
    listings.incrementAndGet();
    if (path.length == 3) {
      return IntStream.range(0, path[2].contains("parent=") ? 0 : tables.size() / PER_NAMESPACE)
          .mapToObj(namespace -> "[\"" + namespace + "\"]")
          .collect(joining(",", "{\"namespaces\": [", "]}"));
    }
    int first = Integer.parseInt(path[3]) * PER_NAMESPACE;
    return IntStream.range(first, first + PER_NAMESPACE)
        .mapToObj(table -> "{\"namespace\": [\"%s\"], \"name\": \"%d\"}".formatted(path[3], table))
        .collect(joining(",", "{\"identifiers\": [", "]}"));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
