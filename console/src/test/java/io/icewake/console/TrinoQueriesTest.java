package io.icewake.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icewake.model.Change;
import io.icewake.model.ChangeType;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Interval;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import io.icewake.model.Procedure;
import io.icewake.model.Write;
import io.icewake.model.codec.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The answers about Trino's queries, and about what the watcher has seen of them. */
class TrinoQueriesTest extends OtherEnginesTest {
  private final List<String> events = new ArrayList<>();

  /** Takes a captured event as one of a query that runs now, and returns the query's id. */
  private String trino(String query) throws Exception {
    Thread.sleep(5);
    for (String name : List.of("events-476", "kafka-events-476")) {
      Path captured = Path.of("../engines/src/test/resources/trino", name + ".jsonl.gz");
      try (InputStream in = new GZIPInputStream(Files.newInputStream(captured))) {
        for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
          if (line.contains("\"query\":\"" + query)) {
            JsonNode message = new ObjectMapper().readTree(line);
            ObjectNode event =
                (ObjectNode) (message.has("eventPayload") ? message.get("eventPayload") : message);
            events.add(
                event
                    .put("createTime", Instant.now().toString())
                    .put("endTime", Instant.now().toString())
                    .toString());
            return event.at("/metadata/queryId").asText();
          }
        }
      }
    }
    throw new AssertionError("No event has " + query);
  }

  private void watchAndSend(Order order) throws Exception {
    if (order == Order.STATEMENT_FIRST) {
      sendEvents();
      index();
    }
    watch();
    if (order == Order.WATCHER_FIRST) {
      index();
    }
    sendEvents();
  }

  private void sendEvents() throws Exception {
    sendEvents("iceberg=lake");
  }

  private void sendEvents(String mapping) throws Exception {
    StringWriter out = new StringWriter();
    Thread server = new Thread(() -> command(out, "trino --port 0 --map-catalog " + mapping));
    server.start();
    try {
      await(() -> out.toString().contains("\n"));
      URI address = URI.create(out.toString().replaceFirst("(?s).* at (http\\S+) .*", "$1"));
      for (String event : events) {
        HttpRequest post =
            HttpRequest.newBuilder(address)
                .POST(HttpRequest.BodyPublishers.ofString(event))
                .build();
        assertThat(
                HttpClient.newHttpClient()
                    .send(post, HttpResponse.BodyHandlers.ofString())
                    .statusCode())
            .isEqualTo(200);
      }
    } finally {
      server.interrupt();
      server.join();
    }
  }

  @ParameterizedTest
  @EnumSource
  void trinosWriteGetsItsSnapshotAndLabelsFollowIt(Order order) throws Exception {
    create("customers", "id", "Email")
        .updateProperties()
        .set("icewake.label.Email", "pii")
        .commit();
    create("orders", "amount", "customer");
    watch();
    String query = trino("CREATE TABLE lake.shop.mailing");
    Table mailing = create("mailing", "id", "contact", "total");
    long snapshot = append(mailing, Map.of("trino_query_id", query, "trino_user", "ana"));
    trino("SELECT \\\"email\\\"");

    watchAndSend(order);

    assertThat(audit("operation", "engine", "user", "snapshotsMade"))
        .containsExactlyInAnyOrder(
            "CREATE_TABLE_AS_SELECT trino ana " + snapshot, "QUERY trino ana ");
    JsonNode exposure = json("exposure pii");
    assertThat(each(exposure.get("columns"), "table", "column"))
        .containsExactly("lake.shop.customers Email", "lake.shop.mailing contact");
    assertThat(each(exposure.get("readers"), "user", "statements", "returned"))
        .containsExactly("ana 2 null");
    assertThat(each(exposure.get("unsure"), "table")).doesNotContain("lake.shop.mailing");
    assertThat(each(exposure.at("/coverage/doubts"), "code")).containsOnly("UNKNOWN_ORIGIN");
    assertThat(text("impact customers"))
        .contains("lake.shop.mailing", "ana", "Trino's reads are recorded from");
    assertThat(json("report unrecorded-writers").at("/unrecorded-writers/rows")).isEmpty();
    assertThat(each(json("report never-read").at("/never-read/rows"), "table", "writes"))
        .containsExactly("lake.shop.mailing 1");
  }

  @ParameterizedTest
  @EnumSource
  void trinosStatementGetsTheChangesThatItsTextNamesAndNoOthers(Order order) throws Exception {
    Table people = create("people", "email", "age");
    create("old", "id");
    watch();
    trino("ALTER TABLE people ADD");
    people.updateSchema().addColumn("note", Types.StringType.get()).commit();
    people.updateSchema().addColumn("not", Types.StringType.get()).commit();
    trino("ALTER TABLE people RENAME");
    people.updateSchema().renameColumn("email", "address").commit();
    trino("COMMENT ON TABLE people");
    people.updateProperties().set("comment", "customers").commit();
    trino("DROP TABLE IF EXISTS old");
    catalog.dropTable(TableIdentifier.of("shop", "old"));

    watchAndSend(order);

    assertThat(audit("operation", "engine"))
        .containsExactlyInAnyOrder(
            "ALTER_TABLE trino",
            "ALTER_TABLE trino",
            "ALTER_TABLE trino",
            "DROP_TABLE trino",
            "ALTER_TABLE null");
    assertThat(each(json("table people").get("changes"), "subject", "user"))
        .containsExactlyInAnyOrder("note ana", "not null", "address ana", "comment ana");
    assertThat(each(json("table old").get("changes"), "change", "user"))
        .containsExactly("TABLE_DROPPED null");
  }

  /** Like {@link #trino(String)}, with another user and text, and so many seconds ago. */
  private void trino(String user, String sql, long secondsAgo) throws Exception {
    trino("ALTER TABLE mailing EXECUTE");
    ObjectNode event = (ObjectNode) new ObjectMapper().readTree(events.remove(events.size() - 1));
    String time = Instant.now().minusSeconds(secondsAgo).toString();
    event.put("createTime", time).put("endTime", time);
    event.withObject("/context").put("user", user);
    event.withObject("/metadata").put("query", sql).put("queryId", "query_" + events.size());
    events.add(event.toString());
    Thread.sleep(5);
  }

  private List<String> changesOfMailing() throws IOException {
    return each(json("table mailing").get("changes"), "change", "user");
  }

  @ParameterizedTest
  @EnumSource
  void aChangeThatFitsTwoUsersStatementsHasNoAuthor(Order order) throws Exception {
    Table table = create("mailing", "id");
    watch();
    trino("ana", "COMMENT ON TABLE mailing IS 'a'", 0);
    table.updateProperties().set("comment", "a").commit();
    if (order != Order.TOGETHER) {
      sendEvents();
    }
    trino("bo", "COMMENT ON TABLE mailing IS 'b'", 0);
    table.updateProperties().set("comment", "b").commit();
    watchAndSend(order);
    assertThat(changesOfMailing()).containsExactly("PROPERTY null");

    trino("cy", "COMMENT ON TABLE mailing IS 'c'", 0);
    table.updateProperties().set("comment", "c").commit();
    watch();
    sendEvents();
    assertThat(changesOfMailing()).containsExactlyInAnyOrder("PROPERTY null", "PROPERTY cy");
  }

  /** The watcher's record of a change that was made in the last week, by this time. */
  private IcewakeRecord.Builder seen(ChangeType type, String subject, Instant latest) {
    String name = "lake.shop.mailing";
    return hook()
        .statement(Operation.ALTER_TABLE)
        .kind(Kind.OBSERVED)
        .made(new Interval(latest.minus(Duration.ofDays(7)), latest))
        .user(null)
        .sql(null)
        .writes(List.of(Write.builder().name(name).type(DatasetType.ICEBERG).build()))
        .changes(List.of(Change.builder().type(type).target(name).subject(subject).build()));
  }

  @ParameterizedTest
  @CsvSource({
    "ALTER TABLE mailing EXECUTE expire_snapshots, SNAPSHOTS_EXPIRED, , 1, ana, 1",
    "ALTER TABLE mailing EXECUTE expire_snapshots, SNAPSHOTS_EXPIRED, , 30, null, 2",
    "ALTER TABLE mailing EXECUTE expire_snapshots, SNAPSHOTS_EXPIRED, , 345600, null, 2",
    "COMMENT ON TABLE mailing IS 'a', PROPERTY, comment, 30, null, 1",
    "ALTER TABLE mailing ADD COLUMN a int, COLUMN_ADDED, a, 30, ana, 1",
    "ALTER TABLE mailing ADD COLUMN a int, COLUMN_ADDED, a, 345600, null, 2"
  })
  void aStatementIsTheAuthorOnlyNearTheChangesTimeAndARepeatAddsNothing(
      String sql, ChangeType type, String subject, long seconds, String author, int entries)
      throws Exception {
    trino("ana", sql, seconds);
    Instant ended =
        Instant.parse(new ObjectMapper().readTree(events.get(0)).get("endTime").asText());
    IcewakeRecord record = seen(type, subject, ended.plusSeconds(seconds)).build();
    sendEvents();
    assertThat(changesOfMailing()).containsExactly(type + " " + author);

    Files.write(
        folder.resolve("records/again.jsonl"),
        List.of(new String(JsonCodec.encode(record), UTF_8)));
    assertThat(changesOfMailing()).containsExactly(type + " " + author);
    assertThat(json("audit")).hasSize(entries);
  }

  @Test
  void theHooksExpiryWinsAfterTrinosStatementHasGotIt() throws Exception {
    Table table = create("mailing", "id");
    append(table, Map.of());
    append(table, Map.of());
    watch();
    trino("ana", "ALTER TABLE mailing EXECUTE expire_snapshots", 0);
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    watch();
    sendEvents();
    assertThat(changesOfMailing()).containsExactly("SNAPSHOTS_EXPIRED ana");

    hook()
        .statement(Operation.CALL)
        .procedure(Procedure.builder().name("expire_snapshots").build())
        .writes(List.of(target(table).build()));
    assertThat(changesOfMailing()).isEmpty();
    assertThat(audit("user")).containsExactlyInAnyOrder("null", "null", "ana", "etl");
  }

  @ParameterizedTest
  @EnumSource
  void trinosRollbackIsMatchedOnce(Order order) throws Exception {
    Table table = create("mailing", "id");
    long first = append(table, Map.of());
    append(table, Map.of());
    watch();
    trino("ana", "ALTER TABLE mailing EXECUTE rollback_to_snapshot(" + first + ")", 0);
    table.manageSnapshots().rollbackTo(first).commit();
    watchAndSend(order);
    if (order != Order.TOGETHER) {
      assertThat(changesOfMailing()).containsExactly("BRANCH ana");
    }

    append(table, Map.of());
    table.manageSnapshots().rollbackTo(first).commit();
    append(table, Map.of());
    watch();
    assertThat(changesOfMailing()).containsExactlyInAnyOrder("BRANCH ana", "BRANCH null");
    assertThat(audit("operation", "user"))
        .containsOnlyOnce("ALTER_TABLE ana", "ALTER_TABLE null")
        .hasSize(6);
  }

  /** Trino's captured CTAS, which takes {@code contact} from a labelled column. */
  private Table copyInTrino() throws Exception {
    create("customers", "id", "email")
        .updateProperties()
        .set("icewake.label.email", "pii")
        .commit();
    create("orders", "amount", "customer");
    watch();
    String query = trino("CREATE TABLE lake.shop.mailing");
    Table mailing = create("mailing", "id", "contact", "total");
    append(mailing, Map.of("trino_query_id", query));
    sendEvents();
    watch();
    return mailing;
  }

  private List<String> holders() throws IOException {
    return each(json("exposure pii").get("columns"), "table", "column");
  }

  @Test
  void aLabelStaysWithItsColumnThroughRenamesThatOnlyTheWatcherSaw() throws Exception {
    Table mailing = copyInTrino();
    mailing.updateSchema().renameColumn("contact", "address").commit();
    watch();
    assertThat(holders()).containsExactly("lake.shop.customers email", "lake.shop.mailing address");
    assertThat(json("exposure pii").get("inOldSnapshots")).isEmpty();

    mailing.updateSchema().renameColumn("id", "contact").commit();
    Table customers = catalog.loadTable(TableIdentifier.of("shop", "customers"));
    customers.updateSchema().renameColumn("email", "mail").commit();
    watch();
    assertThat(holders()).containsExactly("lake.shop.customers mail", "lake.shop.mailing address");
  }

  @Test
  void aQueryReadsTheColumnThatHadTheNameAtItsTime() throws Exception {
    Table customers = create("customers", "email", "other", "home.city");
    customers.updateProperties().set("icewake.label.other", "pii").commit();
    watch();
    trino("SELECT \\\"email\\\"");
    Thread.sleep(20);
    customers.updateSchema().deleteColumn("email").commit();
    customers.updateSchema().renameColumn("other", "email").commit();
    watch();
    sendEvents();
    assertThat(json("exposure pii").get("readers")).isEmpty();

    events.set(0, events.get(0).replace("\"column\":\"home\"", "\"column\":\"home.city\""));
    events.set(0, at(events.get(0), Instant.now()));
    sendEvents();
    assertThat(each(json("exposure pii").get("readers"), "user", "statements"))
        .containsExactly("ana 1");
    assertThat(json("report unused-columns").at("/unused-columns/rows")).isEmpty();
  }

  private static String at(String event, Instant time) throws IOException {
    return ((ObjectNode) new ObjectMapper().readTree(event))
        .put("createTime", time.toString())
        .put("endTime", time.toString())
        .toString();
  }

  @Test
  void aLabelOutlastsARenameThatIsUndone() throws Exception {
    create("customers", "id", "email")
        .updateProperties()
        .set("icewake.label.email", "pii")
        .commit();
    Table mailing = create("mailing", "id", "address", "total");
    watch();
    mailing.updateSchema().renameColumn("address", "contact").commit();
    watch();
    append(mailing, Map.of("trino_query_id", trino("INSERT INTO mailing")));
    sendEvents();
    watch();
    mailing.updateSchema().renameColumn("contact", "address").commit();
    watch();
    assertThat(holders()).contains("lake.shop.mailing address");
  }

  @Test
  void aNameThatPassedToAnotherColumnBetweenTwoLooksMayMeanEither() throws Exception {
    Table mailing = copyInTrino();
    mailing.updateSchema().renameColumn("contact", "address").commit();
    mailing.updateSchema().addColumn("contact", Types.StringType.get()).commit();
    String query = trino("INSERT INTO mailing");
    append(mailing, Map.of("trino_query_id", query));
    Thread.sleep(20);
    mailing.updateProperties().set("comment", "a").commit();
    sendEvents();
    watch();
    assertThat(holders()).contains("lake.shop.mailing address", "lake.shop.mailing contact");
  }

  @ParameterizedTest
  @EnumSource
  void aRewriteOfManifestsIsItsStatements(Order order) throws Exception {
    Table table = create("mailing", "id");
    append(table, Map.of());
    watch();
    trino("ana", "ALTER TABLE mailing EXECUTE optimize_manifests", 0);
    table.rewriteManifests().clusterBy(file -> 0).set("engine-name", "trino").commit();
    watchAndSend(order);
    assertThat(audit("user", "snapshotsMade"))
        .hasSize(2)
        .contains("ana " + table.currentSnapshot().snapshotId());
  }

  @Test
  void aConditionalRenameInventsNoTable() throws Exception {
    create("mailing", "id");
    watch();
    trino("ana", "ALTER TABLE IF EXISTS ghost RENAME TO spirit", 0);
    sendEvents();
    assertThat(text("lineage")).doesNotContain("spirit");
    assertThat(json("audit --user ana")).hasSize(1);
  }

  @Test
  void aColumnsCommentLeavesAViewAView() throws Exception {
    trino("CREATE OR REPLACE VIEW contacts");
    trino("COMMENT ON COLUMN");
    events.set(1, events.get(1).replace("people.address", "contacts.address"));
    sendEvents();
    assertThat(json("table contacts").at("/table/type").asText()).isEqualTo("VIEW");
    assertThat(json("audit --table contacts")).hasSize(2);
  }

  @Test
  void anEventThatComesAgainAfterARestartWithOtherSettingsIsNoConflict() throws Exception {
    trino("SELECT address FROM people");
    trino("ALTER TABLE people ADD");
    sendEvents("other=lake");
    sendEvents("iceberg=lake");
    StringWriter out = new StringWriter();
    assertThat(Main.run(new PrintWriter(out), new PrintWriter(out), "verify", from))
        .as(out::toString)
        .isZero();
    assertThat(audit("user")).containsExactlyInAnyOrder("eve", "ana");

    events.replaceAll(event -> event.replace("\"eve\"", "\"bo\""));
    sendEvents();
    assertThat(Main.run(new PrintWriter(out), new PrintWriter(out), "verify", from)).isNotZero();
    assertThat(out.toString()).containsOnlyOnce("says something else");
  }

  @Test
  void anAddressThatOthersCanReachNeedsAToken() {
    StringWriter out = new StringWriter();
    assertThat(command(out, "trino --port 0 --host 0.0.0.0")).isEqualTo(1);
    assertThat(out.toString()).contains("needs --token-file");
  }
}
