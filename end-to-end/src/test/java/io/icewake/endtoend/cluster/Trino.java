package io.icewake.endtoend.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real Trino with the catalog `iceberg`, which sends its events by HTTP and to the topic
 * `queries`. The user `eve` may read no table.
 */
public record Trino(Child process, int port) implements AutoCloseable {
  private static final String VERSION = "476";
  private static final List<String> PLUGINS =
      List.of("iceberg", "http-event-listener", "kafka-event-listener");
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public static Trino start(Path folder, String rest, String listener, String broker)
      throws IOException {
    String java = System.getenv("JAVA25_HOME");
    assertThat(java).as("JAVA25_HOME must name a JDK for Trino").isNotNull();
    int port = Child.freePort();
    Path etc = folder.resolve("etc");
    write(
        etc.resolve("config.properties"),
        "node-scheduler.include-coordinator=true",
        "http-server.http.port=" + port,
        "discovery.uri=http://127.0.0.1:" + port,
        "web-ui.enabled=false",
        "event-listener.config-files="
            + etc.resolve("http.properties")
            + ","
            + etc.resolve("kafka.properties"));
    write(
        etc.resolve("node.properties"),
        "node.environment=test",
        "node.internal-address=127.0.0.1",
        "node.bind-ip=127.0.0.1",
        "node.data-dir=" + folder);
    write(
        etc.resolve("jvm.config"),
        "-Xmx2G",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseG1GC",
        "-Djdk.attach.allowAttachSelf=true");
    write(
        etc.resolve("catalog/iceberg.properties"),
        "connector.name=iceberg",
        "iceberg.catalog.type=rest",
        "iceberg.rest-catalog.uri=" + rest,
        "iceberg.expire-snapshots.min-retention=0s",
        "fs.hadoop.enabled=true");
    write(
        etc.resolve("http.properties"),
        "event-listener.name=http",
        "http-event-listener.log-completed=true",
        "http-event-listener.connect-ingest-uri=" + listener,
        "http-event-listener.connect-retry-count=10");
    write(
        etc.resolve("kafka.properties"),
        "event-listener.name=kafka",
        "kafka-event-listener.broker-endpoints=" + broker,
        "kafka-event-listener.completed-event.topic=queries",
        "kafka-event-listener.publish-created-event=false");
    write(
        etc.resolve("access-control.properties"),
        "access-control.name=file",
        "security.config-file=" + etc.resolve("rules.json"));
    write(
        etc.resolve("rules.json"),
        """
        {"tables": [{"user": "eve", "privileges": []},
                    {"privileges": ["SELECT", "INSERT", "UPDATE", "DELETE", "OWNERSHIP", "GRANT_SELECT"]}]}""");
    ProcessBuilder server =
        new ProcessBuilder(
            home().resolve("bin/launcher").toString(), "run", "--etc-dir", etc.toString());
    server.environment().put("JAVA_HOME", java);
    server.environment().merge("PATH", java + "/bin", (path, own) -> own + ":" + path);
    server.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    return new Trino(Child.start(folder, server).awaitOutput("SERVER STARTED"), port);
  }

  private static void write(Path file, String... lines) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, List.of(lines));
  }

  private static Path home() throws IOException {
    Path folder = Path.of("target", "trino").toAbsolutePath();
    Path home = folder.resolve("trino-server-" + VERSION);
    if (Files.notExists(folder.resolve("done"))) {
      run(
          folder,
          Artifacts.maven(
              "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy",
              "-Dartifact=io.trino:trino-server:" + VERSION + ":tar.gz",
              "-DoutputDirectory=" + folder));
      run(folder, List.of("tar", "-xzf", home + ".tar.gz"));
      Files.delete(Path.of(home + ".tar.gz"));
      Path unused = Files.createTempDirectory(folder, "unused");
      try (Stream<Path> plugins = Files.list(home.resolve("plugin"))) {
        for (Path plugin : plugins.toList()) {
          if (!PLUGINS.contains(plugin.getFileName().toString())) {
            Files.move(plugin, unused.resolve(plugin.getFileName()));
          }
        }
      }
      Files.createFile(folder.resolve("done"));
    }
    return home;
  }

  private static void run(Path folder, List<String> command) throws IOException {
    try (Child child = Child.start(folder, new ProcessBuilder(command))) {
      child.awaitSuccess();
    }
  }

  /** Runs a statement in the schema `shop`, and returns its error or the empty text. */
  public String run(String user, String sql) throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/statement"))
            .headers("X-Trino-User", user, "X-Trino-Catalog", "iceberg", "X-Trino-Schema", "shop")
            .POST(HttpRequest.BodyPublishers.ofString(sql));
    while (true) {
      JsonNode page =
          new ObjectMapper()
              .readTree(CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString()).body());
      if (!page.has("nextUri")) {
        return page.at("/error/message").asText();
      }
      request.uri(URI.create(page.get("nextUri").asText())).GET();
    }
  }

  @Override
  public void close() {
    process.close();
  }
}
