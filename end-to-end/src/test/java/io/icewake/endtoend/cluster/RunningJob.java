package io.icewake.endtoend.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;

/** A running {@code Statements} program. */
public final class RunningJob implements AutoCloseable {
  private final Child process;
  private int sent;

  RunningJob(Child process) {
    this.process = process;
  }

  public Child process() {
    return process;
  }

  /** Runs statements one by one. One that begins with {@code !} must fail, the others succeed. */
  public void run(List<String> statements) throws IOException {
    for (String statement : statements) {
      process.send(statement.replace('\n', ' '));
      process.awaitOutput("[finished " + ++sent + "]");
    }
  }

  public void run(String... statements) throws IOException {
    run(List.of(statements));
  }

  /** Ends the application, and checks that Icewake had no fault to report. */
  public void stop() throws IOException {
    process.closeInput();
    process.awaitSuccess();
    assertThat(process.output()).doesNotContain("ERROR io.icewake");
  }

  @Override
  public void close() {
    process.close();
  }
}
