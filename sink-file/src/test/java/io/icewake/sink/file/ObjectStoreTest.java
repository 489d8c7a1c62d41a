package io.icewake.sink.file;

import static io.icewake.delivery.TestDriver.await;
import static io.icewake.delivery.TestDriver.gauge;
import static io.icewake.delivery.TestDriver.ids;
import static io.icewake.delivery.TestDriver.publish;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.delivery.Delivery;
import io.icewake.delivery.TestDriver;
import io.icewake.delivery.TestDriver.Contents;
import io.icewake.delivery.read.RecordSource;
import io.icewake.delivery.storage.Folder;
import io.icewake.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("all")
class ObjectStoreTest {
  private static S3Server server;

  @TempDir Path folder;
  private String prefix;
  private TestDriver driver;

  @BeforeAll
  static void startServer(@TempDir Path serverFolder) throws Exception {
    server = S3Server.start(serverFolder);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void configure() {
    prefix = "s3a://" + S3Server.BUCKET + "/" + folder.getFileName();
    driver = new TestDriver(folder).set("sink.file.path", prefix + "/records");
    driver.set("flush.timeout", "3min").set("sink.file.interval", "1h");
    driver.hadoopConf.addResource("core-default.xml");
    driver.hadoopConf.set("hadoop.tmp.dir", folder.toString());
    server.hadoopSettings().forEach(driver.hadoopConf::set);
  }

  private RecordSource source() throws IOException {
    return RecordSource.open(prefix + "/records", Map.of(), driver.hadoopConf);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "avro"})
  void filesRollBySizeAndTheRestStaysInTheJournalUntilItIsStored(String format) throws Exception {
    driver.set("sink.file.format", format).set("sink.file.rollSize", "20k");
    try (Delivery delivery = driver.start();
        RecordSource source = source()) {
      publish(delivery, 0, 100);
      await("two files", () -> gauge(delivery, "sink.file.lag") < 40);
      long delivered = 101 - gauge(delivery, "sink.file.lag");
      assertThat(delivered).isLessThan(101);
      assertThat(Contents.of(source()).records).hasSizeGreaterThanOrEqualTo((int) delivered);
      assertThat(source.ends()).hasSizeGreaterThan(1);
    }
    assertThat(Contents.of(source()).statementIds()).isEqualTo(ids(0, 100));
    assertThat(Contents.of(source()).findings()).isEmpty();
  }

  @Test
  void filesRollByTime() throws Exception {
    try (Delivery delivery = driver.set("sink.file.interval", "200ms").start()) {
      publish(delivery, 0, 3);
      await("a file", () -> gauge(delivery, "sink.file.lag") == 0);
      assertThat(Contents.of(source()).statementIds()).isEqualTo(ids(0, 3));
    }
  }

  @Test
  void anUploadThatIsNotCommittedLeavesNothing() throws IOException {
    Configuration conf = driver.hadoopConf;
    try (Folder bucket = Folder.at(new org.apache.hadoop.fs.Path(prefix), conf, null)) {
      bucket.write("whole", new byte[3]);
      try (Folder.NewFile file = bucket.create("part")) {
        file.write(new byte[5]);
      }
      assertThat(bucket.list("")).containsExactly(new Folder.Item("whole", 3));
    }
  }

  @Test
  void aDriverOnAnotherMachineFindsTheSpool() throws Exception {
    Path records = Files.writeString(folder.resolve("records"), "in the way");
    driver.set("sink.file.path", records).set("sink.file.interval", "0s");
    // Loads the S3 client, which a cold and busy machine could not do within the flush.
    anUploadThatIsNotCommittedLeavesNothing();
    driver.set("spool.dir", prefix + "/spool").set("flush.timeout", "15s").run(0, 10);
    assertThat(folder.resolve("journal")).isDirectoryNotContaining("glob:**.v1");
    Files.delete(records);
    driver.set("journal.dir", folder.resolve("elsewhere")).set("flush.timeout", "3min").run(0, 0);
    Contents contents = Contents.of(RecordSource.open(records.toString(), Map.of(), null));
    assertThat(contents.statementIds()).isEqualTo(ids(0, 10));
    assertThat(contents.findings()).isEmpty();
  }
}
