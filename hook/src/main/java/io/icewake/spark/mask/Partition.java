package io.icewake.spark.mask;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One partition of a table, with its values still in the clear. */
public record Partition(List<Value> values) {
  /**
   * The value of one partition field.
   *
   * @param harmless whether its type or transform makes it a date, a time or a bucket number
   * @param isText whether its column holds strings
   */
  public record Value(String field, @Nullable String text, boolean harmless, boolean isText) {}
}
