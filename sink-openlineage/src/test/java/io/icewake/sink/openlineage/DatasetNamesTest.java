package io.icewake.sink.openlineage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.model.Catalog;
import io.icewake.model.DatasetType;
import io.icewake.model.Read;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatasetNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ICEBERG | c.db.t | /wh/db/t          |                  | /wh      | file /wh/db/t = file:/wh db.t
          ICEBERG | c.db.t | file:///w h/100%  |                  | /w h     | file /w h/100% = file:/w h db.t
          ICEBERG | c.db.t | s3a://b/wh/db/t/  | thrift://m:9083  |          | s3://b wh/db/t = hive://m:9083 db.t
          ICEBERG | c.db.t | oss://b/wh/t      | https://dlf/ice  | prod     | oss://b /wh/t = https://dlf/ice db.t
          ICEBERG | c.db.t | hdfs://nn:8020/t  | jdbc:mysql://m/i | prod     | hdfs://nn:8020 /t
          TABLE   | c.db.t | file:/wh/db.db/t  |                  | file:/wh | file /wh/db.db/t = file:/wh db.t
          TABLE   | c.db.t | file:/other/t     |                  | file:/wh | file /other/t
          VIEW    | c.db.v | /wh/db/v          | thrift://m:9083  |          | hive://m:9083 c.db.v
          UNRESOLVED | c.db.x |                |                  |          | spark c.db.x
          PATH    | file:/in/day=2027-01-01 |  |                  |          | file /in
          JDBC    | jdbc:postgresql://pg/shop#public.t | jdbc:postgresql://pg/shop | | | postgres://pg:5432 shop.public.t
          KAFKA   | kafka://k:9092/orders |    |                  |          | kafka://k:9092 orders
          """)
  void namesAsOpenLineageSparkDoes(
      DatasetType type,
      String name,
      String location,
      String uri,
      String warehouse,
      String expected) {
    Catalog catalog = Catalog.builder().name("c").uri(uri).warehouse(warehouse).build();
    Read read = Read.builder().type(type).name(name).location(location).catalog(catalog).build();

    assertThat(names(Map.of(), read)).containsExactly(expected);
  }

  @Test
  void aSettingNamesTablesByCatalog() {
    Map<String, String> settings = Map.of("spark.icewake.sink.ol.tableNames", "catalog");

    assertThat(names(settings, Samples.merge().reads().get(0)))
        .containsExactly(
            "hive://meta1:9083 lake.shop.arrivals_20270101"
                + " = hive://meta1:9083 shop.arrivals_20270101"
                + " = s3://data lake/shop/arrivals_20270101");
  }

  @Test
  void partitionFoldersAreOneDataset() {
    assertThat(names(Map.of(), path("file:/in/d=1"), path("file:/in/d=2")))
        .containsExactly("file /in");
  }

  @Test
  void followsOpenLineageSparksNamingSettings() {
    String dataset = "spark.openlineage.dataset.";
    Map<String, String> settings =
        Map.of(
            dataset + "removePath.pattern", "(.*)(?<remove>/run-[0-9]+)",
            dataset + "disabledTrimmers",
                "io.openlineage.client.dataset.partition.trimmer.KeyValueTrimmer",
            dataset + "namespaceResolvers.prod.type", "hostList",
            dataset + "namespaceResolvers.prod.hosts", "[nn1;nn2]");

    assertThat(names(settings, path("hdfs://nn2/in/d=1/run-17")))
        .containsExactly("hdfs://prod /in/d=1");
  }

  private static Read path(String uri) {
    return Read.builder().type(DatasetType.PATH).name(uri).build();
  }

  private static List<String> names(Map<String, String> settings, Read... reads) {
    JsonNode end =
        Samples.events(Samples.merge().toBuilder().reads(List.of(reads)).build(), settings).get(1);
    return end.get("inputs").valueStream().map(OpenLineageNames::withSymlinks).toList();
  }
}
