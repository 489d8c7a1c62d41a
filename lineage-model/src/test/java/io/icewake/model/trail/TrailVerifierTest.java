package io.icewake.model.trail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrailVerifierTest {
  @TempDir Path folder;
  private final List<String> lines = stream(HashChain.UNKEYED, "etl");

  /** Records 0 to 99, of which the 50th is by {@code user}. */
  private static List<String> stream(HashChain chain, String user) {
    List<String> lines = new ArrayList<>();
    String hash = null;
    for (int i = 0; i < 100; i++) {
      Kind kind = i == 0 ? Kind.OPEN : i == 99 ? Kind.CLOSE : Kind.STATEMENT;
      IcewakeRecord record =
          IcewakeRecord.builder()
              .kind(kind)
              .id("r" + i)
              .startTime(Instant.EPOCH)
              .user(i == 50 ? user : "etl")
              .build();
      HashChain.Draft draft = chain.draft(record);
      lines.add(new String(draft.seal("s", i, hash), UTF_8));
      hash = draft.hash();
    }
    return lines;
  }

  private static List<String> findings(HashChain chain, List<List<String>> parts)
      throws IOException {
    TrailVerifier verifier = new TrailVerifier(chain);
    for (int part = 0; part < parts.size(); part++) {
      for (String line : parts.get(part)) {
        byte[] json = line.getBytes(UTF_8);
        verifier.add(JsonCodec.decode(json), json, "part" + part, 1);
      }
    }
    return verifier.report().findings().stream()
        .map(f -> f.problem() + " " + f.first() + "-" + f.last())
        .toList();
  }

  private List<String> findings() throws IOException {
    return findings(HashChain.UNKEYED, List.of(lines));
  }

  private HashChain keyed(String content) throws IOException {
    return HashChain.withKeyFile(Files.writeString(folder.resolve("key"), content));
  }

  @Test
  void aHashIsThatOfTheLineBeforeIt() throws Exception {
    String line = lines.get(1);
    byte[] covered = line.substring(0, line.lastIndexOf(",\"hash\":")).getBytes(UTF_8);
    IcewakeRecord record = JsonCodec.decode(line.getBytes(UTF_8));
    assertThat(record.hash())
        .isEqualTo(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(covered)));
    assertThat(JsonCodec.encode(record)).asString(UTF_8).isEqualTo(line);
  }

  @Test
  void partsInAnyOrderRedeliveriesAndReformattingAreAccepted() throws IOException {
    assertThat(
            findings(
                HashChain.UNKEYED, List.of(lines.subList(40, 100), lines.subList(0, 70), lines)))
        .isEmpty();
    lines.replaceAll(line -> line.replace(",", ", ").replace("etl", "\\u0065tl"));
    // A batch that failed after the next one had arrived; both were sent again.
    lines.addAll(10, List.copyOf(lines.subList(20, 30)));
    assertThat(findings()).isEmpty();
  }

  @Test
  void findsAnEditAndAddedOrDoubledFields() throws IOException {
    lines.set(3, lines.get(3).replace("etl", "eve"));
    lines.set(5, lines.get(5).replace("{", "{\"approved\":true,"));
    lines.set(7, lines.get(7).replace("{", "{\"user\":\"eve\","));
    assertThat(findings()).containsExactly("ALTERED 3-3", "ALTERED 5-5", "ALTERED 7-7");
  }

  @Test
  void findsAnEditWhoseHashWasMadeAgain() throws IOException {
    String forged = stream(HashChain.UNKEYED, "eve").get(50);
    assertThat(findings(HashChain.UNKEYED, List.of(lines, List.of(forged))))
        .containsExactly("ALTERED 50-50");
    lines.set(50, forged);
    assertThat(findings()).containsExactly("ALTERED 50-51");
  }

  @Test
  void findsRemovedRecordsACutHeadAndACutTail() throws IOException {
    lines.subList(90, 100).clear();
    lines.subList(60, 70).clear();
    lines.remove(0);
    assertThat(findings()).containsExactly("MISSING 0-0", "MISSING 60-69", "UNCLOSED 89-89");
  }

  @Test
  void findsReorderedRecords() throws IOException {
    Collections.swap(lines, 20, 21);
    assertThat(findings()).containsExactly("REORDERED 20-20");
  }

  @Test
  void onlyAKeyExposesAChainThatWasWhollyRewritten() throws IOException {
    HashChain key = keyed("0123456789abcdef");
    List<List<String>> genuine = List.of(stream(key, "etl"));
    List<List<String>> forged = List.of(stream(HashChain.UNKEYED, "eve"));
    assertThat(findings(HashChain.UNKEYED, forged)).isEmpty();
    assertThat(findings(key, forged)).containsExactly("WRONG_KEY 0-99");
    assertThat(findings(keyed("\uFEFF0123456789abcdef \r\n\r\n"), genuine)).isEmpty();
    assertThat(findings(keyed("another key of 16"), genuine)).containsExactly("WRONG_KEY 0-99");
    assertThat(findings(HashChain.UNKEYED, genuine)).containsExactly("WRONG_KEY 0-99");
    assertThatThrownBy(() -> keyed("short")).hasMessageContaining("at least 16 bytes");
  }
}
