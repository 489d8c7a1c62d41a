package io.icewake.sink.ocsf;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion.VersionFlag;
import io.icewake.delivery.Entry;
import io.icewake.delivery.Format;
import io.icewake.delivery.Settings;
import io.icewake.delivery.TestDriver;
import io.icewake.model.Column;
import io.icewake.model.DatasetType;
import io.icewake.model.Failure;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Label;
import io.icewake.model.Omission;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.model.RandomRecords;
import io.icewake.model.Read;
import io.icewake.model.Status;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OcsfFormatTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Format FORMAT = new OcsfFormatFactory().create(Settings.of(Map.of()));

  private static final Read CUSTOMERS =
      Read.builder()
          .name("lake.shop.customers")
          .type(DatasetType.ICEBERG)
          .uuid("u1")
          .labels(
              List.of(
                  new Label("phone", "pii"),
                  new Label("home.city", "place"),
                  new Label("card", "pci"),
                  new Label("hash", "none")))
          .columns(List.of("id", "phone"))
          .snapshotIds(List.of("41"))
          .rows(7L)
          .build();

  private static final IcewakeRecord QUERY =
      TestDriver.statement(1).toBuilder()
          .startTime(Instant.ofEpochMilli(1_800_000_000_000L))
          .operation(Operation.QUERY)
          .clientAddress("10.1.2.3")
          .sql("SELECT id, phone FROM shop.customers")
          .reads(List.of(CUSTOMERS))
          .writes(List.of())
          .build();

  @Test
  void aRead() throws IOException {
    String expected =
        """
        {"time": 1800000000000, "category_uid": 6, "category_name": "Application Activity",
         "class_uid": 6005, "class_name": "Datastore Activity", "activity_id": 1,
         "activity_name": "Read", "type_uid": 600501, "status_id": 1, "status": "Success",
         "action_id": 1, "action": "Allowed", "severity_id": 1, "severity": "Informational",
         "metadata": {"version": "1.3.0", "product": {"name": "Icewake", "vendor_name": "Icewake"},
           "profiles": ["security_control"], "uid": "s1-0", "correlation_uid": "s1",
           "event_code": "QUERY", "labels": ["pii"]},
         "actor": {"user": {"name": "etl"}, "app_uid": "app-1"}, "src_endpoint": {"ip": "10.1.2.3"},
         "type_id": 3, "type": "Table", "table": {"name": "lake.shop.customers", "uid": "u1"},
         "query_info": {"uid": "s1", "query_string": "SELECT id, phone FROM shop.customers"},
         "unmapped": {"table_type": "ICEBERG", "columns_read": ["id", "phone"],
           "labels": [{"column": "phone", "name": "pii"}], "snapshots_read": ["41"],
           "rows_read": 7, "kind": "STATEMENT", "sequence": 0}}
        """;
    assertThat(events(QUERY)).containsExactly(JSON.readTree(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "id, ''",
    "phone_type, ''",
    "hash, ''",
    "PHONE, pii",
    "home, place",
    "home.zip, ''",
    "card.number, pci"
  })
  void hasTheLabelsOfTheColumnsUsed(String column, String labels) throws IOException {
    Read read = CUSTOMERS.toBuilder().columns(List.of(column)).build();
    assertThat(labels(QUERY.toBuilder().reads(List.of(read)).build())).isEqualTo(labels);
  }

  @ParameterizedTest
  @CsvSource({"lower_bounds, pii", "record_count, ''"})
  void hasTheLabelsOfTheValuesInMetadata(String column, String labels) throws IOException {
    Read read =
        CUSTOMERS.toBuilder()
            .schema(List.of(Column.builder().name("phone").type("string").build()))
            .metadataTables(List.of("files"))
            .columns(List.of(column))
            .build();
    assertThat(labels(QUERY.toBuilder().reads(List.of(read)).build())).isEqualTo(labels);
  }

  @Test
  void hasAllLabelsWhenTheColumnsAreNotKnown() throws IOException {
    List<Omission> gap = List.of(new Omission(Part.COLUMNS, "too deep", null));
    assertThat(labels(QUERY.toBuilder().incomplete(gap).build())).isEqualTo("pii place pci");

    List<Read> bare = List.of(CUSTOMERS.toBuilder().columns(List.of()).build());
    assertThat(labels(QUERY.toBuilder().reads(bare).status(Status.DENIED).build()))
        .isEqualTo("pii place pci");
    assertThat(labels(QUERY.toBuilder().reads(bare).build())).isEmpty();
  }

  @Test
  void aMergeHasOneEventForItsTargetAndOneForItsSource() throws IOException {
    Read target = CUSTOMERS.toBuilder().name("lake.db.t").uuid(null).build();
    List<JsonNode> events =
        events(
            TestDriver.statement(1).toBuilder()
                .operation(Operation.MERGE)
                .reads(List.of(CUSTOMERS, target))
                .build());

    assertThat(events)
        .extracting(e -> e.at("/table/name").asText() + " " + e.get("activity_name").asText())
        .containsExactly("lake.db.t Update", "lake.shop.customers Read");
    assertThat(events.get(0).at("/unmapped/columns_read")).hasSize(2);
    assertThat(events.get(0).at("/unmapped/snapshots_made/0").asText()).isEqualTo("1");
  }

  @Test
  void aDenialIsMarkedEvenIfItsTablesAreNotKnown() throws IOException {
    Failure error = Failure.builder().exception("AccessControlException").build();
    JsonNode event =
        events(QUERY.toBuilder().status(Status.DENIED).error(error).reads(List.of()).build())
            .get(0);

    assertThat(event.get("action_id").asInt()).isEqualTo(2);
    assertThat(event.get("status_id").asInt()).isEqualTo(2);
    assertThat(event.get("status_code").asText()).isEqualTo("AccessControlException");
    assertThat(event.has("database")).isTrue();
    assertThat(events(QUERY.toBuilder().status(Status.FAILED).build()).get(0).get("action_id"))
        .hasToString("0");
  }

  @Test
  void aGapIsAnEventButTheEndsOfAStreamAreNot() throws IOException {
    IcewakeRecord.Builder record = IcewakeRecord.builder().id("r").startTime(Instant.EPOCH);
    assertThat(events(record.kind(Kind.OPEN).build())).isEmpty();
    assertThat(events(record.kind(Kind.STATE).build())).isEmpty();
    assertThat(events(record.kind(Kind.OBSERVED).build())).hasSize(1);
    JsonNode gap = events(record.kind(Kind.GAP).lostRecords(9L).build()).get(0);
    assertThat(gap.at("/unmapped/lost_records").asInt()).isEqualTo(9);
    assertThat(gap.get("severity").asText()).isEqualTo("High");
  }

  @Test
  void eachTableOfAnyStatementHasOneEvent() throws IOException {
    RandomRecords records = new RandomRecords(1);
    for (int i = 0; i < 300; i++) {
      IcewakeRecord record = records.next().toBuilder().kind(Kind.STATEMENT).build();
      assertThat(events(record).stream().filter(event -> event.has("table")))
          .extracting(event -> event.at("/table/name").asText())
          .containsExactlyInAnyOrderElementsOf(
              Stream.of(record.reads(), record.writes(), record.described())
                  .flatMap(tables -> tables.stream().map(table -> table.name()))
                  .distinct()
                  .toList());
    }
  }

  /** The property names the class's JSON Schema, with the profile security_control. */
  @Test
  @EnabledIfSystemProperty(named = "ocsf.schema", matches = ".+")
  void eventsFitThePublishedSchema() throws IOException {
    JsonSchema schema =
        JsonSchemaFactory.getInstance(VersionFlag.V202012)
            .getSchema(JSON.readTree(new File(System.getProperty("ocsf.schema"))));
    assertThat(schema.validate(JSON.readTree("{}"))).isNotEmpty();
    List<JsonNode> events = events(QUERY.toBuilder().sql("x".repeat(70_000)).build());
    for (String address : List.of("::1", "0:0:0:0:0:0:0:1", "fe80::1%eth0", "/10.0.0.1:99", "a")) {
      events.addAll(events(QUERY.toBuilder().clientAddress(address).build()));
    }
    RandomRecords records = new RandomRecords(2);
    for (int i = 0; i < 2000; i++) {
      events.addAll(events(records.next()));
    }
    assertThat(events).allSatisfy(event -> assertThat(schema.validate(event)).isEmpty());
  }

  private static String labels(IcewakeRecord record) throws IOException {
    List<String> names = new ArrayList<>();
    events(record).get(0).at("/metadata/labels").forEach(name -> names.add(name.asText()));
    return String.join(" ", names);
  }

  private static List<JsonNode> events(IcewakeRecord record) throws IOException {
    List<JsonNode> events = new ArrayList<>();
    for (byte[] line : FORMAT.encode(Entry.of(record))) {
      assertThat(line).doesNotContain('\n');
      events.add(JSON.readTree(line));
    }
    return events;
  }
}
