package io.icewake.spark.plan;

import io.icewake.model.Catalog;
import io.icewake.model.Column;
import io.icewake.model.DatasetType;
import io.icewake.spark.iceberg.IcebergTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table, view, path or topic, with what the plan tells of it. */
public record DatasetRef(
    String name,
    DatasetType type,
    @Nullable String location,
    @Nullable Catalog catalog,
    List<Column> schema,
    @Nullable IcebergTable iceberg) {

  static DatasetRef external(String name, DatasetType type, @Nullable String location) {
    return new DatasetRef(name, type, location, null, List.of(), null);
  }

  public DatasetRef withSchema(List<Column> columns) {
    return new DatasetRef(name, type, location, catalog, columns, iceberg);
  }

  public DatasetRef asTableAt(String newLocation) {
    return new DatasetRef(name, DatasetType.TABLE, newLocation, catalog, schema, iceberg);
  }

  public @Nullable String uuid() {
    return iceberg == null ? null : iceberg.uuid();
  }
}
