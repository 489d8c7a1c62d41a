package io.icewake.console.command;

import io.icewake.console.UserError;
import io.icewake.console.script.Script;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Settings, given as to {@code spark-submit}. */
public final class SettingOptions {
  @Option(
      names = {"-c", "--conf"},
      paramLabel = "KEY=VALUE",
      description = "A setting of Spark, or spark.hadoop.KEY or kafka.KEY for reading records.")
  private Map<String, String> given = new LinkedHashMap<>();

  @Option(
      names = "--properties-file",
      paramLabel = "FILE",
      description = "Settings, as in spark-defaults.conf. Those of --conf win.")
  private @Nullable Path file;

  public Map<String, String> read() throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    if (file != null) {
      Properties properties = new Properties();
      try {
        properties.load(new StringReader(Script.text(file)));
      } catch (IllegalArgumentException e) {
        throw new UserError(file + ": " + e.getMessage(), e);
      }
      properties.forEach((key, value) -> settings.put(key.toString(), value.toString().strip()));
    }
    settings.putAll(given);
    return settings;
  }
}
