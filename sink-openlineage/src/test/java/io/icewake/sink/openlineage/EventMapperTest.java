package io.icewake.sink.openlineage;

import static io.icewake.sink.openlineage.Samples.end;
import static io.icewake.sink.openlineage.Samples.events;
import static io.icewake.sink.openlineage.Samples.merge;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.delivery.Host;
import io.icewake.model.Application;
import io.icewake.model.Catalog;
import io.icewake.model.Change;
import io.icewake.model.ChangeType;
import io.icewake.model.DatasetType;
import io.icewake.model.Failure;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Interval;
import io.icewake.model.Kind;
import io.icewake.model.Label;
import io.icewake.model.Omission;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.model.Status;
import io.icewake.model.Write;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventMapperTest {
  @Test
  void aStatementIsOneRunUnderTheApplication() {
    List<JsonNode> events = events(merge());

    assertThat(texts(events, "/eventType")).containsExactly("START", "COMPLETE");
    assertThat(texts(events, "/eventTime"))
        .containsExactly("2027-01-01T02:00:00Z", "2027-01-01T02:00:01.5Z");
    assertThat(texts(events, "/run/runId")).containsOnly(merge().id());
    assertThat(texts(events, "/job/namespace")).containsOnly("shop");
    assertThat(texts(events, "/run/facets/parent/run/runId")).containsOnly(merge().stream());
    assertThat(texts(events, "/run/facets/parent/job/name")).containsOnly("nightly_stock_load");
    assertThat(texts(events, "/run/facets/parent/root/job/name")).containsOnly("stock");
    assertThat(texts(events, "/run/facets/spark_jobDetails/jobGroup")).containsOnly("nightly");
    assertThat(texts(events, "/job/facets/sql/query")).containsOnly(merge().sql());
    assertThat(events(merge())).isEqualTo(events);
  }

  @Test
  void theStreamIsTheApplicationsRunUnderTheSchedulersTask() {
    JsonNode open = events(merge().toBuilder().kind(Kind.OPEN).build()).get(0);
    JsonNode close = events(merge().toBuilder().kind(Kind.CLOSE).build()).get(0);
    List<JsonNode> both = List.of(open, close);

    assertThat(texts(both, "/eventType")).containsExactly("START", "COMPLETE");
    assertThat(texts(both, "/run/runId")).containsOnly(merge().stream());
    assertThat(texts(both, "/job/name")).containsOnly("nightly_stock_load");
    assertThat(texts(both, "/run/facets/parent/job/name")).containsOnly("stock.load");
    assertThat(events(merge().toBuilder().kind(Kind.GAP).build())).isEmpty();
  }

  @Test
  void aSnapshotIsARunUnlessItsEngineRecordsStatements() {
    Instant made = Instant.parse("2026-12-31T00:00:00Z");
    IcewakeRecord.Builder seen =
        IcewakeRecord.builder()
            .kind(Kind.OBSERVED)
            .id(merge().id())
            .startTime(merge().startTime())
            .made(new Interval(made, made))
            .operation(Operation.INSERT)
            .status(Status.SUCCEEDED)
            .writes(merge().writes());
    List<JsonNode> flink = events(seen.engine("flink").build());
    assertThat(texts(flink, "/eventType")).containsExactly("START", "COMPLETE");
    assertThat(flink.get(0).get("eventTime").asText()).isEqualTo(made.toString());
    assertThat(flink.get(1).at("/job/name").asText()).startsWith("flink.insert.");
    assertThat(flink.get(1).at("/run/facets").has("parent")).isFalse();
    assertThat(flink.get(1).at("/outputs/0/facets/version"))
        .isEqualTo(end(merge()).at("/outputs/0/facets/version"));
    assertThat(end(seen.engine(null).build()).at("/job/name").asText()).startsWith("unknown.");

    assertThat(events(seen.engine("spark").build())).isEmpty();
    assertThat(events(seen.engine("trino").build())).isEmpty();
    assertThat(events(seen.build(), Map.of("spark.icewake.sink.ol.skipSnapshotsOf", "Spark")))
        .hasSize(2);
    Write altered = merge().writes().get(0).toBuilder().commits(List.of()).build();
    assertThat(events(seen.engine(null).writes(List.of(altered)).build())).isEmpty();
  }

  @Test
  void trinosTableHasTheNameOfSparksSymlink() {
    Read read = merge().reads().get(0).toBuilder().location(null).build();
    JsonNode input =
        end(merge().toBuilder().engine("trino").reads(List.of(read)).build()).at("/inputs/0");
    JsonNode link = end(merge()).at("/inputs/0/facets/symlinks/identifiers/0");
    assertThat(List.of(input.get("namespace"), input.get("name")))
        .containsExactly(link.required("namespace"), link.required("name"));
  }

  @Test
  void trinosQueryIsARunAndAStateOrACommandIsNone() {
    List<JsonNode> query = events(merge().toBuilder().engine("trino").build());
    assertThat(texts(query, "/job/facets/jobType/integration")).containsOnly("TRINO");

    assertThat(events(merge().toBuilder().kind(Kind.STATE).build())).isEmpty();
    Application command = Application.builder().id(Host.COMMAND_PREFIX + 1).build();
    assertThat(events(merge().toBuilder().kind(Kind.OPEN).application(command).build())).isEmpty();
  }

  @Test
  void theEndCarriesSnapshotsStatisticsAndColumnLineage() throws Exception {
    JsonNode end = end(merge());

    assertThat(end.at("/inputs/0/facets/version/datasetVersion").textValue())
        .isEqualTo("2305531481643543722");
    assertThat(end.at("/inputs/0/inputFacets/inputStatistics/size").asLong()).isEqualTo(2048);
    assertThat(end.at("/outputs/0/facets/version/datasetVersion").textValue())
        .isEqualTo("7900959840843905690");
    assertThat(end.at("/outputs/0/outputFacets/outputStatistics/rowCount").asLong()).isEqualTo(10);
    assertThat(end.at("/run/facets/icewake/user").textValue()).isEqualTo("ana");
    assertThat(end.at("/run/facets/icewake/writes/0/commits/0/ref").textValue()).isEqualTo("main");
    JsonNode lineage = end.at("/outputs/0/facets/columnLineage");
    assertThat(lineage.at("/fields/qty/inputFields"))
        .isEqualTo(
            Samples.JSON.readTree(
                """
                [{"namespace": "s3://data", "name": "lake/shop/arrivals_20270101", "field": "units",
                  "transformations": [{"type": "DIRECT", "subtype": "TRANSFORMATION"}]}]"""));
    assertThat(lineage.at("/dataset/0/transformations").findValuesAsText("subtype"))
        .containsExactly("JOIN", "GROUP_BY");
  }

  @Test
  void labelsBecomeTagsOfFields() throws Exception {
    List<Label> labels = List.of(new Label("sku", "pii"), new Label("units", "none"));
    Read read = merge().reads().get(0).toBuilder().labels(labels).build();
    JsonNode end = end(merge().toBuilder().reads(List.of(read)).build());

    assertThat(end.at("/inputs/0/facets/tags/tags"))
        .isEqualTo(
            Samples.JSON.readTree(
                """
                [{"key": "pii", "value": "true", "source": "ICEWAKE", "field": "sku"}]"""));
    assertThat(end.at("/outputs/0/facets").has("tags")).isFalse();
  }

  @Test
  void nestedTypesBecomeNestedFields() throws Exception {
    assertThat(end(merge()).at("/inputs/0/facets/schema/fields"))
        .isEqualTo(
            Samples.JSON.readTree(
                """
                [{"name": "sku", "type": "string"},
                 {"name": "units", "type": "integer", "description": "Pieces"},
                 {"name": "ship", "type": "struct", "fields": [
                   {"name": "city", "type": "string"},
                   {"name": "cost", "type": "map", "fields": [
                     {"name": "key", "type": "string"},
                     {"name": "value", "type": "array", "fields": [
                       {"name": "_element", "type": "decimal(9,2)"}]}]}]}]"""));
  }

  @Test
  void aTableStandsOnceForEachSnapshotRead() {
    Read both = merge().reads().get(0).toBuilder().snapshotIds(List.of("1", "2")).build();

    JsonNode inputs = end(merge().toBuilder().reads(List.of(both)).build()).get("inputs");

    assertThat(inputs.findValuesAsText("datasetVersion")).containsExactly("1", "2");
    assertThat(inputs.findValues("inputStatistics")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"FAILED,FAIL", "DENIED,FAIL", "CANCELLED,ABORT", "UNKNOWN,ABORT"})
  void aStatementThatDidNotSucceedClaimsNoEffect(Status status, String type) {
    List<JsonNode> events =
        events(
            merge().toBuilder()
                .operation(Operation.DROP_TABLE)
                .writes(List.of(merge().writes().get(0).toBuilder().commits(List.of()).build()))
                .status(status)
                .error(Failure.builder().exception("x.Refused").message("no ?").build())
                .build());

    assertThat(texts(events, "/eventType")).containsExactly("START", type);
    assertThat(events.get(1).at("/run/facets/errorMessage/message").asText())
        .isEqualTo("x.Refused: no ?");
    assertThat(events.toString()).doesNotContain("lifecycleStateChange", "columnLineage");
  }

  @Test
  void aWriteThatWasCommittedBeforeAFailureKeepsItsLineage() {
    JsonNode end = Samples.end(merge().toBuilder().status(Status.FAILED).build());

    assertThat(end.get("outputs")).isEqualTo(Samples.end(merge()).get("outputs"));
  }

  /** DataHub's converter throws unless it finds the engine of the run and of its parent. */
  @Test
  void dataHubCanTellTheEngineOfEveryEvent() {
    Pattern known = Pattern.compile("https://github\\.com/OpenLineage/OpenLineage/.*/spark");
    for (Kind kind : List.of(Kind.OPEN, Kind.STATEMENT, Kind.CLOSE)) {
      assertThat(events(merge().toBuilder().kind(kind).build()))
          .isNotEmpty()
          .allSatisfy(
              event -> {
                assertThat(event.at("/run/facets/processing_engine/name").asText())
                    .isEqualTo("spark");
                assertThat(event.at("/run/facets/parent/_producer").asText()).matches(known);
              });
    }
  }

  @ParameterizedTest
  @CsvSource({"ICEBERG, glue", "TABLE, hive"})
  void aGlueTableHasTheSymlinkThatOpenLineageSparkGivesIt(DatasetType type, String catalogType) {
    String arn = "arn:aws:glue:eu-west-1:123456789012";
    Write write =
        merge().writes().get(0).toBuilder()
            .type(type)
            .catalog(new Catalog("lake", catalogType, arn, "s3://bucket/warehouse"))
            .build();

    JsonNode links =
        Samples.end(merge().toBuilder().writes(List.of(write)).build())
            .at("/outputs/0/facets/symlinks/identifiers");

    assertThat(links.findValuesAsText("namespace")).containsExactly(arn);
    assertThat(links.findValuesAsText("name")).containsExactly("table/shop/stock");
  }

  @Test
  void aRenameNamesTheFormerSymlink() {
    Change rename =
        Change.builder()
            .type(ChangeType.TABLE_RENAMED)
            .target("lake.shop.stock")
            .before("lake.shop.goods")
            .build();

    JsonNode state =
        end(merge().toBuilder().operation(Operation.RENAME_TABLE).changes(List.of(rename)).build())
            .at("/outputs/0/facets/lifecycleStateChange");

    assertThat(state.get("lifecycleStateChange").asText()).isEqualTo("RENAME");
    assertThat(state.at("/previousIdentifier/namespace").asText()).isEqualTo("hive://meta1:9083");
    assertThat(state.at("/previousIdentifier/name").asText()).isEqualTo("shop.goods");
  }

  @Test
  void aFailedRenameLinksNoNameToTheTable() {
    JsonNode end =
        end(merge().toBuilder().operation(Operation.RENAME_TABLE).status(Status.FAILED).build());

    assertThat(OpenLineageNames.withSymlinks(end.at("/outputs/0")))
        .isEqualTo("hive://meta1:9083 lake.shop.stock");
  }

  @Test
  void statementsWithoutDatasetsAreLeftOutUnlessSomethingWentWrong() {
    IcewakeRecord bare = merge().toBuilder().reads(List.of()).writes(List.of()).build();
    List<Omission> blind = List.of(new Omission(Part.TABLES, "an unknown node"));

    assertThat(events(bare)).isEmpty();
    assertThat(events(bare.toBuilder().status(Status.FAILED).build())).hasSize(2);
    assertThat(end(bare.toBuilder().incomplete(blind).build()).at("/run/facets/extractionError"))
        .asString()
        .contains("an unknown node");
    assertThat(events(bare, Map.of("spark.icewake.sink.ol.skipWithoutDatasets", "false")))
        .hasSize(2);
  }

  @Test
  void jobNamesIgnoreDatesAndTellSourcesApart() {
    String name = jobReading("lake.shop.arrivals_20270101");

    assertThat(name).matches("nightly_stock_load\\.merge\\.lake_shop_stock\\.[0-9a-f]{8}");
    assertThat(jobReading("lake.shop.arrivals_20271231")).isEqualTo(name);
    assertThat(jobReading("lake.shop.returns_20270101")).isNotEqualTo(name);
    assertThat(jobReading("lake.shop.shard_1")).isNotEqualTo(jobReading("lake.shop.shard_2"));
    assertThat(jobReading("lake.shop.stock")).isEqualTo("nightly_stock_load.merge.lake_shop_stock");
  }

  @ParameterizedTest
  @CsvSource({
    "load 2027-01-31,load_date",
    "readHTTPLogs v2,read_http_logs_v2",
    "Größe (EU),große_eu",
    "库存,库存",
    "!!,spark"
  })
  void applicationNamesAreInSnakeCase(String given, String job) {
    assertThat(
            JobNames.application(
                merge().toBuilder()
                    .application(merge().application().toBuilder().name(given).build())
                    .build()))
        .isEqualTo(job);
  }

  private static String jobReading(String table) {
    Read read = merge().reads().get(0).toBuilder().name(table).build();
    return end(merge().toBuilder().reads(List.of(read)).build()).at("/job/name").asText();
  }

  private static List<String> texts(List<JsonNode> events, String pointer) {
    return events.stream().map(event -> event.at(pointer).asText()).toList();
  }
}
