package io.icewake.benchmarks.console;

import static org.apache.iceberg.types.Types.NestedField.optional;

import io.icewake.model.Commit;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import io.icewake.model.RecordIds;
import io.icewake.model.Status;
import io.icewake.model.Write;
import io.icewake.model.codec.JsonCodec;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.types.Types;

/**
 * Times {@code erasure}: EMPTY_FOLDER TABLES FILES. Each table has ten columns with bounds, ten
 * appends and one deletion. Its data files have one byte, since none is read.
 */
public final class ErasureBenchmark {
  private static final int COLUMNS = 10;
  private static final int APPENDS = 10;

  private ErasureBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
    Path folder = Path.of(args[0]).toAbsolutePath();
    Path records = Files.createDirectories(folder.resolve("records")).resolve("all.jsonl");
    Schema schema =
        new Schema(
            IntStream.rangeClosed(1, COLUMNS)
                .mapToObj(id -> optional(id, "c" + id, Types.StringType.get()))
                .toList());
    List<String> lines = new ArrayList<>();
    try (HadoopCatalog catalog = new HadoopCatalog(new Configuration(), folder + "/lake")) {
      for (int i = 0; i < Integer.parseInt(args[1]); i++) {
        Table table = catalog.createTable(TableIdentifier.of("db", "t" + i), schema);
        IcewakeRecord record = fillAndDelete(table, "lake.db.t" + i, Integer.parseInt(args[2]));
        lines.add(new String(JsonCodec.encode(record), StandardCharsets.UTF_8));
      }
    }
    Files.write(records, lines);
    for (int run = 0; run < 4; run++) {
      long start = System.nanoTime();
      int code =
          new ProcessBuilder(
                  "./icewake",
                  "erasure",
                  "--tag=ticket=1",
                  "--from=" + records.getParent(),
                  "--index=" + folder.resolve("index"),
                  "--conf=spark.sql.catalog.lake.type=hadoop",
                  "--conf=spark.sql.catalog.lake.warehouse=" + folder.resolve("lake"))
              .redirectOutput(folder.resolve("answer.txt").toFile())
              .redirectError(Redirect.INHERIT)
              .start()
              .waitFor();
      System.out.printf("exit code %d after %.1f s%n", code, (System.nanoTime() - start) / 1e9);
    }
  }

  private static IcewakeRecord fillAndDelete(Table table, String name, int files)
      throws IOException {
    Path data = Files.createDirectories(Path.of(table.location(), "data"));
    DataFile last = null;
    for (int commit = 0; commit < APPENDS; commit++) {
      AppendFiles append = table.newFastAppend();
      for (int i = 0; i < files / APPENDS; i++) {
        last =
            dataFile(table, Files.write(data.resolve(UUID.randomUUID() + ".parquet"), new byte[1]));
        append.appendFile(last);
      }
      append.commit();
    }
    Instant now = Instant.now();
    table.newDelete().deleteFile(Objects.requireNonNull(last)).commit();
    String snapshot = String.valueOf(table.currentSnapshot().snapshotId());
    Write write =
        Write.builder()
            .name(name)
            .type(DatasetType.ICEBERG)
            .uuid(table.uuid().toString())
            .commits(
                List.of(
                    Commit.builder().snapshotId(snapshot).ref("main").operation("delete").build()))
            .build();
    return IcewakeRecord.builder()
        .kind(Kind.STATEMENT)
        .id(RecordIds.next(now))
        .startTime(now)
        .operation(Operation.DELETE)
        .status(Status.SUCCEEDED)
        .tags(Map.of("ticket", "1"))
        .writes(List.of(write))
        .build();
  }

  private static DataFile dataFile(Table table, Path file) {
    Map<Integer, Long> counts = new HashMap<>();
    Map<Integer, ByteBuffer> bounds = new HashMap<>();
    for (int id = 1; id <= COLUMNS; id++) {
      counts.put(id, 1000L);
      bounds.put(id, StandardCharsets.UTF_8.encode(Integer.toHexString(file.hashCode() * id)));
    }
    return DataFiles.builder(table.spec())
        .withPath(file.toString())
        .withFileSizeInBytes(1)
        .withMetrics(new Metrics(1000L, counts, counts, counts, null, bounds, bounds))
        .build();
  }
}
