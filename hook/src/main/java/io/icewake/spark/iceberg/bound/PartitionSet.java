package io.icewake.spark.iceberg.bound;

import io.icewake.spark.mask.Partition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Gathers the partitions of many files, and puts each into words only once. */
final class PartitionSet {
  private final TableMetadata metadata;
  private final Set<List<@Nullable Object>> seen = new HashSet<>();
  private final Set<Partition> partitions = new HashSet<>();

  PartitionSet(TableMetadata metadata) {
    this.metadata = metadata;
  }

  void add(int specId, StructLike values) {
    PartitionSpec spec = metadata.spec(specId);
    List<PartitionField> fields = spec.fields();
    if (fields.isEmpty()) {
      return;
    }
    List<@Nullable Object> key = new ArrayList<>(fields.size() + 1);
    for (int i = 0; i < fields.size(); i++) {
      key.add(values.get(i, Object.class));
    }
    key.add(specId);
    if (!seen.add(key)) {
      return;
    }
    List<Partition.Value> described = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      PartitionField field = fields.get(i);
      if (!field.transform().isVoid()) {
        Type type = spec.partitionType().fields().get(i).type();
        Object value = key.get(i);
        described.add(
            value(field, type, value == null ? null : text(field.transform(), type, value)));
      }
    }
    partitions.add(new Partition(described));
  }

  Set<Partition> toSet() {
    return partitions;
  }

  static @Nullable Partition of(PartitionSpec spec, Map<String, String> texts) {
    List<Partition.Value> values = new ArrayList<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      if (!field.transform().isVoid()) {
        String text = texts.get(field.name());
        if (text == null) {
          return null;
        }
        values.add(value(field, spec.partitionType().fields().get(i).type(), text));
      }
    }
    return new Partition(values);
  }

  private static Partition.Value value(PartitionField field, Type type, @Nullable String text) {
    String transform = field.transform().toString();
    String typeName = type.toString();
    boolean harmless =
        field.transform().isIdentity()
            ? typeName.equals("date") || typeName.startsWith("time")
            : transform.startsWith("bucket")
                || Set.of("year", "month", "day", "hour").contains(transform);
    return new Partition.Value(field.name(), text, harmless, typeName.equals("string"));
  }

  @SuppressWarnings("unchecked") // The value is the one that this transform gave.
  private static <T> String text(Transform<?, T> transform, Type type, Object value) {
    return transform.toHumanString(type, (T) value);
  }
}
