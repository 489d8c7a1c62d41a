package io.icewake.endtoend;

import static io.icewake.endtoend.console.Console.each;
import static io.icewake.endtoend.console.Console.output;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.delivery.TestDriver;
import io.icewake.endtoend.console.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The trail of each release's three daily jobs answers questions, and can be continued. */
class ReleasedTrailTest {
  @TempDir Path sample;
  private Path trail;
  private Console console;
  private String key;
  private String newPublicKey;
  private String oldPublicKey;

  @BeforeEach
  void makeANewKey() throws Exception {
    trail = sample.resolve("trail");
    console = new Console(trail, sample.resolve("index"), "lake");
    KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    key = "--key=" + pem("PRIVATE", pair.getPrivate());
    newPublicKey = "--public-key=" + pem("PUBLIC", pair.getPublic());
    oldPublicKey = "--public-key=" + sample.resolve("public.pem");
  }

  @Test
  void aTrailWithoutALedgerGetsOneAndItsLineageOutlastsItsRecords() throws Exception {
    Release.V0_1_0.copyTo(sample);
    assertThat(output(0, "verify", trail)).contains("16 records in 3 streams");
    assertThat(flows(console))
        .contains("shop.old shop.copy", "shop.new shop.t", "shop.copy shop.t");

    continueAndPrune(newPublicKey);

    assertThat(flows(console.withIndex("after")))
        .contains("shop.old shop.copy", "shop.new shop.t", "shop.copy shop.t");
    assertThat(console.withIndex("after").ask("lineage").get("coverage").toString())
        .doesNotContain("RECORDS_LOST");
  }

  @Test
  void aLedgerWithASealAndAPruneIsContinuedUnderANewKey() throws Exception {
    Release.V0_2_0.copyTo(sample);
    assertThat(output(0, "verify", trail, oldPublicKey))
        .contains("Pruned before 2025-03-02", "11 records in 2 streams");
    assertSaysWhatThePruneTook(console);

    continueAndPrune(oldPublicKey);

    assertSaysWhatThePruneTook(console.withIndex("after"));
    assertThat(flows(console.withIndex("after"))).contains("shop.new shop.t", "shop.copy shop.t");
    for (Path file : Release.files(trail.resolve("day=2025-03-03"))) {
      Files.delete(file);
    }
    assertThat(output(1, "verify", trail, oldPublicKey, newPublicKey))
        .contains("not found, though sealed");
  }

  @Test
  void aSignedExportVerifiesUntilItIsChanged() throws Exception {
    Release.V0_2_0.copyTo(sample);
    Path export = sample.resolve("export");
    assertThat(output(0, "verify", export, oldPublicKey)).contains("3 records");
    assertThat(output(0, "audit", "--from", export, "--index", console.index()))
        .contains("INSERT", "lake.shop.t");

    Path records = export.resolve("records.jsonl");
    Files.write(records, Files.readAllLines(records).subList(0, 2));
    assertThat(output(1, "verify", export, oldPublicKey)).contains("missing");
  }

  /** Adds a stream of today, seals and compacts all, and prunes the second day. */
  private void continueAndPrune(String earlierKey) throws Exception {
    new TestDriver(sample.resolve("driver")).set("sink.file.path", trail).run(0, 2);
    output(0, "seal", trail, key);
    output(0, "compact", trail, key, earlierKey);
    output(0, "prune", trail, key, earlierKey, "--before=2025-03-03", "--index", console.index());
    assertThat(output(0, "verify", trail, earlierKey, newPublicKey))
        .contains("Pruned before 2025-03-03", "7 records in 2 streams")
        .doesNotContain("unsealed");
  }

  /** 0.2.0 kept nothing of what it pruned, here the statement that copied a labelled column. */
  private static void assertSaysWhatThePruneTook(Console console) throws Exception {
    JsonNode exposure = console.ask("exposure pii");
    assertThat(each(exposure.get("columns"), "table", "column")).contains("shop.old phone");
    assertThat(each(exposure.at("/coverage/doubts"), "code", "tables"))
        .contains("RECORDS_LOST []")
        .anyMatch(doubt -> doubt.startsWith("UNKNOWN_ORIGIN") && doubt.contains("shop.copy"));
    assertThat(exposure.at("/coverage/doubts/0/message").asText())
        .startsWith("In 1 case, an earlier release pruned records and kept nothing");
  }

  private static List<String> flows(Console console) throws Exception {
    return each(console.ask("lineage").get("edges"), "source", "target");
  }

  private Path pem(String kind, Key given) throws IOException {
    String body = Base64.getEncoder().encodeToString(given.getEncoded());
    return Files.writeString(
        sample.resolve("new-" + kind + ".pem"),
        "-----BEGIN %1$s KEY-----\n%2$s\n-----END %1$s KEY-----\n".formatted(kind, body));
  }
}
