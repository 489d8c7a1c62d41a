package io.icewake.sink.openlineage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;
import java.util.zip.GZIPInputStream;

/** An HTTP endpoint on loopback that keeps the events it accepts. */
public final class LineageServer implements AutoCloseable {
  /** An accepted request. */
  public record Request(String uri, Headers headers, JsonNode event) {}

  private final List<Request> accepted = new CopyOnWriteArrayList<>();
  private volatile ToIntFunction<JsonNode> status = event -> 201;
  private HttpServer server;
  private int port;

  public LineageServer() throws IOException {
    start();
  }

  /** Listens again, on the same port. */
  public void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    port = server.getAddress().getPort();
    server.createContext("/", this::handle);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public void answer(ToIntFunction<JsonNode> status) {
    this.status = status;
  }

  public List<Request> requests() {
    return List.copyOf(accepted);
  }

  public List<JsonNode> events() {
    return accepted.stream().map(Request::event).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (exchange.getRequestMethod().equals("GET")) {
        exchange.sendResponseHeaders(200, -1);
        return;
      }
      InputStream body = exchange.getRequestBody();
      if ("gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"))) {
        body = new GZIPInputStream(body);
      }
      JsonNode event = new ObjectMapper().readTree(body.readAllBytes());
      int code = status.applyAsInt(event);
      if (code < 300) {
        accepted.add(
            new Request(exchange.getRequestURI().toString(), exchange.getRequestHeaders(), event));
      }
      exchange.getResponseHeaders().add("Location", "/login");
      exchange.sendResponseHeaders(code, -1);
    }
  }
}
