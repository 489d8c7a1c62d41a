package io.icewake.console.index;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A 64-bit hash of some values. It stands in for them where comparing the values themselves, which
 * lie all over the heap, would take most of a load's time.
 */
final class Digest {
  /** Differs by process, so that no names can be made to collide. */
  private static final long SEED = new SplittableRandom().nextLong();

  private long value = SEED;

  static long mix(long value) {
    long mixed = (value ^ value >>> 31) * 0x9e3779b97f4a7c15L;
    return mixed ^ mixed >>> 29;
  }

  Digest and(long number) {
    value = mix(mix(value) + number);
    return this;
  }

  Digest and(boolean flag) {
    return and(flag ? 1 : 0);
  }

  Digest and(@Nullable Integer number) {
    return and(number == null ? Long.MIN_VALUE : number.longValue());
  }

  Digest and(@Nullable Enum<?> symbol) {
    return and(symbol == null ? -1 : Appender.code(symbol));
  }

  Digest and(@Nullable String text) {
    if (text == null) {
      return and(-1);
    }
    long word = 0;
    for (int i = 0; i < text.length(); i++) {
      word = word << 16 | text.charAt(i);
      if (i % 4 == 3) {
        value = mix(value + word);
      }
    }
    return and(word).and(text.length());
  }

  long value() {
    return value;
  }
}
