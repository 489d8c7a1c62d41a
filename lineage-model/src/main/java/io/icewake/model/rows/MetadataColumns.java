package io.icewake.model.rows;

import io.icewake.model.Column;
import io.icewake.model.Read;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Finds the values of a table's own columns in its bounds, partition values and file names. */
public final class MetadataColumns {

  private static final Set<String> WITH_VALUES =
      Set.of(
          "readable_metrics",
          "partition",
          "_partition",
          "row",
          "data_file",
          "lower_bounds",
          "upper_bounds",
          "partition_summaries",
          "file_path",
          "delete_file_path",
          "referenced_data_file",
          "_file",
          "_metadata");

  private static final Set<String> WITHOUT_VALUES =
      Set.of(
          "column_size",
          "value_count",
          "null_value_count",
          "nan_value_count",
          "record_count",
          "file_size_in_bytes",
          "file_size",
          "file_modification_time",
          "row_index");

  private static final List<String> TRANSFORMS =
      List.of("_bucket", "_trunc", "_year", "_month", "_day", "_hour");

  private MetadataColumns() {}

  /** Whether a column or field that was read is metadata, and may hold some of the values. */
  public static boolean mayHoldValues(Read read, String used) {
    int dot = used.indexOf('.');
    String top = dot < 0 ? used : used.substring(0, dot);
    return WITH_VALUES.contains(top)
        && !WITHOUT_VALUES.contains(used.substring(used.lastIndexOf('.') + 1))
        && (!read.metadataTables().isEmpty()
            || (top.startsWith("_")
                && read.schema().stream().noneMatch(own -> own.name().equals(top))));
  }

  /** The table's columns that such metadata names, as {@code partition.day} does. */
  public static List<Column> named(Read read, String used) {
    String[] steps = used.split("\\.", -1);
    List<String> inner = Arrays.asList(steps).subList(1, steps.length);
    return read.schema().stream()
        .filter(column -> inner.stream().anyMatch(step -> isMadeOf(step, column.name())))
        .toList();
  }

  private static boolean isMadeOf(String field, String column) {
    return field.equals(column)
        || TRANSFORMS.stream().anyMatch(transform -> field.startsWith(column + transform));
  }

  /** The table's columns whose values these may show. Bounds that name none stand for all. */
  public static List<String> used(Read read, List<String> columns) {
    List<String> found = new ArrayList<>(0);
    for (String used : columns) {
      if (mayHoldValues(read, used)) {
        List<Column> named = named(read, used);
        boolean mayShowAll = named.isEmpty() && !read.metadataTables().isEmpty();
        (mayShowAll ? read.schema() : named).forEach(column -> found.add(column.name()));
      }
    }
    return found;
  }
}
