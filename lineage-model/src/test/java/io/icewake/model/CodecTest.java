package io.icewake.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.model.codec.AvroCodec;
import io.icewake.model.codec.AvroRecord;
import io.icewake.model.codec.JsonCodec;
import io.icewake.model.codec.MalformedRecordException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
  private static final IcewakeRecord SMALL =
      IcewakeRecord.builder()
          .kind(Kind.STATEMENT)
          .id("a")
          .startTime(Instant.parse("2027-01-01T10:00:00Z"))
          .status(Status.SUCCEEDED)
          .reads(
              List.of(
                  Read.builder()
                      .name("lake.db.t")
                      .type(DatasetType.ICEBERG)
                      .snapshotIds(List.of("2305531481643543722"))
                      .build()))
          .sequence(7)
          .build();

  @Test
  void jsonIsPlain() {
    assertThat(new String(JsonCodec.encode(SMALL), UTF_8))
        .isEqualTo(
            "{\"kind\":\"STATEMENT\",\"id\":\"a\",\"startTime\":\"2027-01-01T10:00:00.000Z\","
                + "\"status\":\"SUCCEEDED\",\"reads\":[{\"name\":\"lake.db.t\",\"type\":\"ICEBERG\","
                + "\"snapshotIds\":[\"2305531481643543722\"]}],\"sequence\":7}");
  }

  @Test
  void bothCodecsGiveBackEveryRecord() throws IOException {
    RandomRecords records = new RandomRecords(1);
    for (int i = 0; i < 500; i++) {
      IcewakeRecord record = records.next();
      assertThat(JsonCodec.decode(JsonCodec.encode(record))).isEqualTo(record);
      assertThat(throughAvro(record)).isEqualTo(record);
    }
  }

  /** Stored hashes were made from Jackson's bytes. */
  @Test
  void theBytesAreThoseThatJacksonWrites() throws IOException {
    StringBuilder every = new StringBuilder("😀");
    for (char each = 0; each < Character.MAX_VALUE; each++) {
      every.append(each).append(' ');
    }
    RandomRecords records = new RandomRecords(2);
    for (int i = 0; i < 200; i++) {
      IcewakeRecord record =
          i == 0 ? SMALL.toBuilder().sql(every.toString()).build() : records.next();
      byte[] json = JsonCodec.encode(record);
      assertThat(json).isEqualTo(JsonCodec.compact(json)).isEqualTo(JsonCodec.encode(record));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1969-12-31T23:59:59.999Z",
        "2028-02-29T01:02:03.004Z",
        "+10000-01-01T00:00:00.000Z"
      })
  void aTimeHasThreeDecimals(String time) {
    IcewakeRecord record = SMALL.toBuilder().startTime(Instant.parse(time)).build();
    assertThat(new String(JsonCodec.encode(record), UTF_8)).contains("\"" + time + "\"");
  }

  @Test
  void halfASurrogatePairIsTheSameInBothCodecs() throws IOException {
    IcewakeRecord record = SMALL.toBuilder().sql("a\ud83d").build();
    assertThat(JsonCodec.encode(throughAvro(record))).isEqualTo(JsonCodec.encode(record));
  }

  @Test
  void unknownAndNullFieldsAreSkipped() throws IOException {
    String json = new String(JsonCodec.encode(SMALL), UTF_8);
    String wider = "{\"later\":{\"x\":[1]},\"user\":null," + json.substring(1);
    assertThat(JsonCodec.decode(wider.getBytes(UTF_8))).isEqualTo(SMALL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{}", "{\"kind\":\"NO\"}", "{\"reads\":[", "{\"id\":7}"})
  void otherTextIsRefused(String text) {
    assertThatThrownBy(() -> JsonCodec.decode(text.getBytes(UTF_8)))
        .isInstanceOf(MalformedRecordException.class);
  }

  @Test
  void fingerprintIsThatOfThePublishedSchema() {
    assertThat(SchemaNormalization.parsingFingerprint64(AvroCodec.schema()))
        .isEqualTo(SchemaVersion.FINGERPRINT);
  }

  private static IcewakeRecord throughAvro(IcewakeRecord record) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    AvroCodec.encode(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    DatumReader<AvroRecord> reader = AvroCodec.datumReader();
    reader.setSchema(AvroCodec.schema());
    return reader
        .read(null, DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null))
        .record();
  }
}
