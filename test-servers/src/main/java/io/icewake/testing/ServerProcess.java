package io.icewake.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A child JVM that logs to a file and ends with this one. */
final class ServerProcess {
  private final Process process;
  private final Path log;
  private final Thread reaper;

  ServerProcess(Path log, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(tool("java"), "-Xmx768m", "-XX:+UseSerialGC"));
    command.addAll(arguments);
    this.log = log;
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    reaper = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  void awaitLog(String text) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
    for (boolean alive = true; !Files.readString(log).contains(text); alive = process.isAlive()) {
      if (!alive || System.nanoTime() > deadline) {
        kill();
        throw new IOException("The server did not start:\n" + Files.readString(log));
      }
      Thread.sleep(50);
    }
  }

  void awaitExit() throws IOException, InterruptedException {
    boolean succeeded = process.waitFor(3, TimeUnit.MINUTES) && process.exitValue() == 0;
    kill();
    if (!succeeded) {
      throw new IOException("The tool failed:\n" + Files.readString(log));
    }
  }

  void kill() {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }
}
