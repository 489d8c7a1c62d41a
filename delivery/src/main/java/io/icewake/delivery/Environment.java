package io.icewake.delivery;

import io.icewake.delivery.storage.Locations;
import io.icewake.delivery.storage.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** What the sinks of one driver, or of one replay, have in common. */
record Environment(
    Configuration hadoopConf,
    JournalOptions options,
    Path journalDir,
    org.apache.hadoop.fs.Path spoolDir,
    Path scratchDir) {

  static Environment of(
      Settings settings, Configuration hadoopConf, Path journalDir, Path scratchDir) {
    return new Environment(
        hadoopConf,
        JournalOptions.of(settings),
        journalDir,
        settings.location(DeliverySettings.SPOOL_DIR, hadoopConf),
        scratchDir);
  }

  static Path homeJournal() {
    return Locations.resolveLocal("~/.icewake/journal");
  }

  static Path journalIn(Path localDir) {
    return localDir.toAbsolutePath().resolve("icewake-journal-" + System.getProperty("user.name"));
  }

  /** The configured folder, else the one at home if it can be written, else the other. */
  static Path journalDir(Settings settings, Path localDir) {
    Path configured = settings.find(DeliverySettings.JOURNAL_DIR);
    if (configured != null) {
      return configured;
    }
    Path home = Path.of(System.getProperty("user.home"));
    try {
      if (home.isAbsolute() && Files.isDirectory(home)) {
        OwnerOnly.createFolder(homeJournal());
        if (Files.isWritable(homeJournal())) {
          return homeJournal();
        }
      }
      return journalIn(localDir);
    } catch (IOException readOnly) {
      return journalIn(localDir);
    }
  }
}
