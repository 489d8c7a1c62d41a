package io.icewake.console.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class EndsTest {
  private static final String VERSION_1 =
      "{\"ends\":{\"file:/r/a.jsonl\":70,\"icewake-0\":5000000000},\"version\":1}";

  @Test
  void readsTheOffsetOfAStoredCheckpoint() {
    Ends ends = Ends.parse(VERSION_1);

    assertThat(ends.start("icewake-0", 6_000_000_000L)).isEqualTo(5_000_000_000L);
    assertThat(ends.start("file:/r/a.jsonl", 10)).as("a file that has shrunk").isZero();
    assertThat(ends.json()).isEqualTo(VERSION_1);
  }

  @Test
  void refusesThatOfALaterRelease() {
    assertThatThrownBy(() -> Ends.parse(VERSION_1.replace(":1}", ":2}")))
        .hasMessageContaining("later release");
  }
}
