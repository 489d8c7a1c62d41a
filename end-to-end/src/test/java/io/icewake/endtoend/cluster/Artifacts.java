package io.icewake.endtoend.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Jars from Maven, for processes that tests start. They are not this module's dependencies, since
 * they clash with each other and most builds need few of them.
 */
public final class Artifacts {
  private static final Path REPOSITORY = Path.of(System.getProperty("maven.repository"));
  private static final Path FOLDER = Path.of("target", "artifacts").toAbsolutePath();

  private Artifacts() {}

  /** One jar without its dependencies: {@code group:artifact:version[:classifier]}. */
  public static Path jar(String coordinates) throws IOException {
    String[] parts = coordinates.split(":", -1);
    String classifier = parts.length > 3 ? "-" + parts[3] : "";
    Path jar =
        REPOSITORY.resolve(
            Path.of(parts[0].replace('.', '/'), parts[1], parts[2])
                .resolve(parts[1] + "-" + parts[2] + classifier + ".jar"));
    if (!Files.exists(jar)) {
      resolve(dependency(coordinates, "*:*"));
    }
    return jar;
  }

  /** Jars with their dependencies. */
  public static List<Path> withDependencies(String... coordinates) throws IOException {
    StringBuilder dependencies = new StringBuilder();
    for (String each : coordinates) {
      dependencies.append(dependency(each, "none:none"));
    }
    return resolve(dependencies.toString());
  }

  public static List<Path> jarsIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
  }

  /** The command that runs the Maven which runs this build. */
  public static List<String> maven(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("maven.home"), "bin", "mvn").toString());
    command.addAll(List.of("-B", "-q", "-Dmaven.repo.local=" + REPOSITORY));
    command.addAll(List.of(arguments));
    return command;
  }

  private static String dependency(String coordinates, String excluded) {
    String[] parts = coordinates.split(":", -1);
    String[] exclusion = excluded.split(":", -1);
    return """
        <dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>
          <classifier>%s</classifier>
          <exclusions><exclusion><groupId>%s</groupId><artifactId>%s</artifactId></exclusion></exclusions>
        </dependency>
        """
        .formatted(
            parts[0],
            parts[1],
            parts[2],
            parts.length > 3 ? parts[3] : "",
            exclusion[0],
            exclusion[1]);
  }

  private static synchronized List<Path> resolve(String dependencies) throws IOException {
    Path folder = FOLDER.resolve(UUID.nameUUIDFromBytes(dependencies.getBytes(UTF_8)).toString());
    Path classPath = folder.resolve("class-path");
    // The tests run in two processes, and Maven's local repository is not safe for two writers.
    try (FileChannel lock =
        FileChannel.open(Files.createDirectories(FOLDER).resolve("lock"), CREATE, WRITE)) {
      lock.lock();
      if (!Files.exists(classPath)) {
        writeClassPath(dependencies, folder, classPath);
      }
    }
    return Stream.of(Files.readString(classPath).split(File.pathSeparator)).map(Path::of).toList();
  }

  private static void writeClassPath(String dependencies, Path folder, Path classPath)
      throws IOException {
    Files.writeString(
        Files.createDirectories(folder).resolve("pom.xml"),
        """
        <project><modelVersion>4.0.0</modelVersion>
        <groupId>test</groupId><artifactId>test</artifactId><version>1</version>
        <dependencies>%s</dependencies></project>
        """
            .formatted(dependencies));
    List<String> command =
        maven(
            "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
            "-DincludeScope=runtime",
            "-Dmdep.outputFile=" + classPath);
    try (Child maven = Child.start(folder, new ProcessBuilder(command))) {
      maven.awaitSuccess();
    }
  }
}
