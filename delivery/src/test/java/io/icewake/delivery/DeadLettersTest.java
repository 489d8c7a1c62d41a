package io.icewake.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.delivery.dispatch.ApplicationUser;
import io.icewake.delivery.dispatch.ConfiguredSink;
import io.icewake.delivery.dispatch.DeliveryEnvironment;
import io.icewake.delivery.settings.SinkSpec;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class DeadLettersTest extends MailboxFixture {
  private static final int BLOCK = 4096;

  @Test
  void sinksOfAnyNameShareOneLimit() throws IOException {
    driver.set("spool.maxSize", "256k");
    List<ConfiguredSink> sinks = new ArrayList<>();
    for (String name : List.of("main", "_hidden", "third", "fourth")) {
      sinks.add(sink(name));
    }
    for (int i = 0; i < 400; i++) {
      try {
        sinks.get(i % sinks.size()).deadLetter(entry(i, 300), "refused");
      } catch (IOException full) {
        assertThat(full).hasMessageContaining("have reached their limit");
      }
    }
    assertThat(files(folder, ".jsonl")).hasSizeBetween(64, 68);
  }

  @Test
  void aLargeLetterNeedsItsRoomUnlessItIsTheOnlyOne() throws IOException {
    driver.set("spool.maxSize", "16k");
    ConfiguredSink sink = sink("main");
    sink.deadLetter(entry(1, 300), "refused");
    assertThatThrownBy(() -> sink.deadLetter(entry(2, 10 * BLOCK), "refused"))
        .hasMessageContaining("move or delete them");

    delete(folder.resolve("spool/dead-letters/main"));
    String kept = sink.deadLetter(entry(2, 10 * BLOCK), "refused");
    assertThat(sink.deadLetter(entry(2, 10 * BLOCK), "refused again")).isEqualTo(kept);
    assertThat(files(folder, ".jsonl")).containsExactly(Path.of(URI.create(kept)));
  }

  @Test
  void aShortFormDoesNotReplaceItsWholeRecord() throws IOException {
    ConfiguredSink sink = sink("main");
    String whole = sink.deadLetter(entry(1, 900), "too large");
    String excerpt = sink.deadLetter(entry(1, 300), "the format fails on it");

    assertThat(Path.of(URI.create(whole))).hasSize(901);
    assertThat(Path.of(URI.create(excerpt))).hasSize(301);
  }

  private ConfiguredSink sink(String name) {
    Settings settings = mailbox.serve(driver, name).settings();
    ClassLoader loader = DeadLettersTest.class.getClassLoader();
    return new ConfiguredSink(
        SinkSpec.named(name, settings, loader),
        DeliveryEnvironment.of(
            settings, new Configuration(), loader, ApplicationUser.LOGIN, journal));
  }

  private static Entry entry(long sequence, int bytes) {
    return new Entry("stream", sequence, new byte[bytes], null);
  }
}
