package io.icewake.spark.mask;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One partition of a table, with its values still in the clear. */
public record Partition(List<Value> values) {
  /** A record's own hash goes through method handles, which are slow until they are compiled. */
  @Override
  public int hashCode() {
    int hash = 0;
    for (Value value : values) {
      hash = 31 * hash + Objects.hashCode(value.text());
    }
    return hash;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Partition that && values.equals(that.values);
  }

  /**
   * The value of one partition field.
   *
   * @param harmless whether its type or transform makes it a date, a time or a bucket number
   * @param isText whether its column holds strings
   */
  public record Value(String field, @Nullable String text, boolean harmless, boolean isText) {}
}
