package io.icewake.metadata.bound;

import io.icewake.metadata.CommitEvent;
import io.icewake.metadata.Definition;
import io.icewake.model.Column;
import io.icewake.model.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Reads a table's definition from its metadata. */
public final class Definitions {
  private Definitions() {}

  public static Definition of(TableMetadata metadata) {
    List<Definition.Field> fields = fields(metadata.schema());
    TableState.Builder state = state(metadata).toBuilder();
    Map<String, String> branches = new HashMap<>();
    Map<String, String> tags = new HashMap<>();
    Map<String, String> retention = new HashMap<>();
    for (Map.Entry<String, SnapshotRef> ref : metadata.refs().entrySet()) {
      (ref.getValue().isTag() ? tags : branches)
          .put(ref.getKey(), Long.toString(ref.getValue().snapshotId()));
      String limits = retentionOf(ref.getValue());
      if (!limits.isEmpty()) {
        retention.put(ref.getKey(), limits);
      }
    }
    state.branches(branches).tags(tags).oldestSnapshotId(oldestIfLinear(metadata));
    return new Definition(
        fields, metadata.properties(), metadata.location(), state.build(), retention);
  }

  /** Null if some snapshot is off main's line, as it may hold rows that main has lost before. */
  private static @Nullable String oldestIfLinear(TableMetadata table) {
    int left = table.snapshots().size();
    Snapshot one = table.currentSnapshot();
    while (one != null && --left > 0) {
      one = one.parentId() == null ? null : table.snapshot(one.parentId());
    }
    return one == null ? null : Long.toString(one.snapshotId());
  }

  public static List<Definition.Field> fields(Schema schema) {
    List<Definition.Field> fields = new ArrayList<>();
    addFields("", schema.columns(), fields);
    return fields;
  }

  /** In the words of Iceberg's own metadata. */
  private static String retentionOf(SnapshotRef ref) {
    StringJoiner limits = new StringJoiner(", ");
    if (ref.maxRefAgeMs() != null) {
      limits.add("max-ref-age-ms=" + ref.maxRefAgeMs());
    }
    if (ref.maxSnapshotAgeMs() != null) {
      limits.add("max-snapshot-age-ms=" + ref.maxSnapshotAgeMs());
    }
    if (ref.minSnapshotsToKeep() != null) {
      limits.add("min-snapshots-to-keep=" + ref.minSnapshotsToKeep());
    }
    return limits.toString();
  }

  /** Without the properties, which need masking, and the refs, of which there may be thousands. */
  public static TableState state(TableMetadata metadata) {
    Schema schema = metadata.schema();
    List<String> spec = new ArrayList<>();
    for (PartitionField field : metadata.spec().fields()) {
      if (!isDropped(field)) {
        spec.add(term(field.transform(), schema.findColumnName(field.sourceId())));
      }
    }
    List<String> order = new ArrayList<>();
    for (SortField field : metadata.sortOrder().fields()) {
      String term = term(field.transform(), schema.findColumnName(field.sourceId()));
      order.add(term + " " + field.direction() + " " + field.nullOrder());
    }
    TreeSet<String> identifiers = new TreeSet<>();
    for (int id : schema.identifierFieldIds()) {
      identifiers.add(schema.findColumnName(id));
    }
    TableState.Builder state =
        TableState.builder()
            .formatVersion(metadata.formatVersion())
            .partitionSpec(spec)
            .sortOrder(order)
            .identifierFields(List.copyOf(identifiers));
    Snapshot main = metadata.currentSnapshot();
    return main == null
        ? state.totalRows(0L).totalFiles(0L).totalBytes(0L).build()
        : CommitEvent.withTotals(state, main.snapshotId(), main.summary()).build();
  }

  /** The top-level columns. */
  public static List<Column> columns(Schema schema) {
    List<Column> columns = new ArrayList<>();
    for (NestedField field : schema.columns()) {
      String type = typeName(field.type());
      columns.add(new Column(field.name(), type, field.fieldId(), field.isRequired(), field.doc()));
    }
    return List.copyOf(columns);
  }

  /** A version 1 table keeps a dropped field in its spec, with a transform that gives nothing. */
  public static boolean isDropped(PartitionField field) {
    return field.transform().toString().equals("void");
  }

  /** Spark SQL's name for a type. */
  private static String typeName(Type type) {
    if (type instanceof Types.StructType struct) {
      StringJoiner fields = new StringJoiner(",", "struct<", ">");
      for (NestedField field : struct.fields()) {
        fields.add(field.name() + ":" + typeName(field.type()));
      }
      return fields.toString();
    } else if (type instanceof Types.ListType list) {
      return "array<" + typeName(list.elementType()) + ">";
    } else if (type instanceof Types.MapType map) {
      return "map<" + typeName(map.keyType()) + "," + typeName(map.valueType()) + ">";
    }
    String name = type.toString();
    return switch (name) {
      case "long" -> "bigint";
      case "timestamptz" -> "timestamp";
      case "timestamp" -> "timestamp_ntz";
      case "uuid" -> "string";
      default -> name.startsWith("fixed") ? "binary" : name.replace(" ", "");
    };
  }

  /** Iceberg's `bucket[4]` of `id` is SQL's `bucket(4, id)`. */
  private static String term(Transform<?, ?> transform, String column) {
    String name = transform.toString();
    if (transform.isIdentity()) {
      return column;
    }
    return name.endsWith("]")
        ? name.replace('[', '(').replace("]", ", ") + column + ")"
        : name + "(" + column + ")";
  }

  private static void addFields(String parent, List<NestedField> from, List<Definition.Field> to) {
    for (NestedField each : from) {
      boolean nested = each.type().isNestedType();
      String type = typeName(each.type());
      Definition.Field field =
          new Definition.Field(
              each.fieldId(), parent, each.name(), type, nested, each.isRequired(), each.doc());
      to.add(field);
      if (nested) {
        addFields(field.path(), each.type().asNestedType().fields(), to);
      }
    }
  }
}
