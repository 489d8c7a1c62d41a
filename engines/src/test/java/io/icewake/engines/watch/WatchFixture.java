package io.icewake.engines.watch;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.engines.ConfiguredCatalog;
import io.icewake.engines.Publisher;
import io.icewake.engines.Sunk;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests write to a JDBC catalog, and the watcher reads it through REST. */
abstract class WatchFixture {
  static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()), optional(2, "email", Types.StringType.get()));

  @TempDir Path folder;
  JdbcCatalog catalog;
  RestServer rest;
  Sunk sunk;
  Map<String, String> jdbc;
  Map<String, String> watched;
  List<Namespace> namespaces = List.of();
  Watcher.Summary summary;
  final List<String> log = new CopyOnWriteArrayList<>();
  private int told;

  @BeforeEach
  void start() throws Exception {
    jdbc =
        Map.of(
            "type", "jdbc",
            "uri", "jdbc:sqlite:" + folder.resolve("catalog.db"),
            "jdbc.schema-version", "V1",
            "clients", "1",
            "warehouse", "file:" + folder.resolve("tables"));
    catalog = (JdbcCatalog) CatalogUtil.buildIcebergCatalog("lake", jdbc, new Configuration());
    catalog.createNamespace(Namespace.of("shop"));
    rest = new RestServer(catalog);
    watched = Map.of("type", "rest", "uri", rest.uri());
    sunk = new Sunk(folder);
  }

  @AfterEach
  void stop() throws Exception {
    rest.stop();
    catalog.close();
  }

  static TableIdentifier shop(String name) {
    return TableIdentifier.of("shop", name);
  }

  Table create(String name) {
    return catalog.createTable(shop(name), SCHEMA);
  }

  static AppendFiles rows(Table table, long count) {
    return table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
                .withFileSizeInBytes(100)
                .withRecordCount(count)
                .build());
  }

  static String append(Table table) {
    rows(table, 1).commit();
    return "" + table.currentSnapshot().snapshotId();
  }

  ConfiguredCatalog configured() {
    Map<String, String> settings = new HashMap<>();
    watched.forEach((key, value) -> settings.put("spark.sql.catalog.lake." + key, value));
    return new ConfiguredCatalog("lake", settings);
  }

  Watcher watcher(ConfiguredCatalog configured, Publisher publisher) {
    Watcher.Options options =
        new Watcher.Options(
            namespaces,
            folder.resolve("state/lake.db"),
            1000,
            Duration.ofMillis(50),
            Duration.ofMillis(600));
    return new Watcher(configured, options, sunk.settings(), publisher, log::add);
  }

  /** Looks once, and returns the new records. */
  List<IcewakeRecord> look() throws IOException, InterruptedException {
    try (ConfiguredCatalog configured = configured();
        Publisher publisher = new Publisher(sunk.settings(), "icewake watch");
        Watcher watcher = watcher(configured, publisher)) {
      summary = watcher.once();
    }
    List<IcewakeRecord> all = sunk.records();
    List<IcewakeRecord> fresh = all.subList(told, all.size());
    told = all.size();
    return fresh;
  }

  /** Changes the catalog's database, or the state's, behind its back. */
  void update(String file, String sql, String... arguments) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(file));
        PreparedStatement statement = database.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setString(i + 1, arguments[i]);
      }
      assertThat(statement.executeUpdate()).isPositive();
    }
  }

  /** Makes it seem that the last looks were earlier. */
  void pass(Duration time) throws SQLException {
    update(
        "state/lake.db",
        "UPDATE known SET json = json_set(json, '$.lookedAt', (json ->> 'lookedAt') - "
            + time.toMillis()
            + ")");
  }

  static List<IcewakeRecord> states(List<IcewakeRecord> records) {
    return records.stream().filter(one -> one.kind() == Kind.STATE && one.watch() == null).toList();
  }

  static List<String> snapshots(List<IcewakeRecord> records) {
    return records.stream()
        .flatMap(record -> record.writes().stream())
        .flatMap(write -> write.commits().stream())
        .map(commit -> commit.snapshotId())
        .toList();
  }

  /** Each as its type, table, subject and values, without those that are absent. */
  static List<String> changes(List<IcewakeRecord> records) {
    List<String> lines = new ArrayList<>();
    records.stream()
        .flatMap(record -> record.changes().stream())
        .forEach(
            one ->
                lines.add(
                    "%s %s %s %s>%s"
                        .formatted(
                            one.type(), one.target(), one.subject(), one.before(), one.after())
                        .replace("lake.shop.", "")
                        .replaceAll(" null>null| null(?= )|null", "")));
    return lines;
  }

  static void await(Callable<Boolean> condition) throws Exception {
    for (int i = 0; i < 1200 && !condition.call(); i++) {
      Thread.sleep(50);
    }
    assertThat(condition.call()).isTrue();
  }
}
