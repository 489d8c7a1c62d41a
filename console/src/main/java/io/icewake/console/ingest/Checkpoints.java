package io.icewake.console.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.fold.Digest;
import io.icewake.console.catalog.fold.TableFold;
import io.icewake.console.catalog.format.Checkpoint;
import io.icewake.console.catalog.format.CheckpointHeader;
import io.icewake.console.catalog.format.PrunedFault;
import io.icewake.console.catalog.format.SequenceRange;
import io.icewake.console.catalog.format.TableIdentity;
import io.icewake.console.catalog.format.TableWrites;
import io.icewake.console.log.Database;
import io.icewake.console.log.Doubt;
import io.icewake.console.log.Log;
import io.icewake.console.log.StoredCatalog;
import io.icewake.delivery.read.RecordSource;
import io.icewake.trail.Retention;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads what the catalog knows from pruned records. A checkpoint is JSON Lines in gzip:
 * a header, and then a line for each table.
 */
public final class Checkpoints {
  /** The doubt that a prune without a checkpoint leaves. */
  public static final String NOTHING_KEPT =
      "an earlier release pruned records and kept nothing of them, so their flows are unknown and"
          + " their snapshots seem written outside Icewake";

  private static final int FORMAT = 1;
  private static final int TABLES_AT_ONCE = 10_000;

  /** A rollback or a read that comes after the prune's time may name a snapshot this old. */
  private static final long SNAPSHOTS_KEPT = Duration.ofDays(35).toMillis();

  private static final int FAULTS_KEPT = 100;

  /** Stands for a checkpoint among the parts that have faults. */
  private static final int PART = -1;

  private Checkpoints() {}

  /**
   * Folds the records that began before a time into the last checkpoint, in a scratch index. The
   * gaps are those that the prune goes on in spite of.
   */
  public static void write(
      @Nullable InputStream previous,
      RecordSource expiring,
      Instant time,
      List<String> knownGaps,
      OutputStream out,
      Path scratchRoot)
      throws IOException {
    long before = time.plusNanos(999_999).toEpochMilli();
    deleteLeftOver(Index.createPrivate(scratchRoot));
    Path scratch = Files.createTempDirectory(scratchRoot, "prune-");
    try (Database database = Database.open(scratch.resolve("index.duckdb"))) {
      Log.create(database);
      try (Update load = new Update(database, before)) {
        if (previous != null) {
          read(previous, database, load.begin());
        }
        new CatchUp(database, load, expiring, null)
            .read(expiring.groups(false), new Progress(new PrintWriter(Writer.nullWriter())));
        for (Feed.Passing fault : load.passing()) {
          if (fault.unreadable()) {
            throw new IOException(fault.message());
          }
        }
        CatalogWriter catalog = load.begin();
        new StoredCatalog(() -> database)
            .identities()
            .forEach(table -> catalog.fold().table(table.id()));
        catalog.replay(before - SNAPSHOTS_KEPT);
        dump(database, before, knownGaps, out);
      }
    } finally {
      Index.delete(scratch);
    }
  }

