package io.icewake.console.spark;

import static java.util.stream.Collectors.joining;

import io.icewake.console.output.Text;
import io.icewake.model.Change;
import io.icewake.model.Commit;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Partitions;
import io.icewake.model.Read;
import io.icewake.model.Status;
import io.icewake.model.Write;
import io.icewake.model.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** A record in a line or two. */
final class Captured {
  private Captured() {}

  static List<String> lines(IcewakeRecord record) {
    List<String> lines = new ArrayList<>();
    if (record.status() != Status.SUCCEEDED) {
      lines.add("recorded as " + record.status());
    }
    if (!record.reads().isEmpty()) {
      String verb = record.status() == Status.SUCCEEDED ? "read " : "meant to read ";
      lines.add(verb + record.reads().stream().map(Captured::read).collect(joining(", ")));
    }
    Rows rows = Rows.of(record);
    for (Write write : record.writes()) {
      if (rows.tookEffect(write) && (!write.commits().isEmpty() || !write.columns().isEmpty())) {
        lines.add("wrote " + write(write));
      }
    }
    if (!record.changes().isEmpty()) {
      Change first = record.changes().get(0);
      int others = record.changes().size() - 1;
      lines.add(
          words(first.type())
              + ": "
              + first.target()
              + (first.subject() == null ? "" : " " + first.subject())
              + (others == 0 ? "" : ", and " + Text.count(others, "other change")));
    }
    record.incomplete().forEach(omission -> lines.add("not worked out: " + omission.reason()));
    if (lines.isEmpty()) {
      lines.add("recorded as " + record.operation());
    }
    return lines;
  }

  private static String read(Read read) {
    List<String> facts = new ArrayList<>();
    read.snapshotIds().forEach(id -> facts.add("snapshot " + id));
    if (!read.columns().isEmpty()) {
      facts.add(Text.count(read.columns().size(), "column"));
    }
    Partitions partitions = read.partitions();
    if (partitions != null && partitions.count() > 0) {
      facts.add(Text.count(partitions.count(), "partition"));
    }
    return described(read.name(), facts);
  }

  private static String write(Write write) {
    List<String> facts = new ArrayList<>();
    for (Commit commit : write.commits()) {
      facts.add("snapshot " + commit.snapshotId());
      long removed = commit.removedRows() + commit.addedDeletes();
      facts.add("rows +" + commit.addedRows() + (removed == 0 ? "" : " -" + removed));
    }
    long traced = write.columns().stream().filter(column -> !column.sources().isEmpty()).count();
    if (traced > 0) {
      facts.add("lineage of " + Text.count(traced, "column"));
    }
    return described(write.name(), facts);
  }

  private static String described(String name, List<String> facts) {
    return facts.isEmpty() ? name : name + " (" + String.join(", ", facts) + ")";
  }

  private static String words(Enum<?> symbol) {
    return Objects.toString(symbol).toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
