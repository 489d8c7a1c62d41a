package io.icewake.console.command;

import io.icewake.console.UserError;
import io.icewake.console.output.Text;
import io.icewake.delivery.DeliverySettings;
import io.icewake.delivery.Replay;
import io.icewake.delivery.Replay.Outcome;
import io.icewake.delivery.Setting;
import io.icewake.delivery.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "replay",
    description = {
      "Deliver what stopped or dead drivers have left in the journal and the spool.",
      "A sink with secret settings needs its driver's settings. Exits with 1 if records still wait."
    })
public final class ReplayCommand implements Callable<Integer> {
  @Option(
      names = "--journal",
      paramLabel = "FOLDER",
      description = "Sets spark.icewake.journal.dir.")
  private @Nullable String journal;

  @Option(names = "--spool", paramLabel = "FOLDER", description = "Sets spark.icewake.spool.dir.")
  private @Nullable String spool;

  @Option(
      names = "--key-file",
      paramLabel = "FILE",
      description = "Sets spark.icewake.trail.keyFile.")
  private @Nullable String keyFile;

  @Mixin private SettingOptions settings = new SettingOptions();

  @Spec
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    Map<String, String> values = settings.read();
    put(values, DeliverySettings.JOURNAL_DIR, journal);
    put(values, DeliverySettings.SPOOL_DIR, spool);
    put(values, DeliverySettings.KEY_FILE, keyFile);
    Settings given = Settings.of(values);
    Replay replay = new Replay(given);
    if (journal != null && !Files.exists(replay.journalDir())) {
      throw new UserError("the journal " + replay.journalDir() + " does not exist");
    }
    Duration patience = given.get(DeliverySettings.FLUSH_TIMEOUT);
    List<Outcome> outcomes = replay.run(patience);

    PrintWriter out = spec.commandLine().getOut();
    if (outcomes.isEmpty()) {
      out.println("Nothing waits in " + replay.journalDir() + " or " + replay.spoolDir());
    }
    for (Outcome outcome : outcomes) {
      out.println(
          Text.line(outcome.destination())
              + ": "
              + Text.count(outcome.delivered(), "record")
              + " delivered");
      outcome.problems().forEach(problem -> out.println("  problem: " + Text.line(problem)));
    }
    return outcomes.stream().allMatch(outcome -> outcome.problems().isEmpty()) ? 0 : 1;
  }

  private static void put(Map<String, String> values, Setting<?> setting, @Nullable String value) {
    if (value != null) {
      values.put(setting.key(), value);
    }
  }
}
