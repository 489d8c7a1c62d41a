package io.icewake.console;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.model.DatasetType;
import io.icewake.model.Write;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;

/** Asks about real tables, of which the watcher, the hook and Trino each tell a part. */
abstract class OtherEnginesTest extends ConsoleTest {
  /** In which order the index meets a statement's record and the watcher's. */
  enum Order {
    STATEMENT_FIRST,
    WATCHER_FIRST,
    TOGETHER
  }

  HadoopCatalog catalog;
  Path settings;

  @BeforeEach
  void openCatalog() throws IOException {
    catalog = new HadoopCatalog(new Configuration(), folder.resolve("lake").toString());
    Files.createDirectories(folder.resolve("lake"));
    settings =
        Files.writeString(
            folder.resolve("spark-defaults.conf"),
            """
            spark.sql.catalog.lake.type       hadoop
            spark.sql.catalog.lake.warehouse  %1$s/lake
            spark.icewake.journal.dir         %1$s/journal
            spark.icewake.spool.dir           %1$s/spool
            spark.icewake.sink.file.path      %1$s/records
            """
                .formatted(folder));
  }

  int command(StringWriter out, String line) {
    String[] words = (line + " --properties-file " + settings).split(" ", -1);
    return Main.run(new PrintWriter(out), new PrintWriter(out), words);
  }

  String watch() {
    StringWriter out = new StringWriter();
    assertThat(command(out, "watch --once --state " + folder.resolve("state")))
        .as(out::toString)
        .isZero();
    return out.toString();
  }

  Table create(String name, String... columns) {
    List<Types.NestedField> fields = new ArrayList<>();
    Stream.of(columns)
        .forEach(one -> fields.add(optional(fields.size() + 1, one, Types.StringType.get())));
    return catalog.createTable(TableIdentifier.of("shop", name), new Schema(fields));
  }

  static long append(Table table, Map<String, String> summary) {
    AppendFiles append =
        table
            .newFastAppend()
            .appendFile(
                DataFiles.builder(table.spec())
                    .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
                    .withFileSizeInBytes(100)
                    .withRecordCount(5)
                    .build());
    summary.forEach(append::set);
    append.commit();
    return table.currentSnapshot().snapshotId();
  }

  static String name(Table table) {
    return table.name().replace("hadoop.", "lake.");
  }

  static Write.Builder target(Table table) {
    return Write.builder()
        .name(name(table))
        .type(DatasetType.ICEBERG)
        .uuid(table.uuid().toString());
  }

  /** The next record of the hook is of a statement that runs now. */
  History hook() {
    history.setClock(Instant.now().minusMillis(1005));
    return history;
  }

  /** Updates the index with what has been written so far, and leaves the story's records out. */
  void index() {
    assertThat(run("audit").code()).isZero();
  }

  List<String> audit(String... fields) throws IOException {
    return each(json("audit"), fields);
  }
}
