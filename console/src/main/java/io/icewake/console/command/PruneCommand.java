package io.icewake.console.command;

import io.icewake.console.UserError;
import io.icewake.console.answer.Times;
import io.icewake.console.ingest.Checkpoints;
import io.icewake.console.ingest.Index;
import io.icewake.console.output.Text;
import io.icewake.delivery.read.RecordSource;
import io.icewake.model.trail.Finding;
import io.icewake.model.trail.Finding.Problem;
import io.icewake.trail.Pruner;
import io.icewake.trail.TrailFolder;
import io.icewake.trail.TrailKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prune",
    description =
        "Delete old records, and leave what verify needs. Exits with 1 if the trail has a fault.")
public final class PruneCommand extends TrailCommand {
  /** The answer for programs; {@code deleted} tells whether the plan was carried out. */
  record Outcome(
      boolean deleted,
      List<String> files,
      long records,
      long bytes,
      long olderKept,
      int filesRead,
      List<Finding> findings) {}

  @Parameters(paramLabel = "FOLDER", arity = "0..1", description = "The trail, in place of --from.")
  private @Nullable String folder;

  @Option(
      names = "--before",
      paramLabel = "TIME",
      required = true,
      description =
          "Delete the files whose records all began before then: 2027-01-31, 2027-01-31T08:00+08:00, or an age in h, d or w, such as 400d.")
  private @Nullable String before;

  @Option(
      names = "--key",
      paramLabel = "PRIVATE.pem",
      description = "The key of the seals. A sealed trail needs it.")
  private @Nullable Path key;

  @Option(
      names = "--dry-run",
      description = "Check the trail and list the files, but change nothing.")
  private boolean dryRun;

  @Option(
      names = "--allow-unclosed",
      description = "Also delete the last records of streams that were never closed.")
  private boolean allowUnclosed;

  @Option(names = "--all", description = "Go on even if every record of the trail has expired.")
  private boolean all;

  @Option(names = "--force", description = "Delete despite faults. Verify goes on showing them.")
  private boolean force;

  @Option(names = "--group", paramLabel = "GROUP", description = GROUP)
  private @Nullable String group;

  @Mixin private IndexOption indexes = new IndexOption();

  @Override
  public Integer call() throws IOException {
    Instant time = Times.retentionLimit(Objects.requireNonNull(before));
    TrailKeys keys = keys(key);
    String location = source.single(folder);
    try (TrailFolder trail = TrailFolder.open(location, source.settings(), group)) {
      Pruner pruner = new Pruner(trail, keys, time);
      Pruner.Plan plan = pruner.plan();
      if (plan.everything() && !all) {
        throw new UserError(
            "every record of the trail began before "
                + Text.line(time)
                + "; if all are to go, add --all");
      }
      boolean refused = plan.faults().stream().anyMatch(this::stops);
      if (!refused && !dryRun) {
        List<String> gaps = new ArrayList<>(gaps(plan));
        if (pruner.wasPrunedWithoutCheckpoint()) {
          gaps.add(Checkpoints.NOTHING_KEPT);
        }
        pruner.delete(
            (previous, expiring, limit, out) ->
                Checkpoints.write(previous, expiring, limit, gaps, out, indexes.root));
        forgetInIndex(location);
      }
      Outcome outcome =
          new Outcome(
              !refused && !dryRun,
              plan.files(),
              plan.records(),
              plan.bytes(),
              plan.olderKept(),
              plan.filesRead(),
              plan.faults());
      format.print(out(), outcome, Finding.class, plan.faults(), () -> print(plan, time, refused));
      return refused ? 1 : 0;
    }
  }

  /** The index says who read what, so it must not keep that for longer than the records do. */
  private void forgetInIndex(String location) throws IOException {
    try (Index index =
        indexes.open(
            () -> RecordSource.open(location, source.settings(), null),
            SourceOptions.absolute(location),
            err())) {
      if (index.exists()) {
        index.update();
        index.shed();
      }
    }
  }

  private static List<String> gaps(Pruner.Plan plan) {
    return plan.faults().stream()
        .filter(fault -> fault.problem() == Problem.MISSING)
        .map(fault -> "records were missing from the stream " + fault.stream())
        .distinct()
        .limit(100)
        .toList();
  }

  private boolean stops(Finding fault) {
    return !force && !(allowUnclosed && fault.problem() == Problem.UNCLOSED);
  }

  private void print(Pruner.Plan plan, Instant time, boolean refused) {
    FindingText.print(out(), plan.faults(), any -> true);
    if (refused) {
      boolean onlyUnclosed =
          plan.faults().stream().allMatch(fault -> fault.problem() == Problem.UNCLOSED);
      out()
          .printf(
              "Nothing was deleted, since the trail has %s. %s deletes all the same.%n",
              Text.count(plan.faults().size(), "fault"),
              onlyUnclosed ? "--allow-unclosed" : "--force");
      if (plan.faults().stream()
          .anyMatch(
              fault ->
                  fault.problem() == Problem.WRONG_KEY || fault.problem() == Problem.BAD_SEAL)) {
        out()
            .println(
                "First see whether --key is right, and whether --key-file or an earlier --public-key is missing.");
      }
      return;
    }
    if (dryRun) {
      plan.files().forEach(file -> out().println(Text.line(file)));
    }
    out()
        .printf(
            "%s %s in %s (%s) that began before %s%n",
            dryRun ? "Would delete" : "Deleted",
            Text.count(plan.records(), "record"),
            Text.count(plan.files().size(), "file"),
            Text.bytes(plan.bytes()),
            Text.line(time));
    if (plan.olderKept() > 0) {
      out()
          .printf(
              "Kept %s in files that hold newer ones or that a driver may still write to%n",
              Text.count(plan.olderKept(), "older record"));
    }
  }
}
