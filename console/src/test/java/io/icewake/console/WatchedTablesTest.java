package io.icewake.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.model.Change;
import io.icewake.model.ChangeType;
import io.icewake.model.Commit;
import io.icewake.model.DatasetType;
import io.icewake.model.Derivation;
import io.icewake.model.Interval;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import io.icewake.model.OutputColumn;
import io.icewake.model.Read;
import io.icewake.model.Source;
import io.icewake.model.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The answers about tables that the watcher sees, beside the hook or alone. */
class WatchedTablesTest extends OtherEnginesTest {
  private long copyWithHook(Table source, Table table) {
    long snapshot = append(table, Map.of("engine-name", "spark"));
    Source email =
        Source.builder().dataset(name(source)).column("email").how(Derivation.COPIED).build();
    hook()
        .insert(
            target(table)
                .commits(List.of(History.snapshot(snapshot).build()))
                .columns(
                    List.of(OutputColumn.builder().name("email").sources(List.of(email)).build())),
            Read.builder()
                .name(name(source))
                .type(DatasetType.ICEBERG)
                .uuid(source.uuid().toString())
                .columns(List.of("email")));
    return snapshot;
  }

  @ParameterizedTest
  @EnumSource
  void theHooksRecordWinsAndNothingCountsTwice(Order order) throws IOException {
    Table source = create("source", "email");
    source.updateProperties().set("icewake.label.email", "pii").commit();
    watch();
    Table table = create("t", "email");
    hook()
        .statement(Operation.CREATE_TABLE)
        .writes(List.of(target(table).build()))
        .changes(
            List.of(Change.builder().type(ChangeType.TABLE_CREATED).target(name(table)).build()));
    long hooked = copyWithHook(source, table);
    long outside = append(source, Map.of("engine-name", "flink"));
    source.updateSchema().addColumn("a", Types.IntegerType.get()).commit();
    hook()
        .statement(Operation.ALTER_TABLE)
        .writes(List.of(target(source).build()))
        .changes(List.of(new Change(ChangeType.COLUMN_ADDED, name(source), "a", 2, null, "int")));
    source.updateSchema().addColumn("b", Types.IntegerType.get()).commit();

    if (order == Order.STATEMENT_FIRST) {
      history.save();
      index();
    }
    assertThat(watch()).contains("Found 2 tables and 0 views. Recorded 2 snapshots and 3 changes.");
    if (order == Order.WATCHER_FIRST) {
      index();
    }

    assertThat(audit("operation", "engine", "snapshotsMade"))
        .containsExactlyInAnyOrder(
            "CREATE_TABLE spark ",
            "INSERT spark " + hooked,
            "INSERT flink " + outside,
            "ALTER_TABLE spark ",
            "ALTER_TABLE null ");
    assertThat(each(json("table source").get("changes"), "subject", "user"))
        .containsExactlyInAnyOrder("a etl", "b null");
    assertThat(each(json("table t").get("commits"), "snapshotId", "user"))
        .containsExactly(hooked + " etl");
    JsonNode exposure = json("exposure pii");
    assertThat(each(exposure.get("columns"), "table"))
        .containsExactly("lake.shop.source", "lake.shop.t");
    assertThat(each(exposure.get("unsure"), "table")).containsOnly("lake.shop.source");
    assertThat(
            each(
                json("report unrecorded-writers").at("/unrecorded-writers/rows"),
                "table",
                "engine",
                "commits"))
        .containsExactly("lake.shop.source flink 1");
    assertThat(text("report --fail-on unrecorded-writers --expected-writer Flink=shop.s*"))
        .contains("are seen only in lake (watched from");
    assertThat(each(json("report stale").at("/stale/rows"), "table", "source"))
        .containsExactly("lake.shop.t lake.shop.source");
    assertThat(each(json("audit --engine Flink"), "snapshotsMade")).containsExactly("" + outside);
    assertThat(json("audit --engine spark")).hasSize(3);
    assertThat(json("audit --engine unknown")).hasSize(1);
    assertThat(failure("audit --engine flnk")).contains("flink");
    assertThat(text("snapshot " + outside)).contains("lake.shop.source");

    copyWithHook(table, create("u", "email"));
    assertThat(each(json("exposure pii").at("/coverage/doubts"), "code", "tables"))
        .contains("INCOMPLETE_RECORDS lake.shop.source");
  }

