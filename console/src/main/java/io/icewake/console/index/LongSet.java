package io.icewake.console.index;

/** Takes a fifth of the memory of a set of boxed numbers. */
final class LongSet {
  private long[] slots = new long[16];
  private boolean hasZero;
  private int size;

  boolean add(long value) {
    if (value == 0) {
      boolean isNew = !hasZero;
      hasZero = true;
      return isNew;
    }
    int slot = find(value);
    if (slots[slot] == value) {
      return false;
    }
    slots[slot] = value;
    if (++size > slots.length / 4 * 3) {
      long[] old = slots;
      slots = new long[old.length * 2];
      for (long kept : old) {
        slots[find(kept)] = kept;
      }
    }
    return true;
  }

  int size() {
    return size;
  }

  private int find(long value) {
    int slot = (int) Digest.mix(value) & (slots.length - 1);
    while (slots[slot] != 0 && slots[slot] != value) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
