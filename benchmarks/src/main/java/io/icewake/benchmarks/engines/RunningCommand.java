package io.icewake.benchmarks.engines;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A run of {@code ./icewake} with the default settings, in a home of its own. */
final class RunningCommand implements AutoCloseable {
  private final Process process;
  private final BufferedReader out;
  private final Path records;
  private final Map<Path, Long> read = new HashMap<>();

  RunningCommand(String home, String... arguments) throws IOException {
    records = Files.createDirectories(Path.of(home, ".icewake/records").toAbsolutePath());
    List<String> command = new ArrayList<>(List.of("./icewake"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
    builder
        .environment()
        .putAll(
            Map.of("HOME", Path.of(home).toAbsolutePath().toString(), "ICEWAKE_BUILD", "never"));
    process = builder.start();
    out = process.inputReader();
  }

  String nextLine() throws IOException {
    return out.readLine();
  }

  /** Gives the lines that have reached the file sink since the last call. */
  void readNew(Consumer<String> reader) throws IOException {
    try (Stream<Path> files = Files.walk(records)) {
      for (Path file : files.filter(one -> one.toString().endsWith(".jsonl")).toList()) {
        long from = read.getOrDefault(file, 0L);
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
          byte[] bytes = new byte[Math.toIntExact(in.length() - from)];
          in.seek(from);
          in.readFully(bytes);
          String text = new String(bytes, StandardCharsets.ISO_8859_1);
          int whole = text.lastIndexOf('\n') + 1;
          text.substring(0, whole).lines().forEach(reader);
          read.put(file, from + whole);
        }
      }
    }
  }

  double cpuSeconds() {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
  }

  /** Of the whole process, on Linux. */
  long peakMebibytes() throws IOException {
    String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
    return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) >> 10;
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
