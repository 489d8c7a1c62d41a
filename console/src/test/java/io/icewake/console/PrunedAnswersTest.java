package io.icewake.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icewake.console.ingest.Index;
import io.icewake.console.log.Log;
import io.icewake.console.log.Warehouse;
import io.icewake.delivery.read.RecordSource;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import io.icewake.model.TableState;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the answers keep and forget when records are pruned, or only moved. */
class PrunedAnswersTest extends ConsoleTest {
  private static final List<String> LASTING =
      List.of("exposure pii", "impact users --column phone", "lineage --all");

  private Path old = Path.of("");

  @BeforeEach
  void writeAnOldStreamAndANewOne() throws IOException {
    history.setClock(Instant.parse("2026-01-01T00:00:00Z"));
    history.create("users", "id", "phone");
    history.label("users", "phone", "pii");
    history.create("mart", "tel");
    history.copy("users", "phone", "mart", "tel").tags(Map.of("task", "build"));
    history.query("mart", "tel").user("forgotten").sql("SELECT secret");
    old = Streams.write(Path.of(from), history.take());
    history.setClock(Instant.parse("2026-03-01T00:00:00Z"));
    history.create("copy", "tel");
    history.copy("mart", "tel", "copy", "tel");
    Streams.write(Path.of(from), history.take());
  }

  private List<JsonNode> lasting() throws IOException {
    List<JsonNode> answers = new ArrayList<>();
    for (String line : LASTING) {
      answers.add(((ObjectNode) json(line)).remove(List.of("readers", "users", "coverage")));
    }
    return answers;
  }

  private void prune() {
    Outcome outcome = run("prune", "--before", "2026-02-01");
    assertThat(outcome.code()).as(outcome.toString()).isZero();
    assertThat(old).doesNotExist();
  }

  private Index openIndex() throws IOException {
    return new Index(
        () -> RecordSource.open(from, Map.of(), null),
        from,
        folder.resolve(index),
        new PrintWriter(Writer.nullWriter()));
  }

  private Log.State state() throws IOException {
    try (Index opened = openIndex()) {
      return opened.state();
    }
  }

  @Test
  void theSameIndexAndANewOneGiveTheAnswersOfBefore() throws IOException {
    List<JsonNode> before = lasting();
    Log.State built = state();
    prune();

    assertThat(lasting()).isEqualTo(before);
    assertThat(state().build()).isEqualTo(built.build());
    assertThat(state().nextNumber()).isEqualTo(built.nextNumber());
    index = "another";
    assertThat(lasting()).isEqualTo(before);
    assertThat(each(before.get(0).get("columns"), "table"))
        .containsExactly("users", "mart", "copy");
  }

  @Test
  void anExpiryAndAFailedCopyOutliveTheirRecords() throws IOException {
    history.setClock(Instant.parse("2026-01-02T00:00:00Z"));
    history.copy("users", "phone", "expired", "tel");
    history.copy("users", "phone", "kept", "tel");
    for (String table : List.of("expired", "kept")) {
      long snapshot = history.now().toEpochMilli();
      TableState.Builder state = TableState.builder().formatVersion(2);
      history
          .insert(history.commit(table, snapshot).overwritesAll(true))
          .operation(Operation.INSERT_OVERWRITE);
      state.oldestSnapshotId(table.equals("expired") ? "" + snapshot : null);
      history
          .statement(Operation.CALL)
          .writes(List.of(history.target(table).state(state.build()).build()));
    }
    history.insert(history.target("failed"), history.source("users")).status(Status.FAILED);
    Streams.write(Path.of(from), history.take());
    history.setClock(Instant.parse("2026-03-02T00:00:00Z"));
    history.insert("users").operation(Operation.DELETE).tags(Map.of("ticket", "1"));
    Streams.write(Path.of(from), history.take());
    prune();
    index = "another";

    assertThat(each(json("exposure pii").get("inOldSnapshots"), "table")).containsExactly("kept");
    assertThat(run("erasure", "--tag", "ticket=1").out())
        .contains("lake.db.failed: a write of the values failed");
  }

