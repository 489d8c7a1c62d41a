package io.icewake.endtoend.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.endtoend.ClassArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Starts the `icewake` script, or one that calls it, in a folder that is also the user's home. */
record Launcher(Path home, String sparkLine, Path script) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final String EXAMPLE = ROOT.resolve("examples/bikes.sql").toString();

  record Outcome(int code, String out, String err) {}

  Launcher(Path home, String sparkLine) {
    this(home, sparkLine, ROOT.resolve("icewake"));
  }

  Launcher on(String line) {
    return new Launcher(home, line);
  }

  Path records() {
    return home.resolve(".icewake/records");
  }

  Process start(Path out, Path err, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(script.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    List<String> options =
        new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m"));
    if (sparkLine.equals("3.5") && arguments.length > 0 && arguments[0].matches("run|check|load")) {
      options.addAll(ClassArchive.options());
    }
    builder.environment().keySet().removeIf(name -> name.matches("ICEWAKE_.*|HADOOP_CONF_DIR"));
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME",
                home.toString(),
                "ICEWAKE_BUILD",
                "never",
                "ICEWAKE_SPARK",
                sparkLine,
                "ICEWAKE_JAVA_OPTS",
                String.join(" ", options)));
    return builder.start();
  }

  Outcome run(String... arguments) throws IOException, InterruptedException {
    Path out = home.resolve("stdout");
    Path err = home.resolve("stderr");
    Process process = start(out, err, arguments);
    try {
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("ended").isTrue();
      return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
    }
  }

  /** The output of a command that must succeed without a word on its standard error. */
  String output(String... arguments) throws IOException, InterruptedException {
    Outcome outcome = run(arguments);
    assertThat(outcome.err).isEmpty();
    assertThat(outcome.code).isZero();
    return outcome.out;
  }

  /** Writes a file and returns its name. */
  String file(String name, String text) throws IOException {
    Files.writeString(home.resolve(name), text);
    return name;
  }
}
