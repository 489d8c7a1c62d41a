package io.icewake.delivery;

import java.util.List;

/** A value of {@code spark.icewake.sink.NAME.format}, found by {@link java.util.ServiceLoader}. */
public interface FormatFactory {
  /** In lower case. */
  String name();

  /** Its own per-sink settings, which are checked at start-up. */
  default List<Setting<?>> settings() {
    return List.of();
  }

  /**
   * Called at start-up on the user's thread, so it must not block.
   *
   * @param settings the whole configuration; per-sink settings resolve to the sink's
   */
  Format create(Settings settings);
}
