package io.icewake.delivery;

import io.icewake.model.trail.HashChain;

/** The settings that shape a journal. */
record JournalOptions(HashChain chain, boolean strict, long segmentBytes, long memoryBytes) {
  static JournalOptions of(Settings settings) {
    HashChain keyed = settings.find(DeliverySettings.KEY_FILE);
    return new JournalOptions(
        keyed == null ? HashChain.UNKEYED : keyed,
        settings.get(DeliverySettings.STRICT),
        settings.get(DeliverySettings.SEGMENT_SIZE),
        settings.get(DeliverySettings.MEMORY_SIZE));
  }

  /** For adding to the stream that has this hash: an unkeyed stream stays unkeyed. */
  JournalOptions continuing(String hash) {
    HashChain next = HashChain.UNKEYED.made(hash) ? HashChain.UNKEYED : chain;
    return new JournalOptions(next, strict, segmentBytes, memoryBytes);
  }
}
