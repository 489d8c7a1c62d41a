package io.icewake.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point. Commands print through {@code spec.commandLine().getOut()}. */
@Command(
    name = "icewake",
    description = "Audit, lineage and metadata of Spark SQL on Apache Iceberg.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      HelpCommand.class,
    })
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    PrintWriter out =
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8)));
    PrintWriter err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);
    System.exit(run(out, err, args));
  }

  /** Runs one command and returns its exit code. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    try {
      return new CommandLine(new Main())
          .setOut(out)
          .setErr(err)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setExpandAtFiles(false)
          .setExecutionExceptionHandler(Main::explain)
          .execute(args);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static int explain(Exception error, CommandLine command, ParseResult parsed)
      throws Exception {
    command.getOut().flush();
    if (error instanceof UserError) {
      command.getErr().println("icewake: " + error.getMessage());
    } else if (error instanceof IOException || error instanceof UncheckedIOException) {
      command.getErr().println("icewake: " + error);
    } else {
      throw error;
    }
    return 1;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"icewake " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
