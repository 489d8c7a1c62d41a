package io.icewake.engines.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.engines.ConfiguredCatalog;
import io.icewake.engines.Publisher;
import io.icewake.model.IcewakeRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TroubledCatalogTest extends WatchFixture {
  @ParameterizedTest
  @ValueSource(ints = {403, 404, 429, 500})
  void aRefusalIsNoDropAndDelaysOnlyItsTable(int status) throws Exception {
    Table refused = create("refused");
    Table other = create("other");
    create("gone");
    look();
    String held = append(refused);
    String passed = append(other);
    catalog.dropTable(shop("gone"));

    rest.fault = path -> path.endsWith("/refused") ? status : 0;
    List<IcewakeRecord> records = look();
    assertThat(snapshots(records)).containsExactly(passed);
    assertThat(changes(records)).containsExactly("TABLE_DROPPED gone");
    assertThat(summary.problems()).containsOnlyKeys("lake.shop.refused");

    rest.fault = path -> path.endsWith("/config") ? 0 : status;
    assertThat(changes(look())).isEmpty();
    assertThat(summary.problems()).containsKey("lake");

    rest.fault = path -> 0;
    records = look();
    assertThat(snapshots(records)).containsExactly(held);
    assertThat(changes(records)).isEmpty();
    assertThat(summary.problems()).isEmpty();
  }

  @Test
  void aListedTableThatNeverLoadsIsReported() throws Exception {
    create("hidden");
    rest.fault = path -> path.endsWith("/hidden") ? 404 : 0;
    assertThat(look())
        .singleElement()
        .satisfies(one -> assertThat(one.watch().unreadable()).isEqualTo(1));
    assertThat(summary.problems()).containsOnlyKeys("lake.shop.hidden");
  }

  @Test
  void recordsWaitInTheStateWhileTheJournalCannotBeWritten() throws Exception {
    String snapshot = append(create("t"));
    Path obstacle = Files.writeString(folder.resolve("journal"), "a file in the folder's place");
    assertThatThrownBy(this::look).hasMessageContaining("the journal cannot be written");
    Files.delete(obstacle);
    assertThat(snapshots(look())).containsExactly(snapshot);
  }

  @Test
  void aRenameToANameThatCannotBeReadYetIsNoDrop() throws Exception {
    create("a");
    look();
    catalog.renameTable(shop("a"), shop("b"));
    rest.fault = path -> path.endsWith("/b") ? 500 : 0;
    assertThat(changes(look())).isEmpty();
    rest.fault = path -> 0;
    assertThat(changes(look())).containsExactly("TABLE_RENAMED b a>b");
  }

  @Test
  void otherNamespacesAreLeftAloneAndAMistypedOneIsReported() throws Exception {
    create("t");
    catalog.createNamespace(Namespace.of("hr"));
    catalog.createTable(TableIdentifier.of("hr", "pay"), SCHEMA);
    look();
    rest.requests.clear();
    namespaces = List.of(Namespace.of("shop"), Namespace.of("shoq"));
    assertThat(look())
        .singleElement()
        .satisfies(one -> assertThat(one.watch().namespaces()).containsExactly("lake.shop"));
    assertThat(rest.requests).noneMatch(request -> request.contains("/hr"));
    assertThat(summary.problems()).containsOnlyKeys("lake.shoq");
    namespaces = List.of(Namespace.of("shoq"));
    assertThat(look()).isEmpty();
  }

  @Test
  void wrongSettingsAndASecondWatcherAreRefused() throws Exception {
    assertThatThrownBy(
            () -> new ConfiguredCatalog("lak", Map.of("spark.sql.catalog.lake.type", "rest")))
        .hasMessageContaining("no Iceberg catalog lak, only lake");
    assertThatThrownBy(
            () -> new ConfiguredCatalog("lake", Map.of("spark.sql.catalog.lake.type", "rest")))
        .hasMessageContaining("needs spark.sql.catalog.lake.uri");
    look();
    try (Publisher publisher = new Publisher(sunk.settings(), "icewake watch");
        Watcher unused = watcher(configured(), publisher)) {
      assertThatThrownBy(this::look).hasMessageContaining("another watcher uses");
    }
  }

  @Test
  void aRunningWatcherOutlastsAnOutageAndATableThatHangs() throws Exception {
    Table busy = create("busy");
    create("hangs");
    create("gone");
    rest.fault = path -> 503;
    CompletableFuture<Watcher.Summary> ready = new CompletableFuture<>();
    CompletableFuture<Integer> released = new CompletableFuture<>();
    ExecutorService thread = Executors.newSingleThreadExecutor();
    try (ConfiguredCatalog configured = configured();
        Publisher publisher = new Publisher(sunk.settings(), "icewake watch");
        Watcher watcher = watcher(configured, publisher)) {
      var running =
          thread.submit(
              () -> {
                watcher.run(ready::complete);
                return null;
              });
      await(() -> !log.isEmpty());
      rest.fault = path -> 0;
      assertThat(ready.get(1, TimeUnit.MINUTES).tables()).isEqualTo(3);

      rest.requests.clear();
      rest.fault = path -> path.endsWith("/hangs") ? released.join() : 0;
      await(() -> rest.requests.stream().anyMatch(request -> request.endsWith("/hangs")));
      for (int i = 0; i < 3; i++) {
        String snapshot = append(busy);
        await(() -> snapshots(sunk.records()).contains(snapshot));
      }
      released.complete(0);
      catalog.renameTable(shop("hangs"), shop("renamed"));
      catalog.dropTable(shop("gone"));
      await(() -> changes(sunk.records()).size() >= 2);
      assertThat(running.cancel(true)).isTrue();
      thread.shutdown();
      assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    } finally {
      released.complete(0);
      thread.shutdownNow();
    }
    assertThat(snapshots(sunk.records())).hasSize(3);
    assertThat(changes(sunk.records()))
        .containsExactlyInAnyOrder("TABLE_RENAMED renamed hangs>renamed", "TABLE_DROPPED gone");
  }
}