  /** A prune that was killed leaves its scratch index, with the statements that were to expire. */
  private static void deleteLeftOver(Path root) throws IOException {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, "prune-*")) {
      for (Path folder : folders) {
        if (Files.getLastModifiedTime(folder).toMillis()
            < System.currentTimeMillis() - Database.DAY / 2) {
          Index.delete(folder);
        }
      }
    }
  }

  private static void dump(Database database, long before, List<String> gaps, OutputStream out)
      throws IOException {
    GZIPOutputStream packed = new GZIPOutputStream(out, 1 << 16);
    Writer lines = new BufferedWriter(new OutputStreamWriter(packed, UTF_8));
    List<SequenceRange> ranges =
        database.list(SequenceRange.class, "FROM ranges ORDER BY stream, first");
    List<PrunedFault> faults =
        database.list(
            PrunedFault.class,
            "SELECT DISTINCT code, message FROM faults QUALIFY dense_rank() OVER (PARTITION BY code ORDER BY message) <= "
                + FAULTS_KEPT);
    gaps.forEach(gap -> faults.add(new PrunedFault(Doubt.Code.RECORDS_LOST.name(), gap)));
    lines.write(
        StoredCatalog.encode(
                Checkpoint.builder()
                    .header(new CheckpointHeader(FORMAT, before, ranges, faults))
                    .build())
            + "\n");
    for (long first = 0;
        first <= database.number("SELECT max(number) FROM catalog");
        first += TABLES_AT_ONCE) {
      for (Log.CatalogEntry table :
          database.list(
              Log.CatalogEntry.class,
              "FROM catalog WHERE number >= ? AND number < ? ORDER BY number",
              first,
              first + TABLES_AT_ONCE)) {
        lines.write(
            "{\"identity\":%s,\"writes\":%s,\"columns\":%s}\n"
                .formatted(table.identity(), table.writes(), table.schemas()));
      }
    }
    lines.flush();
    packed.finish();
  }

  /** Takes the checkpoints of a source's prunes in place of the earlier ones. */
  static void replace(
      List<Retention> prunes, String names, Database database, CatalogWriter catalog)
      throws IOException {
    database.execute(
        "DELETE FROM checkpointed_ranges; DELETE FROM checkpointed_writes; DELETE FROM faults WHERE part = "
            + PART);
    long before = 0;
    for (Retention prune : prunes) {
      before = Math.max(before, prune.before().toEpochMilli());
      try (InputStream checkpoint = prune.openCheckpoint()) {
        if (checkpoint != null) {
          read(checkpoint, database, catalog);
        } else {
          database.insert(
              Log.Fault.class,
              List.of(new Log.Fault(Doubt.Code.RECORDS_LOST, PART, 0, NOTHING_KEPT)));
        }
      }
    }
    database.execute("UPDATE state SET prunes = ?, prunedBefore = ?", names, before);
    database.execute(
        "DELETE FROM ranges WHERE hash IN (SELECT hash FROM ranges GROUP BY 1 HAVING max(latest) < ?)",
        before);
  }

  private static void read(InputStream in, Database database, CatalogWriter catalog)
      throws IOException {
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(new GZIPInputStream(in, 1 << 16), UTF_8));
    CheckpointHeader header =
        StoredCatalog.decode(requireNonNullElse(lines.readLine(), "{}"), Checkpoint::readFrom)
            .header();
    if (header == null || header.format() != FORMAT) {
      throw new IOException("The checkpoint of the last prune is of a later release of Icewake");
    }
    database.execute(
        "UPDATE state SET checkpointedBefore = greatest(checkpointedBefore, ?)", header.before());
    database.insert(
        Log.CheckpointedRange.class,
        header.ranges().stream()
            .map(
                one ->
                    new Log.CheckpointedRange(
                        new Digest().add(one.stream()).value(), one.first(), one.last()))
            .toList());
    database.insert(
        Log.Fault.class,
        header.faults().stream()
            .map(one -> new Log.Fault(Doubt.Code.valueOf(one.code()), PART, 0, one.message()))
            .toList());
    List<Log.CheckpointedWrites> bases = new ArrayList<>();
    for (String line = lines.readLine();
        line != null || !bases.isEmpty();
        line = lines.readLine()) {
      if (line != null) {
        Checkpoint entry = StoredCatalog.decode(line, Checkpoint::readFrom);
        TableIdentity identity = requireNonNull(entry.identity());
        TableWrites writes = requireNonNull(entry.writes());
        TableFold table = catalog.fold().table(identity.id());
        table.add(identity, writes, requireNonNull(entry.columns()));
        bases.add(
            new Log.CheckpointedWrites(
                table.number(),
                StoredCatalog.encode(writes.toBuilder().statements(List.of()).build())));
      }
      if (line == null || bases.size() == TABLES_AT_ONCE) {
        database.insert(Log.CheckpointedWrites.class, bases);
        bases.clear();
        catalog.replay(Long.MAX_VALUE);
      }
    }
  }
}