  @Test
  void theFirstLookGivesAnswersAndARepeatedOneAddsNothing() throws IOException {
    Table table = create("t", "email");
    table.updateProperties().set("owner", "ana").commit();
    for (int i = 0; i < 20; i++) {
      append(table, Map.of());
    }
    watch();
    assertThat(json("table t").at("/state/totalRows").asLong()).isEqualTo(100);
    assertThat(json("table t").at("/table/lastWrite").asText())
        .startsWith(
            Instant.ofEpochMilli(table.currentSnapshot().timestampMillis())
                .toString()
                .substring(0, 19));
    assertThat(each(json("report small-files").at("/small-files/rows"), "files", "deleteFiles"))
        .containsExactly("20 0");

    Files.delete(folder.resolve("state/lake.db"));
    watch();
    assertThat(audit("snapshotsMade")).hasSize(20);
    assertThat(text("audit")).doesNotContain("more than one content");

    append(table, Map.of("trino_user", "bo"));
    Outcome reconciled = run("reconcile", "t", "--properties-file", settings.toString());
    assertThat(reconciled.code()).isEqualTo(3);
    assertThat(reconciled.out()).contains("has 21 snapshots. No record accounts for 1:", "bo");
    append(table, Map.of());
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    assertThat(watch()).contains("Missed 1 snapshot");
    assertThat(text("audit"))
        .contains(
            "snapshots expired before the watcher saw them, such as 1 snapshot of lake.shop.t");
  }

  @Test
  void aWatcherThatGoesOnDoesNotHideThatTheDriversHaveStopped() throws Exception {
    copyWithHook(create("source", "email"), create("t", "email"));
    String until = json("table t").at("/coverage/until").asText();
    assertThat(until).isNotEmpty();
    append(create("later", "email"), Map.of());
    watch();
    assertThat(json("table t").at("/coverage/until").asText()).isEqualTo(until);
  }

  @Test
  void valuesLeaveExposureWithTheirLastSnapshot() throws Exception {
    Table source = create("source", "email");
    source.updateProperties().set("icewake.label.email", "pii").commit();
    Table table = create("t", "email");
    copyWithHook(source, table);
    Thread.sleep(20);
    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    watch();
    assertThat(each(json("exposure pii").get("inOldSnapshots"), "table"))
        .containsExactly("lake.shop.t");

    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    watch();
    assertThat(json("exposure pii").get("inOldSnapshots")).isEmpty();
    assertThat(each(json("exposure pii").get("columns"), "table"))
        .containsExactly("lake.shop.source");
  }

  @Test
  void aRollbackToTheHooksSnapshotIsNotTheHooks() throws Exception {
    Table source = create("source", "email");
    source.updateProperties().set("icewake.label.email", "pii").commit();
    Table table = create("t", "email");
    long copy = copyWithHook(source, table);
    Thread.sleep(20);
    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    watch();
    index();
    table.manageSnapshots().rollbackTo(copy).commit();
    watch();
    assertThat(each(json("table t").get("changes"), "change", "user"))
        .containsExactly("BRANCH null");
    assertThat(each(json("exposure pii").get("columns"), "table")).contains("lake.shop.t");
  }

