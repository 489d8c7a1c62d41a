package io.icewake.spark.iceberg.bound;

import io.icewake.model.Column;
import io.icewake.spark.support.Weak;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Puts Iceberg's schemas in the record's terms. */
final class Schemas {
  private static final Map<Schema, List<Column>> COLUMNS = Weak.map();

  private Schemas() {}

  static List<Column> columns(Schema schema) {
    List<Column> known = COLUMNS.get(schema);
    if (known == null) {
      List<Column> columns = new ArrayList<>();
      for (NestedField field : schema.columns()) {
        String type = typeName(field.type());
        columns.add(
            new Column(field.name(), type, field.fieldId(), field.isRequired(), field.doc()));
      }
      known = List.copyOf(columns);
      COLUMNS.put(schema, known);
    }
    return known;
  }

  static @Nullable Integer fieldId(Schema schema, String column, List<String> path) {
    NestedField field = schema.asStruct().field(column);
    for (int i = 0; field != null && i < path.size(); i++) {
      Type type = field.type();
      while (type.isListType() || type.isMapType()) {
        type = type.isListType() ? type.asListType().elementType() : type.asMapType().valueType();
      }
      field = type.isStructType() ? type.asStructType().field(path.get(i)) : null;
    }
    return field == null ? null : field.fieldId();
  }

  /** Spark SQL's name for a type. */
  static String typeName(Type type) {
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
}
