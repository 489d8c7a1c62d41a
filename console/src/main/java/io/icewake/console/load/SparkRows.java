package io.icewake.console.load;

import io.icewake.console.output.Fields;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.rows.Rows;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A record as one row of Spark: its id, its time, and an array of rows for each table. */
final class SparkRows {
  private static final Map<Class<?>, DataType> TYPES =
      Map.of(
          long.class, DataTypes.LongType,
          Long.class, DataTypes.LongType,
          int.class, DataTypes.IntegerType,
          Integer.class, DataTypes.IntegerType,
          boolean.class, DataTypes.BooleanType,
          Instant.class, DataTypes.TimestampType,
          List.class, DataTypes.createArrayType(DataTypes.StringType),
          Map.class, DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType));

  private SparkRows() {}

  static StructType schema() {
    StructType schema =
        new StructType().add("id", DataTypes.StringType).add("start_time", DataTypes.TimestampType);
    for (SqlTable table : SqlTable.values()) {
      schema = schema.add(table.toString(), DataTypes.createArrayType(schema(table)));
    }
    return schema;
  }

  static StructType schema(SqlTable table) {
    StructType schema = new StructType();
    for (RecordComponent component : table.rowType.getRecordComponents()) {
      schema =
          schema.add(
              Fields.words(component.getName(), "_"),
              TYPES.getOrDefault(component.getType(), DataTypes.StringType));
    }
    return schema;
  }

  static InternalRow of(IcewakeRecord record) {
    Rows rows = Rows.of(record);
    List<Object> values = new ArrayList<>(List.of(record.id(), record.startTime()));
    for (SqlTable table : SqlTable.values()) {
      values.add(table.rows(record, rows));
    }
    return new GenericInternalRow(converted(values));
  }

  private static @Nullable Object[] converted(Collection<? extends @Nullable Object> values) {
    return values.stream().map(SparkRows::converted).toArray();
  }

  private static @Nullable Object converted(@Nullable Object value) {
    if (value instanceof Record row) {
      return new GenericInternalRow(converted(Fields.values(row)));
    }
    if (value instanceof List<?> items) {
      return array(items);
    }
    if (value instanceof Map<?, ?> map) {
      return new ArrayBasedMapData(array(map.keySet()), array(map.values()));
    }
    if (value instanceof Instant time) {
      return time.toEpochMilli() * 1000;
    }
    return value == null || value instanceof Number || value instanceof Boolean
        ? value
        : UTF8String.fromString(value.toString());
  }

  private static ArrayData array(Collection<?> items) {
    return new GenericArrayData(converted(items));
  }
}