  @Test
  void aValueThatAnotherEngineSetsAgainIsNotTheHooks() throws Exception {
    Table table = create("t", "email");
    for (String value : List.of("a", "b")) {
      Change change = new Change(ChangeType.PROPERTY, name(table), "comment", null, null, value);
      hook()
          .statement(Operation.ALTER_TABLE)
          .startTime(Instant.now())
          .durationMillis(5L)
          .writes(List.of(target(table).build()))
          .changes(List.of(change));
      table.updateProperties().set("comment", value).commit();
      Thread.sleep(20);
    }
    watch();
    table.updateProperties().set("comment", "a").commit();
    watch();
    assertThat(each(json("table t").get("changes"), "after", "user"))
        .containsExactlyInAnyOrder("a etl", "b etl", "a null");
  }

  @Test
  void aSnapshotWithoutFilesLeavesNoDoubtAboutSources() throws IOException {
    create("source", "email").updateProperties().set("icewake.label.email", "pii").commit();
    watch();
    create("t", "email").newAppend().commit();
    watch();
    assertThat(each(json("exposure pii").get("unsure"), "table")).doesNotContain("lake.shop.t");
  }

  private void heartbeat(String catalog, int daysAgo, int unreadable, String... namespaces) {
    Instant time = Instant.now().minus(Duration.ofDays(daysAgo));
    history
        .statement(Operation.OTHER)
        .kind(Kind.STATE)
        .startTime(time)
        .watch(new Watch(catalog, List.of(namespaces), time, unreadable));
  }

  @Test
  void noUnrecordedWriterIsClaimedUnlessAllThatWasWatchedStillIs() throws IOException {
    String report = "report --fail-on unrecorded-writers";
    history.create("t", "id");
    heartbeat("lake", 0, 3);
    assertThat(failure(report)).contains("cannot read all of lake");
    heartbeat("lake", 0, 0);
    heartbeat("lake2", 7, 0, "lake2.a");
    assertThat(failure(report)).contains("lake2.a has not been watched");
    heartbeat("lake2", 0, 0, "lake2.b");
    assertThat(failure(report)).contains("lake2.a has not been watched");
    heartbeat("lake2", 0, 0);
    assertThat(text(report)).contains("lake2 (watched from");
  }

  @Test
  void snapshotsThatExpiredUnseenMayBeAnUnrecordedWriters() throws Exception {
    String report = "report --fail-on unrecorded-writers --expected-writer flink";
    Table table = create("t", "email");
    watch();
    assertThat(text(report)).contains("none");
    append(table, Map.of("engine-name", "spark"));
    append(table, Map.of("engine-name", "flink"));
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    watch();
    assertThat(failure(report))
        .contains("cannot be ruled out, as snapshots of lake.shop.t expired unseen", "--since");
    assertThat(text(report + " --since " + Instant.now().plusMillis(1))).contains("none");
  }

  @Test
  void answersSayWhatTheWatcherCannotHaveSeen() throws IOException {
    history.create("t", "id");
    assertThat(failure("report --fail-on unrecorded-writers")).contains("cannot be ruled out");
    Table table = create("t", "email");
    for (int i = 0; i < 3; i++) {
      append(table, Map.of());
    }
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    watch();
    assertThat(text("table shop.t")).contains("Before that, 2 snapshots had expired.");
    assertThat(text("report --fail-on unrecorded-writers --expected-writer unknown"))
        .contains("none");
  }

  @Test
  void aTableThatOnlyTheWatcherKnowsIsLateAndHasOddVolumes() throws IOException {
    Instant first = Instant.now().minus(Duration.ofDays(33));
    for (int day = 0; day < 30; day++) {
      Instant made = first.plus(Duration.ofDays(day));
      Commit commit = History.snapshot(day + 1).addedRows(day == 29 ? 90_000 : 1000 + day).build();
      history
          .insert(history.target("t").commits(List.of(commit)))
          .kind(Kind.OBSERVED)
          .made(new Interval(made, made))
          .engine("flink")
          .user(null)
          .sql(null);
    }
    assertThat(each(json("report late").at("/late/rows"), "table")).containsExactly("t");
    assertThat(each(json("report odd-volumes").at("/odd-volumes/rows"), "table"))
        .containsExactly("t");
  }
}
