package io.icewake.sink.openlineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.delivery.InvalidSettingException;
import io.icewake.delivery.Setting;
import io.icewake.delivery.Settings;
import io.openlineage.client.dataset.DatasetConfig;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The settings that shape events, for the format and the sink alike. */
final class EventSettings {
  private static final Setting<Boolean> SKIP_WITHOUT_DATASETS =
      Setting.flag(
          "skipWithoutDatasets",
          true,
          "Leaves out statements that touch no dataset, such as `SET` and `SELECT 1`, unless they"
              + " fail.");
  private static final Setting<DatasetNames.Style> TABLE_NAMES =
      Setting.choice(
          "tableNames",
          DatasetNames.Style.LOCATION,
          "`location` names a table by its path, as OpenLineage Spark does. `catalog` names it"
              + " `catalog.namespace.table`.");

  private static final Setting<List<String>> SKIP_SNAPSHOTS_OF =
      Setting.list(
          "skipSnapshotsOf",
          "spark,trino",
          "Engines whose snapshots `icewake watch` leaves out, since their statements are recorded."
              + " `unknown` stands for those that name none.");

  static final List<Setting<?>> ALL =
      List.of(SKIP_WITHOUT_DATASETS, SKIP_SNAPSHOTS_OF, TABLE_NAMES);

  private EventSettings() {}

  static EventMapper mapper(Settings settings, ClientConfig client) {
    JsonNode dataset = client.get("dataset");
    DatasetNames names =
        new DatasetNames(
            settings.get(TABLE_NAMES),
            dataset.isMissingNode()
                ? DatasetConfig.defaultConfig()
                : ClientConfig.bind(dataset, DatasetConfig.class, ClientConfig.PREFIX + "dataset"),
            removePath(dataset.at("/removePath/pattern").textValue()));
    return new EventMapper(
        client.get("namespace").asText("default"),
        names,
        settings.get(SKIP_WITHOUT_DATASETS),
        settings.get(SKIP_SNAPSHOTS_OF));
  }

  private static @Nullable Pattern removePath(@Nullable String pattern) {
    if (pattern == null) {
      return null;
    }
    InvalidSettingException invalid =
        new InvalidSettingException(
            ClientConfig.PREFIX + "dataset.removePath.pattern",
            pattern,
            "a regular expression with a group (?<remove>...)");
    if (!pattern.contains("(?<remove>")) {
      throw invalid;
    }
    try {
      return Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      invalid.initCause(e);
      throw invalid;
    }
  }
}
