package io.icewake.console.trail;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.console.History;
import io.icewake.console.Streams;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Read;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableExportTest extends TrailFixture {
  private History history;
  private Path export;
  private Path others;

  @BeforeEach
  void renameATable() throws IOException {
    use(folder.resolve("records"));
    export = folder.resolve("export");
    history = new History(folder);
    history.setClock(Instant.parse("2026-01-01T00:00:00Z"));
    history.create("users", "id");
    history.create("orders", "id");
    history.query("users", "id").user("too early");
    Streams.write(records, history.take());
    history.setClock(Instant.parse("2026-02-01T00:00:00Z"));
    history.query("users", "id").user("under the old name");
    history.query("orders", "id").user("of another table");
    history.insert("orders", "users").user("copier");
    Streams.write(records, history.take());
    history.setClock(Instant.parse("2026-02-10T00:00:00Z"));
    history.query("orders", "id");
    others = Streams.write(records, history.take());
    history.setClock(Instant.parse("2026-03-01T00:00:00Z"));
    history.rename("users", "people");
    history.insert("people", "orders").user("writer");
    Streams.write(records, history.take());
    seal();
  }

  @AfterEach
  void calmTheStore() {
    WatchedFileSystem.reset();
  }

  private Object[] export(Object source, String table, String... period) {
    return new Object[] {
      "export",
      source,
      "--key",
      key,
      "--to",
      export,
      "--table",
      table,
      period,
      "--index",
      folder.resolve("index")
    };
  }

  private List<String> users() throws IOException {
    List<IcewakeRecord> exported = new ArrayList<>();
    for (String line : Files.readAllLines(export.resolve("records.jsonl"))) {
      exported.add(SampleTrail.decode(line));
    }
    return exported.stream().map(IcewakeRecord::user).toList();
  }

  @Test
  void itHasTheStatementsUnderAllNamesAndSaysSo() throws IOException {
    icewake(0, export(records, "people", "--since", "2026-02-01"));
    assertThat(users()).containsExactly("under the old name", "copier", "etl", "writer");
    assertThat(icewake(0, "verify", export, "--public-key", publicKey))
        .contains("wrote lake.db.people (as lake.db.people, lake.db.users), out of 12 records")
        .doesNotContain("note");
    assertThat(icewake(1, "export", export, "--key", key, "--to", folder.resolve("again")))
        .contains("lake.db.people alone");
    edit(export.resolve("records.jsonl"), lines -> lines.remove(1));
    assertThat(faults(export, "--public-key", publicKey))
        .singleElement()
        .asString()
        .startsWith("MISSING");
  }

  @Test
  void aReadOfAFolderAboveTheTablesIsAReadOfTheTable() throws IOException {
    Read people = history.source("people").location("file:/lake/db/people").build();
    history.query("people", "id").reads(List.of(people));
    for (String path : List.of("file:/lake/db", "file:/lake/other")) {
      Read files = Read.builder().name(path).type(DatasetType.PATH).build();
      history.query("people").reads(List.of(files)).user(path);
    }
    Streams.write(records, history.take());
    icewake(0, export(records, "people"));
    assertThat(users()).contains("file:/lake/db").doesNotContain("file:/lake/other");
  }

  @Test
  void aLaterTableWithItsOldNameAndFolderIsAnotherOne() throws IOException {
    String shared = "file:/lake/db/users";
    history.create("users", "id");
    for (String table : List.of("people", "users")) {
      history
          .query(table, "id")
          .reads(List.of(history.source(table).location(shared).build()))
          .user(table);
    }
    Read files = Read.builder().name(shared + "/data").type(DatasetType.PATH).build();
    history.query("people").reads(List.of(files)).user("by path");
    Streams.write(records, history.take());
    icewake(0, export(records, "people"));
    assertThat(users())
        .contains("too early", "under the old name", "people", "by path")
        .doesNotContain("users");
  }

  @Test
  void aLossAmongOtherTablesStatementsStopsIt() throws IOException {
    Files.delete(others);
    assertThat(icewake(1, export(records, "people"))).contains("Nothing was exported");
    assertThat(icewake(1, export(records, "peeple"))).contains("lake.db.people");
    assertThat(export.resolve("records.jsonl")).doesNotExist();
  }

  @Test
  void thatNobodyUsedTheTableCanBeSignedToo() throws IOException {
    icewake(0, export(records, "people", "--since", "2026-02-05", "--until", "2026-02-20"));
    assertThat(users()).isEmpty();
    assertThat(icewake(0, "verify", export, "--public-key", publicKey))
        .contains("out of 3 records", "0 records in 0 streams");
  }

  @Test
  void aStatementThatTheIndexLackedAtFirstIsNotLeftOut() throws IOException {
    history.query("people", "id").user("late");
    Path late = Streams.write(records, history.take());
    Path aside = folder.resolve("aside");
    AtomicInteger listings = new AtomicInteger();
    // The verification lists the day first, and the index misses the file in its own listing.
    WatchedFileSystem.before =
        (call, path) -> {
          if (call.equals("list")
              && path.endsWith("day=2026-03-01")
              && listings.incrementAndGet() == 2) {
            Files.move(late, aside);
          } else if (call.equals("open") && Files.exists(aside)) {
            Files.move(aside, late);
          }
        };
    icewake(0, export("watched://" + records, "people"), WatchedFileSystem.SETTING);
    assertThat(listings.get()).isEqualTo(3);
    assertThat(users()).endsWith("late");
  }
}
