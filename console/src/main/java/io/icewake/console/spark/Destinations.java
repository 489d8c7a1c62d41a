package io.icewake.console.spark;

import io.icewake.console.output.Text;
import io.icewake.delivery.DeliverySettings;
import io.icewake.delivery.Settings;
import io.icewake.delivery.storage.Locations;
import io.icewake.sink.file.FileSinkFactory;
import io.icewake.sink.kafka.KafkaSinkFactory;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A run's last lines: where the records went, and how to look at them. */
final class Destinations {
  private Destinations() {}

  static void print(long records, Map<String, String> given, PrintWriter out) {
    Settings settings = Settings.of(given);
    List<String> places = new ArrayList<>();
    String option = null;
    for (String name : settings.get(DeliverySettings.SINKS)) {
      Settings sink = settings.forSink(name);
      String source = source(name, sink);
      places.add(source == null ? "the sink " + name : source);
      if (option == null
          && source != null
          && !sink.get(DeliverySettings.FORMAT).equalsIgnoreCase("openlineage")) {
        boolean usual = source.equals(source("file", Settings.of(Map.of()).forSink("file")));
        option = usual ? "" : " --from " + quoted(source);
      }
    }
    out.println(Text.count(records, "record") + " went to " + String.join(" and ", places));
    if (option != null) {
      String command = System.getProperty("icewake.command", "icewake");
      out.println("To see the graph:  " + command + " lineage" + option);
      out.println("In the browser:    " + command + " ui" + option);
    }
  }

  /** The sink as {@code --from} would name it. */
  private static @Nullable String source(String name, Settings sink) {
    String type = Objects.requireNonNullElse(sink.find(DeliverySettings.TYPE), name);
    if (type.equalsIgnoreCase("file")) {
      Path folder =
          Locations.resolve(sink.get(FileSinkFactory.PATH), Locations.hadoopConf(sink.asMap()));
      return Locations.isLocal(folder) ? Locations.localPath(folder).toString() : folder.toString();
    }
    return type.equalsIgnoreCase("kafka")
        ? "kafka://" + sink.find(KafkaSinkFactory.SERVERS) + "/" + sink.get(KafkaSinkFactory.TOPIC)
        : null;
  }

  private static String quoted(String word) {
    return word.matches("[\\w/.:,@=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
