package io.icewake.console.command;

import io.icewake.delivery.Settings;
import io.icewake.delivery.read.RecordSource;
import io.icewake.sink.file.FileSinkFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where the records are. */
public final class SourceOptions {
  @Option(
      names = "--from",
      paramLabel = "SOURCE",
      defaultValue = "${env:ICEWAKE_FROM}",
      description =
          "A folder on any Hadoop file system, or kafka://HOST:PORT/TOPIC."
              + " Default: where the file sink writes, ~/.icewake/records.")
  private @Nullable String from;

  @Mixin private SettingOptions settings = new SettingOptions();

  public Map<String, String> settings() throws IOException {
    return settings.read();
  }

  boolean isDefault() {
    return from == null;
  }

  public String from() throws IOException {
    return from == null ? Settings.of(settings()).forSink("file").get(FileSinkFactory.PATH) : from;
  }

  /** The same for one source, from whichever folder the command is run. */
  public String absolute() throws IOException {
    String source = from().strip();
    if (source.matches("~(/.*)?|[A-Za-z][A-Za-z0-9+.-]*:.*")) {
      return source.replaceFirst("(?<=[^/:])/+$", "");
    }
    return Path.of(source).toAbsolutePath().normalize().toString();
  }

  RecordSource open() throws IOException {
    return RecordSource.open(from(), settings(), null);
  }
}
