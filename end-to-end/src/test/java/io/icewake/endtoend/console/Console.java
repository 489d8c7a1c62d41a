package io.icewake.endtoend.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The built command within this process, since hundreds of questions would take minutes if each
 * started a JVM.
 *
 * @param catalog the one whose name is left out of the answers
 */
public record Console(Path records, Path index, String catalog) {
  private static final Method MAIN = load();
  private static final ObjectMapper JSON = new ObjectMapper();

  /** How a command ended. */
  public record Outcome(int code, String out, String err) {}

  /** The JSON of a question that must be answered. */
  public JsonNode ask(String line) throws Exception {
    Outcome outcome = attempt(line);
    assertThat(outcome.code()).as(line + ": " + outcome.err()).isZero();
    return JSON.readTree(outcome.out().replace("\"" + catalog + ".", "\""));
  }

  public Outcome attempt(String line) throws Exception {
    return run(line.contains("--from") ? line : line + " --from=" + records);
  }

  public JsonNode prune(Object before) throws Exception {
    Outcome outcome = run("prune " + records + " --all --before=" + before);
    assertThat(outcome.code()).as(outcome.toString()).isZero();
    return JSON.readTree(outcome.out());
  }

  public Console withIndex(String name) {
    return new Console(records, index.resolveSibling(name), catalog);
  }

  /** The items of a list, each as some of its fields joined by spaces. */
  public static List<String> each(JsonNode items, String... fields) {
    List<String> found = new ArrayList<>();
    for (JsonNode item : items) {
      found.add(
          Arrays.stream(fields)
              .map(field -> item.required(field))
              .map(value -> value.isArray() ? value.toString().replace("\"", "") : value.asText())
              .collect(Collectors.joining(" ")));
    }
    return found;
  }

  private Outcome run(String line) throws Exception {
    return call((line + " --format=json --index=" + index).split(" ", -1));
  }

  /** The output of a command that must end with this exit code. */
  public static String output(int code, Object... words) throws Exception {
    Outcome outcome = call(Arrays.stream(words).map(Object::toString).toArray(String[]::new));
    assertThat(outcome.code()).as(outcome.toString()).isEqualTo(code);
    return outcome.out();
  }

  /** Runs any command. Iceberg finds its catalogs through the thread's class loader. */
  public static Outcome call(String... words) throws Exception {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(MAIN.getDeclaringClass().getClassLoader());
    try {
      int code = (int) MAIN.invoke(null, new PrintWriter(out), new PrintWriter(err), words);
      return new Outcome(code, out.toString(), err.toString());
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private static Method load() {
    Path target = Launcher.ROOT.resolve("console/target");
    try (Stream<Path> files = Files.list(target.resolve("lib"))) {
      List<URL> jars = new ArrayList<>(List.of(target.resolve("classes").toUri().toURL()));
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).toList()) {
        jars.add(jar.toUri().toURL());
      }
      return new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
          .loadClass("io.icewake.console.Main")
          .getMethod("run", PrintWriter.class, PrintWriter.class, String[].class);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("The console is not built", e);
    }
  }
}
