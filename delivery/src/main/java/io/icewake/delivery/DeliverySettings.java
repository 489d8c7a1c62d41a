package io.icewake.delivery;

import io.icewake.delivery.storage.Locations;
import io.icewake.model.trail.HashChain;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The settings of the journal, the spool and the trail, and those that every sink has. */
public final class DeliverySettings {
  public static final Setting<List<String>> SINKS =
      Setting.list(
          "spark.icewake.sinks",
          "file",
          "Names of the sinks, comma-separated. A name has letters, digits, dashes and"
              + " underscores.");

  public static final Setting<Path> JOURNAL_DIR =
      Setting.of(
          "spark.icewake.journal.dir",
          null,
          Locations::resolveLocal,
          "The journal's local folder, which drivers may share. By default `~/.icewake/journal`,"
              + " or `icewake-journal-USER` in Spark's local folder if that cannot be written.");

  public static final Setting<Boolean> STRICT =
      Setting.flag(
          "spark.icewake.journal.strict",
          false,
          "Refuse statements while the journal cannot be written, and force each record to disk.");

  public static final Setting<Long> SEGMENT_SIZE =
      Setting.size(
          "spark.icewake.journal.segmentSize",
          "8m",
          "The size at which the journal starts a new file, if a sixteenth of its limit is not"
              + " less. Files are deleted once delivered or spooled.");

  public static final Setting<Long> JOURNAL_MAX_SIZE =
      Setting.size(
          "spark.icewake.journal.maxSize",
          "256m",
          "The most that a driver's journal holds, together with what stopped drivers have left in its folder. It also keeps to a quarter of the space that"
              + " its disk has for it.");

  public static final Setting<Long> MEMORY_SIZE =
      Setting.size(
          "spark.icewake.journal.memorySize",
          "16m",
          "How much is held in memory while the journal is full or cannot be written.");

  public static final Setting<Duration> FLUSH_TIMEOUT =
      Setting.duration(
          "spark.icewake.flush.timeout",
          "10s",
          "The longest that a stopping driver spends on delivering and spooling.");

  public static final Setting<String> SPOOL_DIR =
      Setting.text(
          "spark.icewake.spool.dir",
          "~/.icewake/spool",
          "A folder on any Hadoop file system for undelivered records and dead letters. `~` is"
              + " the user's home on the default file system.");

  public static final Setting<Long> SPOOL_MAX_SIZE =
      Setting.size(
          "spark.icewake.spool.maxSize",
          "1g",
          "The most that a spool on the local disk holds, for all drivers together. It also keeps"
              + " to a quarter of the space that its disk has for it. Dead letters have the same limit.");

  public static final Setting<Duration> SPOOL_AFTER =
      Setting.duration(
          "spark.icewake.spool.after",
          "30s",
          "How long a sink may fail or hang before its records are copied to the spool.");

  public static final Setting<HashChain> KEY_FILE =
      Setting.of(
          "spark.icewake.trail.keyFile",
          null,
          DeliverySettings::keyedChain,
          "A local file with a secret of at least 16 bytes, which keys the hash chain.");

  public static final Setting<String> TYPE =
      Setting.text(
          "type",
          null,
          "`file`, `http`, `kafka`, `openlineage` or a plug-in's name. By default NAME.");

  public static final Setting<String> FORMAT =
      Setting.text("format", "json", "`json`, `avro`, `ocsf` or `openlineage`.");

  public static final List<Setting<?>> ALL =
      List.of(
          SINKS,
          JOURNAL_DIR,
          STRICT,
          JOURNAL_MAX_SIZE,
          SEGMENT_SIZE,
          MEMORY_SIZE,
          FLUSH_TIMEOUT,
          SPOOL_DIR,
          SPOOL_MAX_SIZE,
          SPOOL_AFTER,
          KEY_FILE);

  public static final List<Setting<?>> OF_EVERY_SINK = List.of(TYPE, FORMAT);

  private DeliverySettings() {}

  private static HashChain keyedChain(String keyFile) {
    try {
      return HashChain.withKeyFile(Locations.resolveLocal(keyFile));
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
