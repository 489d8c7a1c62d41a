package io.icewake.console.erasure;

/**
 * A place where erased values may still be.
 *
 * @param table a table, path or topic, or {@code records} for a fault of the trail
 */
public record Remnant(String table, Kind kind, String detail) {
  /** The kinds of place. Those from {@code ROWS} on cannot be judged, and may be accepted. */
  public enum Kind {
    BEHIND_DELETES,
    EQUALITY_DELETES,
    BRANCH,
    TAG,
    OLD_SNAPSHOTS,
    MANIFESTS,
    UNREFERENCED_FILES,
    DROPPED_TABLE,
    ROWS,
    PARTLY_ERASED,
    LOADED_AGAIN,
    EXPORT,
    SOURCE,
    UNKNOWN;

    /** Whether only a person can tell if the values are there. */
    public boolean needsJudgement() {
      return compareTo(ROWS) >= 0;
    }
  }
}
