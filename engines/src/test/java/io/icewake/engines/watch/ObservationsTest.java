package io.icewake.engines.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.icewake.model.Commit;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Label;
import io.icewake.model.Part;
import io.icewake.model.Write;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.View;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObservationsTest extends WatchFixture {
  private View view(String name) {
    return catalog
        .buildView(shop(name))
        .withSchema(SCHEMA)
        .withDefaultNamespace(Namespace.of("shop"))
        .withQuery("trino", "SELECT * FROM t WHERE email = 'canary'")
        .create();
  }

  private static long missed(List<IcewakeRecord> records) {
    return records.stream()
        .map(IcewakeRecord::missedCommits)
        .filter(Objects::nonNull)
        .mapToLong(n -> n)
        .sum();
  }

  private static void expireAll(Table table) {
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).cleanExpiredMetadata(false).commit();
  }

  @Test
  void theFirstLookIsAnInventoryAndTheNextHasNothingToAdd() throws Exception {
    Table table = create("odd-name");
    table
        .updateProperties()
        .set("icewake.label.email", "PII")
        .set("owner", "ana")
        .set("note", "canary")
        .commit();
    rows(table, 7).commit();
    view("v");
    catalog.createNamespace(Namespace.of("shop", "inner"));
    catalog.createTable(TableIdentifier.of("shop", "inner", "t"), SCHEMA);

    List<IcewakeRecord> records = look();

    Map<String, Write> states = new HashMap<>();
    states(records).forEach(one -> states.put(one.writes().get(0).name(), one.writes().get(0)));
    assertThat(states).containsOnlyKeys("lake.shop.`odd-name`", "lake.shop.v", "lake.shop.inner.t");
    Write write = states.get("lake.shop.`odd-name`");
    assertThat(write.uuid()).isEqualTo(table.uuid().toString());
    assertThat(write.schema())
        .extracting("name", "type")
        .containsExactly(tuple("id", "bigint"), tuple("email", "string"));
    assertThat(write.labels()).containsExactly(new Label("email", "pii"));
    assertThat(write.state().properties()).containsEntry("owner", "ana").containsEntry("note", "?");
    assertThat(write.state().totalRows()).isEqualTo(7);
    assertThat(snapshots(records)).containsExactly("" + table.currentSnapshot().snapshotId());
    assertThat(changes(records)).isEmpty();
    assertThat(sunk.text()).doesNotContain("canary");
    assertThat(folder.resolve("state/lake.db")).content(ISO_8859_1).doesNotContain("canary");
    assertThat(look())
        .singleElement()
        .satisfies(one -> assertThat(one.watch().catalog()).isEqualTo("lake"));
    assertThat(rest.requests).allMatch(request -> request.startsWith("GET "));
  }

  @Test
  void aSnapshotGivesItsCountsAndOnlyTheKnownClaims() throws Exception {
    Table table = create("t");
    look();
    rows(table, 3)
        .set("trino_query_id", "q1")
        .set("trino_user", "ana")
        .set("last-key", "canary")
        .commit();
    rows(table, 4)
        .set("engine-name", "Flink")
        .set("flink.job-id", "j1")
        .set("flink.max-committed-checkpoint-id", "9")
        .toBranch("side")
        .commit();
    rows(table, 5).set("wap.id", "w1").stageOnly().commit();

    List<IcewakeRecord> records =
        look().stream().filter(one -> !snapshots(List.of(one)).isEmpty()).toList();

    assertThat(records)
        .extracting(
            IcewakeRecord::kind,
            IcewakeRecord::engine,
            IcewakeRecord::user,
            IcewakeRecord::statementId)
        .containsExactly(
            tuple(Kind.OBSERVED, "trino", "ana", "q1"),
            tuple(Kind.OBSERVED, "flink", null, null),
            tuple(Kind.OBSERVED, null, null, null));
    assertThat(records.stream().map(one -> one.writes().get(0).commits().get(0)))
        .extracting(Commit::addedRows, Commit::ref, Commit::wapId)
        .containsExactly(tuple(3L, "main", null), tuple(4L, "side", null), tuple(5L, null, "w1"));
    assertThat(records.get(1).microBatch().batchId()).isEqualTo(9);
    assertThat(records).allMatch(one -> one.incomplete().get(0).part() == Part.TABLES);
    assertThat(sunk.text()).doesNotContain("canary");
  }

  @Test
  void changesOfMetadataAreThoseOfTheHook() throws Exception {
    Table table = create("t");
    table.updateProperties().set("hidden", "one").set("same", "two").commit();
    String first = append(table);
    String second = append(table);
    View view = view("v");
    look();
    table.updateSchema().addColumn("a", Types.IntegerType.get()).commit();
    table.updateSchema().renameColumn("a", "b").commit();
    table.updateProperties().set("hidden", "three").set("owner", "bo").commit();
    table
        .manageSnapshots()
        .createTag("v1", Long.parseLong(first))
        .rollbackTo(Long.parseLong(first))
        .commit();
    append(table);
    table.expireSnapshots().expireSnapshotId(Long.parseLong(second)).commit();
    view.replaceVersion()
        .withSchema(SCHEMA.select("id"))
        .withDefaultNamespace(Namespace.of("shop"))
        .withQuery("trino", "SELECT 1")
        .commit();
    create("later");

    assertThat(changes(look()))
        .containsExactlyInAnyOrder(
            "BRANCH t main " + second + ">" + first,
            "COLUMN_ADDED t a >int",
            "COLUMN_RENAMED t b a>b",
            "PROPERTY t hidden ?>?",
            "PROPERTY t owner >bo",
            "TAG t v1 >" + first,
            "SNAPSHOTS_EXPIRED t 1>",
            "VIEW_REPLACED v",
            "COLUMN_DROPPED v email string>",
            "TABLE_CREATED later");
  }

  @Test
  void uuidsTellRenamesSwapsAndDropsApart() throws Exception {
    List.of("a", "b", "old", "gone", "again").forEach(name -> append(create(name)));
    view("v");
    look();
    catalog.renameTable(shop("a"), shop("tmp"));
    catalog.renameTable(shop("b"), shop("a"));
    catalog.renameTable(shop("tmp"), shop("b"));
    catalog.renameTable(shop("old"), shop("young"));
    catalog.dropTable(shop("gone"));
    catalog.dropTable(shop("again"));
    catalog.dropView(shop("v"));
    create("again");

    List<IcewakeRecord> records = look();

    assertThat(changes(records))
        .containsExactlyInAnyOrder(
            "TABLE_RENAMED a b>a",
            "TABLE_RENAMED b a>b",
            "TABLE_RENAMED young old>young",
            "TABLE_DROPPED gone",
            "TABLE_DROPPED again",
            "TABLE_CREATED again",
            "VIEW_DROPPED v");
    assertThat(snapshots(records)).isEmpty();
    // A consumer that keeps the last word on each name ends with the catalog's tables.
    Set<String> names = new HashSet<>();
    for (IcewakeRecord record : sunk.records()) {
      record.changes().stream()
          .filter(change -> change.type().name().matches(".*(DROPPED|RENAMED)"))
          .forEach(
              change -> names.remove(change.before() == null ? change.target() : change.before()));
      states(List.of(record)).forEach(one -> names.add(one.writes().get(0).name()));
    }
    assertThat(names)
        .containsExactlyInAnyOrder(
            "lake.shop.a", "lake.shop.b", "lake.shop.young", "lake.shop.again");
    assertThat(changes(look())).isEmpty();
  }

  @Test
  void formatOneShowsAGapByTheParentThatIsMissing() throws Exception {
    Table table =
        catalog.createTable(
            shop("t"), SCHEMA, PartitionSpec.unpartitioned(), Map.of("format-version", "1"));
    append(table);
    look();
    append(table);
    append(table);
    expireAll(table);
    assertThat(missed(look())).isEqualTo(1);
  }

  @Test
  void whatMayHaveExpiredDuringTheWatchIsAGapAlsoAtATablesFirstLook() throws Exception {
    Table old = create("old");
    append(old);
    append(old);
    expireAll(old);
    rest.fault = path -> path.endsWith("/old") ? 403 : 0;
    look();
    rest.fault = path -> 0;
    append(old);
    // Its short log no longer tells when it was created.
    Table young =
        catalog.createTable(
            shop("young"),
            SCHEMA,
            PartitionSpec.unpartitioned(),
            Map.of("write.metadata.previous-versions-max", "1"));
    append(young);
    append(young);
    append(young);
    expireAll(young);

    assertThat(look())
        .filteredOn(one -> one.missedCommits() != null)
        .extracting(
            one -> one.writes().get(0).name(), IcewakeRecord::kind, IcewakeRecord::missedCommits)
        .containsExactlyInAnyOrder(
            tuple("lake.shop.old", Kind.STATE, 1L), tuple("lake.shop.young", Kind.OBSERVED, 2L));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void everySnapshotIsRecordedOnceOrCountedAsMissed(long seed) throws Exception {
    Random random = new Random(seed);
    List<Table> tables = List.of(create("a"), create("b"));
    Set<Long> made = new HashSet<>();
    List<String> recordable = new ArrayList<>();
    for (int round = 0; round < 6; round++) {
      for (int step = 0; step < 12; step++) {
        Table table = tables.get(random.nextInt(2));
        switch (random.nextInt(8)) {
          case 0 -> expireAll(table);
          case 1 -> rows(table, 1).toBranch("side").commit();
          case 2 -> rows(table, 1).stageOnly().commit();
          case 3 -> {
            if (!table.history().isEmpty()) {
              table
                  .manageSnapshots()
                  .setCurrentSnapshot(table.history().get(0).snapshotId())
                  .commit();
            }
          }
          default -> append(table);
        }
        table.snapshots().forEach(snapshot -> made.add(snapshot.snapshotId()));
      }
      tables.forEach(
          table -> table.snapshots().forEach(one -> recordable.add("" + one.snapshotId())));
      look();
    }
    List<String> recorded = snapshots(sunk.records());
    assertThat(recorded).doesNotHaveDuplicates().hasSameElementsAs(recordable);
    assertThat(missed(sunk.records())).isPositive().isEqualTo(made.size() - recorded.size());
  }

  @Test
  void aRollbackIsNoOlderThanTheSnapshotThatItLeft() throws Exception {
    Table table = create("t");
    String first = append(table);
    append(table);
    long left = table.currentSnapshot().timestampMillis();
    look();
    table.manageSnapshots().rollbackTo(Long.parseLong(first)).commit();
    append(table);

    assertThat(look())
        .filteredOn(record -> !record.changes().isEmpty())
        .extracting(record -> record.made().earliest().toEpochMilli())
        .containsExactly(left);
  }

  @Test
  void jdbcAndHadoopCatalogsAreReadDirectly() throws Exception {
    String snapshot = append(create("t"));
    watched = jdbc;
    assertThat(snapshots(look())).containsExactly(snapshot);

    String warehouse = folder.resolve("plain").toString();
    try (HadoopCatalog hadoop = new HadoopCatalog(new Configuration(), warehouse)) {
      Table table = hadoop.createTable(shop("h"), SCHEMA);
      watched = Map.of("type", "hadoop", "warehouse", warehouse);
      assertThat(changes(look()))
          .as("the other catalog's table is not dropped")
          .containsExactly("TABLE_CREATED h");
      snapshot = append(table);
      List<IcewakeRecord> records = look();
      assertThat(snapshots(records)).containsExactly(snapshot);
      assertThat(records.get(0).writes().get(0).location())
          .isEqualTo("file:" + warehouse + "/shop/h");
      hadoop.createTable(TableIdentifier.of("loose"), SCHEMA);
      assertThat(changes(look())).containsExactly("TABLE_CREATED lake.loose");
      Path unmounted = Files.move(Path.of(warehouse), folder.resolve("unmounted"));
      Files.createDirectory(Path.of(warehouse));
      assertThat(changes(look())).as("an empty mount point").isEmpty();
      Files.move(unmounted, Path.of(warehouse), StandardCopyOption.REPLACE_EXISTING);
      hadoop.dropTable(shop("h"));
      assertThat(changes(look())).containsExactly("TABLE_DROPPED h");
    }
  }
}
