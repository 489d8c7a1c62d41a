package io.icewake.endtoend.erasure;

import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.apache.iceberg.ExpireSnapshots.CleanupLevel;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.DataWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.sql.SparkSession;

/** Does what no record shows, through Iceberg's own API. SQL calls it through {@code reflect}. */
public final class OtherWriter {
  private OtherWriter() {}

  static String statement(String method, String... arguments) {
    return "SELECT reflect('%s', '%s', '%s')"
        .formatted(OtherWriter.class.getName(), method, String.join("', '", arguments));
  }

  /** Makes a table whose one file has the row 7 with this email, and the row 8. */
  public static String create(String name, String email) throws Exception {
    Schema schema =
        new Schema(
            NestedField.optional(1, "id", Types.IntegerType.get()),
            NestedField.optional(2, "email", Types.StringType.get()));
    Table table = rest().createTable(TableIdentifier.parse(name), schema);
    String location =
        table.locationProvider().newDataLocation("first-" + UUID.randomUUID() + ".avro");
    var writer =
        Avro.writeData(table.io().newOutputFile(location))
            .forTable(table)
            .createWriterFunc(DataWriter::create)
            .<Record>build();
    try (writer) {
      writer.write(GenericRecord.create(schema).copy("id", 7, "email", email));
      writer.write(GenericRecord.create(schema).copy("id", 8, "email", "b"));
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
    return "done";
  }

  public static String rename(String from, String to) throws Exception {
    rest().renameTable(TableIdentifier.parse(from), TableIdentifier.parse(to));
    return "done";
  }

  public static String register(String name, String metadataFile) throws Exception {
    rest().registerTable(TableIdentifier.parse(name), metadataFile);
    return "done";
  }

  /** Leaves the files of the expired snapshots behind. */
  public static String expireWithoutCleaning(String name) throws Exception {
    load(name)
        .expireSnapshots()
        .expireOlderThan(Long.MAX_VALUE)
        .cleanupLevel(CleanupLevel.NONE)
        .commit();
    return "done";
  }

  public static String rollBack(String name) throws Exception {
    Table table = load(name);
    table.manageSnapshots().rollbackTo(table.currentSnapshot().parentId()).commit();
    return "done";
  }

  /** Writes an equality delete, as Flink does. */
  public static String delete(String name, String email) throws Exception {
    Table table = load(name);
    GenericRecord row = GenericRecord.create(table.schema());
    row.setField("email", email);
    row.setField("region", 1);
    PartitionKey partition = new PartitionKey(table.spec(), table.schema());
    partition.partition(row);
    table.newRowDelta().addDeletes(file(table, partition, email).toDeleteFile()).commit();
    return "done";
  }

  private static Table load(String name) throws Exception {
    return withSession(() -> Spark3Util.loadIcebergTable(SparkSession.active(), name));
  }

  private static Catalog rest() throws Exception {
    return withSession(() -> Spark3Util.loadIcebergCatalog(SparkSession.active(), "rest"));
  }

  /** Spark hides its session from the thread of a task. */
  private static <T> T withSession(Callable<T> load) throws Exception {
    FutureTask<T> loading = new FutureTask<>(load);
    new Thread(loading).start();
    return loading.get();
  }

  private static EqualityDeleteWriter<Record> file(Table table, PartitionKey key, String email)
      throws IOException {
    Schema schema = table.schema().select(List.of("email"));
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".avro");
    try (EqualityDeleteWriter<Record> writer =
        Avro.writeDeletes(table.io().newOutputFile(location))
            .createWriterFunc(DataWriter::create)
            .rowSchema(schema)
            .withSpec(table.spec())
            .withPartition(table.spec().isUnpartitioned() ? null : key)
            .equalityFieldIds(schema.findField("email").fieldId())
            .buildEqualityWriter()) {
      writer.write(GenericRecord.create(schema).copy("email", email));
      return writer;
    }
  }
}
