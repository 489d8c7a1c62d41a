package io.icewake.console.spark;

import io.icewake.console.UserError;
import io.icewake.console.command.SettingOptions;
import io.icewake.console.question.Times;
import io.icewake.console.script.Parameters;
import io.icewake.console.script.Script;
import io.icewake.console.script.Statement;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    description = "Run a SQL script on local Spark with the hook, and show what it captures.")
public final class RunCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @CommandLine.Parameters(
      paramLabel = "FILE",
      description = "Statements, each ended by a semicolon.")
  private Path file = Path.of("");

  @Option(
      names = {"-p", "--param"},
      paramLabel = "NAME=VALUE",
      description = "The value of $${NAME}. It may hold date patterns.")
  private Map<String, String> parameters = new LinkedHashMap<>();

  @Option(
      names = "--business-date",
      paramLabel = "DATE",
      description = "The date of $${yyyymmdd} and like patterns. Default: yesterday.")
  private @Nullable String businessDate;

  @Option(names = "--tag", paramLabel = "KEY=VALUE", description = "A tag for every record.")
  private Map<String, String> tags = new LinkedHashMap<>();

  @Option(
      names = "--outputs",
      paramLabel = "FILE",
      description = "Gets all rows of the last query: as JSON if it ends in .json, else as CSV.")
  private @Nullable Path outputs;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "How many rows of each result to show. Default: 20.")
  private int shownRows = 20;

  @Mixin private SettingOptions settingOptions = new SettingOptions();

  @Override
  public Integer call() throws IOException {
    PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
    Map<String, String> settings = settingOptions.read();
    tags.forEach((key, value) -> settings.put("spark.icewake.tag." + key, value));
    List<Statement> statements = Script.read(file, new Parameters(parameters, date(), settings));
    if (statements.isEmpty()) {
      throw new UserError(file + " holds no statement");
    }
    settings.put("spark.sql.variable.substitute", "false");
    try (Outputs saved = new Outputs(outputs)) {
      new ScriptRun(file, settings, saved, shownRows, out).run(statements);
      saved.publish(out);
    }
    return 0;
  }

  private LocalDate date() {
    try {
      return businessDate == null
          ? LocalDate.now(ZoneId.systemDefault()).minusDays(1)
          : Times.plainDate(businessDate.strip());
    } catch (DateTimeException e) {
      throw new UserError(
          "--business-date must be a date such as 2027-01-31 or 20270131, not " + businessDate, e);
    }
  }
}