  @Test
  void whoReadWhatGoesWithTheRecords() throws IOException {
    assertThat(text("audit")).contains("forgotten");
    prune();

    assertThat(text("audit"))
        .doesNotContain("forgotten")
        .contains("before 2026-02-01T00:00:00Z were pruned");
    assertThat(failure("audit --until 2026-01-15")).contains("were pruned");
    assertThat(run("audit", "--format", "json").err()).contains("were pruned");
    try (Stream<Path> files = Files.walk(Path.of(from));
        InputStream in =
            new GZIPInputStream(
                Files.newInputStream(
                    files
                        .filter(file -> file.toString().endsWith(".bin"))
                        .findAny()
                        .orElseThrow()))) {
      assertThat(new String(in.readAllBytes(), UTF_8))
          .contains("lake.db.mart")
          .doesNotContain("forgotten", "secret");
    }
    try (Stream<Path> files = Files.walk(folder.resolve(index))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains("secret"))
            .as(file.toString())
            .isFalse();
      }
    }
  }

  @Test
  void aLossAmongThePrunedRecordsStaysADoubt() throws IOException {
    history.setClock(Instant.parse("2026-01-02T00:00:00Z"));
    history.statement(Operation.OTHER).kind(Kind.GAP).lostRecords(7L);
    history.query("mart");
    history.query("mart");
    Path file = Streams.write(Path.of(from), history.take());
    List<String> lines = new ArrayList<>(Files.readAllLines(file));
    lines.remove(2);
    Files.write(file, lines);
    assertThat(run("prune", "--before", "2026-02-01", "--force").code()).isZero();

    assertThat(each(json("impact users").at("/coverage/doubts"), "code", "count"))
        .containsExactly("RECORDS_LOST 2");
  }

  @Test
  void aGapInAStreamThatBeganBeforeThePruneShows() throws IOException {
    history.setClock(Instant.parse("2026-01-02T00:00:00Z"));
    history.query("mart");
    history.setClock(Instant.parse("2026-03-02T00:00:00Z"));
    history.query("mart");
    history.query("mart");
    Path first = Streams.write(Path.of(from), history.take());
    List<String> lines = Files.readAllLines(first);
    Path second =
        Path.of(
            first
                .toString()
                .replace("2026-01-02", "2026-03-02")
                .replace("-000000000000-", "-000000000002-"));
    Files.createDirectories(second.getParent());
    Files.write(first, lines.subList(0, 2));
    Files.write(second, lines.subList(2, 5));
    prune();
    assertThat(json("impact users").at("/coverage/doubts")).isEmpty();

    Files.write(second, lines.subList(3, 5));
    assertThat(each(json("impact users").at("/coverage/doubts"), "code"))
        .containsExactly("RECORDS_MISSING");
  }

  @Test
  void theIndexOfAnEarlierReleaseIsDeleted() throws IOException {
    String name = "v7-" + UUID.nameUUIDFromBytes(from.getBytes(UTF_8));
    Path earlier = Files.createDirectories(folder.resolve(index).resolve(name));
    lasting();

    assertThat(earlier).doesNotExist();
  }

  @Test
  void recordsThatAreGoneByOtherMeansLeaveTablesOfUnknownOrigin() throws IOException {
    lasting();
    Files.delete(old);

    assertThat(each(json("lineage").at("/coverage/doubts"), "code", "tables"))
        .containsExactly("UNKNOWN_ORIGIN mart");
  }

  @Test
  void aFileThatIsCompressedNeedsNoNewIndexAndCountsOnce() throws IOException {
    List<JsonNode> before = lasting();
    String build = state().build();
    String id = json("audit --user forgotten").at("/0/id").asText();
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(Path.of(old + ".gz")))) {
      Files.copy(old, out);
    }
    Files.delete(old);

    assertThat(lasting()).isEqualTo(before);
    assertThat(state().build()).isEqualTo(build);
    assertThat(json("audit")).hasSize(7);
    assertThat(text("audit --id " + id)).contains("forgotten");
  }

  @Test
  void anIndexThatIsNotWholeGivesNoAnswer() throws IOException {
    try (Index opened = openIndex()) {
      assertThatThrownBy(() -> opened.ask(Warehouse::catalog))
          .isInstanceOf(Index.IncompleteException.class);
      opened.update();
      assertThat(opened.ask(Warehouse::catalog).tables()).hasSize(3);
    }
  }

  @Test
  void theFirstFormatOfACheckpointOpens() throws IOException {
    from = "src/test/resources/checkpoint-v1";
    JsonNode exposure =
        new ObjectMapper().readTree(run("exposure", "pii", "--format", "json").out());

    assertThat(each(exposure.get("columns"), "table", "column"))
        .containsExactly("lake.db.users phone", "lake.db.mart tel", "lake.db.copy tel");
    assertThat(exposure.at("/coverage/doubts")).isEmpty();
  }
}
