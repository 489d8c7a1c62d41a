package io.icewake.endtoend.openlineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Child;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Marquez and its PostgreSQL, on loopback. */
final class Marquez implements AutoCloseable {
  private static final Path DEBIAN_POSTGRES = Path.of("/usr/lib/postgresql");
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private final Deque<Child> processes = new ArrayDeque<>();
  private final int port = Child.freePort();

  Marquez(Path folder) throws IOException {
    Optional<Path> programs = postgres();
    String reason = "Marquez needs PostgreSQL: install Debian's package postgresql";
    assertThat(programs.isPresent() || !Boolean.parseBoolean(System.getenv("CI")))
        .as(reason)
        .isTrue();
    assumeTrue(programs.isPresent(), reason);
    try {
      startMarquez(folder, startPostgres(programs.orElseThrow(), folder));
    } catch (IOException | RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  JsonNode get(String path) throws IOException {
    try (InputStream in = URI.create(url() + "/api/v1/" + path).toURL().openStream()) {
      return new ObjectMapper().readTree(in);
    }
  }

  @Override
  public void close() {
    for (Child process : processes) {
      // PostgreSQL frees its shared memory only in an orderly exit.
      process.terminate();
      process.awaitExit();
    }
  }

  private static Optional<Path> postgres() throws IOException {
    if (!Files.isDirectory(DEBIAN_POSTGRES)) {
      return Optional.empty();
    }
    try (Stream<Path> versions = Files.list(DEBIAN_POSTGRES)) {
      return versions
          .map(version -> version.resolve("bin"))
          .filter(bin -> Files.exists(bin.resolve("initdb")))
          .max(Comparator.naturalOrder());
    }
  }

  private int startPostgres(Path programs, Path folder) throws IOException {
    Path data = Files.createDirectory(folder.resolve("postgres"));
    if (ROOT) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
      Files.setOwner(
          data,
          data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    try (Child initdb =
        asPostgres(
            folder, programs.resolve("initdb"), "-D postgres -U marquez -A trust -E UTF8 -N")) {
      initdb.awaitSuccess();
    }
    int databasePort = Child.freePort();
    String options = "-D postgres -F -h 127.0.0.1 --unix_socket_directories= -p " + databasePort;
    processes.push(asPostgres(folder, programs.resolve("postgres"), options));
    processes.element().awaitOutput("ready to accept connections");
    return databasePort;
  }

  /** PostgreSQL refuses to run as root. */
  private static Child asPostgres(Path folder, Path program, String options) throws IOException {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
    }
    command.add(program.toString());
    command.addAll(List.of(options.split(" ")));
    return Child.start(folder, new ProcessBuilder(command));
  }

  private void startMarquez(Path folder, int databasePort) throws IOException {
    Files.writeString(
        folder.resolve("marquez.yml"),
        """
        server:
          applicationConnectors: [{type: http, bindHost: 127.0.0.1, port: %d, httpCompliance: RFC7230_LEGACY}]
          adminConnectors: [{type: http, bindHost: 127.0.0.1, port: 0}]
        db:
          driverClass: org.postgresql.Driver
          url: jdbc:postgresql://127.0.0.1:%d/postgres
          user: marquez
          password: unused
        migrateOnStartup: true
        graphql: {enabled: false}
        search: {enabled: false}
        """
            .formatted(port, databasePort));
    Path jar = Artifacts.jar("io.github.marquezproject:marquez-api:0.50.0");
    List<String> arguments = List.of("marquez.MarquezApp", "server", "marquez.yml");
    processes.push(Child.start(folder, Child.java(folder, List.of(jar), arguments)));
    processes.element().await("Marquez", () -> get("namespaces").has("namespaces"));
  }
}
