package io.icewake.model.trail;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that the verifier has to say about the records {@code first} to {@code last} of a
 * stream.
 *
 * @param stream null for what belongs to no stream
 */
public record Finding(
    Problem problem, @Nullable String stream, long first, long last, String detail) {
  /** What was found. */
  public enum Problem {
    /** Something that is not a record, or has no place in any stream. */
    DAMAGED,
    /** A file or folder that could not be read. */
    UNREADABLE,
    /** A record that does not match its hash, or the hash that its successor names. */
    ALTERED,
    /** Sequence numbers that no record has. */
    MISSING,
    /** A record that first came after a later one. */
    REORDERED,
    /** No closing record: the driver runs, or died and was not recovered, or the tail was cut. */
    UNCLOSED,
    /** The hashes were made with another key than the given one, or with none. */
    WRONG_KEY,
    /** The driver reported records that it could not keep. */
    LOST,
    /** A seal, a prune's note or an export's manifest that is gone, changed or not signed. */
    BAD_SEAL,
    /** A statement with the id of another that says something else. */
    CONFLICT,
    /** Not a fault: the driver's clock seems to be far off. */
    CLOCK,
    /** Not a fault: recovery closed the stream of a driver that died. */
    RECOVERED,
    /** Not a fault: only the short form of a record is here. */
    EXCERPT,
    /** Not a fault: a file ends within a record that was delivered again. */
    TORN,
    /** Not a fault: no seal covers these records yet. */
    UNSEALED,
    /** Not a fault: records that are not here, and may or may not belong to the period. */
    UNCERTAIN,
    /** Not a fault any more: a prune was told to pass over it. */
    OVERRIDDEN;

    /** The name as people read it. */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    public boolean isFault() {
      return switch (this) {
        case CLOCK, RECOVERED, EXCERPT, TORN, UNSEALED, UNCERTAIN, OVERRIDDEN -> false;
        default -> true;
      };
    }
  }

  /** Something about no stream in particular. */
  public static Finding of(Problem problem, String detail) {
    return new Finding(problem, null, 0, 0, detail);
  }
}
