package io.icewake.engines.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.model.IcewakeRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class WatchStateTest extends WatchFixture {
  private static final Path SAMPLE = Path.of("src/test/resources/watch-state-v1");

  private String storedDigest() throws IOException {
    String state = Files.readString(folder.resolve("state/lake.db"), ISO_8859_1);
    return Pattern.compile("\"pin\":\"(\\w+)")
        .matcher(state)
        .results()
        .findAny()
        .orElseThrow()
        .group(1);
  }

  @Test
  void aHiddenValuesDigestDependsOnAKeyWhoseLossChangesNothing() throws Exception {
    Table table = create("t");
    table.updateProperties().set("pin", "1234").commit();
    look();
    String digest = storedDigest();
    Files.delete(folder.resolve("state/lake.db.key"));
    table.updateProperties().set("owner", "bo").commit();
    assertThat(changes(look())).containsExactly("PROPERTY t owner >bo");
    assertThat(storedDigest()).isNotEqualTo(digest);
  }

  @Test
  void eachStateIsRepeatedDaily() throws Exception {
    append(create("t"));
    look();
    pass(Duration.ofHours(23));
    assertThat(states(look())).isEmpty();
    pass(Duration.ofHours(1));
    List<IcewakeRecord> records = look();
    assertThat(states(records)).hasSize(1);
    assertThat(snapshots(records)).isEmpty();
  }

  /** The sample knows the table's first snapshot, whose record still waits for the journal. */
  @Test
  void aStateOfVersionOneIsTakenUp() throws Exception {
    Path state = Files.createDirectories(folder.resolve("state"));
    for (String file : List.of("lake.db", "lake.db.key", "later.metadata.json")) {
      Files.copy(SAMPLE.resolve(file), state.resolve(file));
    }
    catalog.registerTable(shop("t"), state.resolve("later.metadata.json").toString());

    List<IcewakeRecord> records = look();

    assertThat(snapshots(records)).containsExactly("3149899372410653810", "7079457349533073398");
    assertThat(changes(records)).containsExactly("COLUMN_ADDED t a >int", "PROPERTY t hidden ?>?");
    assertThat(records.get(records.size() - 1).watch().since())
        .isEqualTo(Instant.ofEpochMilli(1799038687066L));
  }
}
