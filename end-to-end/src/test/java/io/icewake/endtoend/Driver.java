package io.icewake.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * A real driver process with the packaged jar, on local Spark with the Hadoop catalog `lake`. Its
 * home, warehouse, `journal` and `records` are in the test's folder.
 */
public final class Driver implements AutoCloseable {
  public static final String ICEBERG_EXTENSION =
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";

  private final Process process;
  private final Path log;
  private final Writer in;
  private final BufferedReader out;

  private Driver(Process process, Path log) {
    this.process = process;
    this.log = log;
    this.in = process.outputWriter(UTF_8);
    this.out = process.inputReader(UTF_8);
  }

  public static Builder on(Line line, Path folder) {
    return new Builder(line, folder);
  }

  /** Runs a one-line statement that must succeed, and returns its rows as text. */
  public String sql(String statement) throws IOException {
    String answer = trySql(statement);
    assertThat(answer).as(statement).doesNotStartWith(SqlShell.FAILED);
    return answer;
  }

  /** Returns the rows as text, or `failed: ` and the exception. */
  public String trySql(String statement) throws IOException {
    send(statement);
    return nextAnswer();
  }

  /** Starts a statement without waiting for it. */
  public void send(String statement) throws IOException {
    in.write(statement + "\n");
    in.flush();
  }

  public String nextAnswer() throws IOException {
    for (String line = out.readLine(); line != null; line = out.readLine()) {
      if (line.startsWith(SqlShell.ANSWER)) {
        return line.substring(SqlShell.ANSWER.length());
      }
    }
    throw new AssertionError("The driver has ended:\n" + log());
  }

  /** Ends the driver through `spark.stop()`, and returns its exit code. */
  public int stop() throws IOException, InterruptedException {
    in.close();
    return waitForExit();
  }

  /** Ends the driver through `System.exit`. */
  public int exit() throws IOException, InterruptedException {
    send(SqlShell.EXIT);
    return waitForExit();
  }

  /** Sends SIGTERM. */
  public int terminate() throws IOException, InterruptedException {
    process.toHandle().destroy();
    return waitForExit();
  }

  /** Sends SIGKILL. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** What the driver has written to its standard error. */
  public String log() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() {
    kill();
  }

  private int waitForExit() throws IOException, InterruptedException {
    if (!process.waitFor(5, TimeUnit.MINUTES)) {
      throw new AssertionError("The driver did not end:\n" + log());
    }
    return process.exitValue();
  }

  /** The settings and class path of a driver. */
  public static final class Builder {
    private final Line line;
    private final Path folder;
    private final List<Path> classPath = new ArrayList<>();
    private final Map<String, String> conf = new LinkedHashMap<>();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private Class<?> program = SqlShell.class;

    private Builder(Line line, Path folder) {
      this.line = line;
      this.folder = folder;
      classPath.addAll(line.jars());
      classPath.add(Path.of("target/test-classes").toAbsolutePath());
      conf("user.home", folder.resolve("home").toString());
      conf("spark.master", "local[1]");
      conf("spark.app.name", "test");
      conf("spark.ui.enabled", "false");
      conf("spark.log.level", "WARN");
      conf("spark.sql.shuffle.partitions", "1");
      conf("spark.sql.warehouse.dir", folder.resolve("spark-warehouse").toString());
      conf("spark.sql.extensions", ICEBERG_EXTENSION + ",io.icewake.spark.IcewakeExtension");
      conf("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog");
      conf("spark.sql.catalog.lake.type", "hadoop");
      conf("spark.sql.catalog.lake.warehouse", folder.resolve("lake").toString());
      conf("spark.icewake.journal.dir", folder.resolve("journal").toString());
      conf("spark.icewake.sink.file.path", folder.resolve("records").toString());
    }

    /** Sets a Spark setting or another system property. */
    public Builder conf(String key, String value) {
      conf.put(key, value);
      return this;
    }

    public Builder withoutConf(String key) {
      conf.remove(key);
      return this;
    }

    public Builder environment(String name, String value) {
      environment.put(name, value);
      return this;
    }

    public Builder withJars(List<Path> jars) {
      classPath.addAll(jars);
      return this;
    }

    /** Takes the jars whose file names match off the class path. */
    public Builder withoutJars(Predicate<String> fileName) {
      classPath.removeIf(jar -> fileName.test(jar.getFileName().toString()));
      return this;
    }

    /** Runs another main class of this module in place of {@link SqlShell}. */
    public Builder program(Class<?> mainClass) {
      program = mainClass;
      return this;
    }

    public Driver start(String... arguments) throws IOException {
      Files.createDirectories(folder.resolve("home"));
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(List.of(System.getProperty("driver.jvm.options").split(" ")));
      if (line == ClassArchive.LINE) {
        command.addAll(ClassArchive.options());
      }
      conf.forEach((key, value) -> command.add("-D" + key + "=" + value));
      command.add("-cp");
      command.add(String.join(File.pathSeparator, classPath.stream().map(Path::toString).toList()));
      command.add(program.getName());
      command.addAll(List.of(arguments));
      Path log = Files.createTempFile(folder, "driver", ".log");
      ProcessBuilder process = new ProcessBuilder(command).directory(folder.toFile());
      process.environment().putAll(environment);
      return new Driver(process.redirectError(log.toFile()).start(), log);
    }
  }
}
