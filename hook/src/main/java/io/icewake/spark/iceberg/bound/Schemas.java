package io.icewake.spark.iceberg.bound;

import io.icewake.metadata.bound.Definitions;
import io.icewake.model.Column;
import io.icewake.spark.support.WeakIdentityMap;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Puts Iceberg's schemas in the record's terms. */
final class Schemas {
  private static final WeakIdentityMap<Schema, List<Column>> COLUMNS = new WeakIdentityMap<>();

  private Schemas() {}

  static List<Column> columns(Schema schema) {
    List<Column> known = COLUMNS.get(schema);
    if (known == null) {
      known = Definitions.columns(schema);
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
}
