package io.icewake.benchmarks.delivery;

import io.icewake.model.Api;
import io.icewake.model.Application;
import io.icewake.model.Column;
import io.icewake.model.DatasetType;
import io.icewake.model.Derivation;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import io.icewake.model.OutputColumn;
import io.icewake.model.Read;
import io.icewake.model.RecordIds;
import io.icewake.model.Source;
import io.icewake.model.Status;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Records of point queries, of about 1.5 KB of JSON each. */
final class Statements {
  static final Application APPLICATION =
      Application.builder()
          .id("application_1798761600000_0042")
          .name("nightly")
          .master("yarn")
          .sparkVersion("3.5.10")
          .build();

  private static final String TABLE = "lake.shop.orders";
  private static final List<String> COLUMNS = List.of("id", "customer", "amount", "region");
  private static final Read READ =
      Read.builder()
          .name(TABLE)
          .type(DatasetType.ICEBERG)
          .uuid(UUID.randomUUID().toString())
          .location("s3a://lake/warehouse/shop/orders")
          .schema(
              COLUMNS.stream()
                  .map(name -> Column.builder().name(name).type("string").build())
                  .toList())
          .columns(COLUMNS)
          .build();
  private static final IcewakeRecord TEMPLATE =
      IcewakeRecord.builder()
          .kind(Kind.STATEMENT)
          .id("")
          .startTime(Instant.EPOCH)
          .user("etl")
          .application(APPLICATION)
          .session(UUID.randomUUID().toString())
          .api(Api.SQL)
          .operation(Operation.QUERY)
          .status(Status.SUCCEEDED)
          .sql("SELECT id, customer, amount, region FROM lake.shop.orders WHERE id = ?")
          .resultColumns(COLUMNS.stream().map(Statements::copied).toList())
          .build();

  private Statements() {}

  static IcewakeRecord next() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    Instant now = Instant.now();
    String snapshot = Long.toString(random.nextLong(Long.MAX_VALUE));
    return TEMPLATE.toBuilder()
        .id(RecordIds.next(now))
        .startTime(now)
        .durationMillis(random.nextLong(500))
        .reads(List.of(READ.toBuilder().snapshotIds(List.of(snapshot)).build()))
        .build();
  }

  private static OutputColumn copied(String column) {
    Source source = Source.builder().dataset(TABLE).column(column).how(Derivation.COPIED).build();
    return OutputColumn.builder().name(column).sources(List.of(source)).build();
  }
}
