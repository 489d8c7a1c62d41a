package io.icewake.spark.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.model.Partitions;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Lists partitions, showing only dates, times, bucket numbers and the fields that a setting names.
 */
public final class PartitionMasker {
  private final Set<String> shownFields = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final int limit;

  /** Each of the fields is `*`, a field's name, or `catalog.namespace.table.field`. */
  public PartitionMasker(Collection<String> shownFields, int limit) {
    this.shownFields.addAll(shownFields);
    this.limit = limit;
  }

  public Partitions list(String table, Set<Partition> partitions) {
    TreeSet<String> paths = new TreeSet<>();
    long count = 0;
    for (Partition partition : partitions) {
      if (!partition.values().isEmpty()) {
        paths.add(path(table, partition));
        count++;
      }
    }
    // The last ones are kept: with dates, those are the recent partitions.
    List<String> values = new ArrayList<>(paths);
    int first = Math.max(0, values.size() - limit);
    return new Partitions(count, values.subList(first, values.size()), first > 0);
  }

  private String path(String table, Partition partition) {
    StringBuilder path = new StringBuilder();
    for (Partition.Value value : partition.values()) {
      path.append(path.isEmpty() ? "" : "/").append(value.field()).append('=');
      String text = value.text();
      if (text == null) {
        path.append("null");
      } else if (value.harmless() || (value.isText() && Times.TEXT.matcher(text).matches())) {
        path.append(text.replace("/", "%2F"));
      } else if (isShown(table, value.field())) {
        path.append(URLEncoder.encode(Credentials.maskValue(value.field(), text), UTF_8));
      } else {
        path.append(Credentials.MASK);
      }
    }
    return path.toString();
  }

  private boolean isShown(String table, String field) {
    return !shownFields.isEmpty()
        && (shownFields.contains("*")
            || shownFields.contains(field)
            || shownFields.contains(table + "." + field));
  }

  private static final class Times {
    private static final String MONTH = "(19|20)\\d\\d[-/]?(0[1-9]|1[0-2])";
    private static final String DAY = "[-/]?(0[1-9]|[12]\\d|3[01])";
    private static final String HOUR = "([01]\\d|2[0-3])";
    private static final String MINUTES = "(:?[0-5]\\d){0,2}(\\.\\d{1,9})?(Z|[+-]\\d\\d:\\d\\d)?";
    static final Pattern TEXT =
        Pattern.compile(
            MONTH + "(" + DAY + "([ T_-]?" + HOUR + MINUTES + ")?)?|" + HOUR + "(:[0-5]\\d){1,2}");
  }
}
