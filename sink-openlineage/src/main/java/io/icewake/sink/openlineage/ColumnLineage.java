package io.icewake.sink.openlineage;

import static io.icewake.sink.openlineage.Producer.MODEL;

import io.icewake.model.Influence;
import io.icewake.model.OutputColumn;
import io.icewake.model.Role;
import io.icewake.model.Source;
import io.openlineage.client.OpenLineage.ColumnLineageDatasetFacet;
import io.openlineage.client.OpenLineage.ColumnLineageDatasetFacetFieldsBuilder;
import io.openlineage.client.OpenLineage.InputField;
import io.openlineage.client.OpenLineage.InputFieldTransformations;
import io.openlineage.client.utils.DatasetIdentifier;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds the column lineage facet. Its fields are top-level columns, as Marquez needs them. */
final class ColumnLineage {
  private record Field(String namespace, String name, String column) {}

  private record Step(String type, String subtype, @Nullable String description) {
    InputFieldTransformations transformation() {
      return MODEL.newInputFieldTransformations(type, subtype, description, null);
    }
  }

  private final Map<String, DatasetIdentifier> reads;

  /**
   * @param reads the identifier of each read, under its name in the record
   */
  ColumnLineage(Map<String, DatasetIdentifier> reads) {
    this.reads = reads;
  }

  @Nullable ColumnLineageDatasetFacet facet(
      List<OutputColumn> columns, List<Influence> influences) {
    ColumnLineageDatasetFacetFieldsBuilder fields =
        MODEL.newColumnLineageDatasetFacetFieldsBuilder();
    boolean empty = influences.isEmpty();
    for (OutputColumn column : columns) {
      Map<Field, Set<Step>> direct = new LinkedHashMap<>();
      for (Source source : column.sources()) {
        add(direct, source.dataset(), source.column(), direct(source));
      }
      if (!direct.isEmpty()) {
        empty = false;
        fields.put(
            column.name(),
            MODEL.newColumnLineageDatasetFacetFieldsAdditional(inputFields(direct), null, null));
      }
    }
    Map<Field, Set<Step>> indirect = new LinkedHashMap<>();
    for (Influence influence : influences) {
      for (Role role : influence.roles()) {
        String subtype = role == Role.GROUP ? "GROUP_BY" : role.name();
        Step step = new Step("INDIRECT", subtype, nested(influence.column(), influence.path()));
        add(indirect, influence.dataset(), influence.column(), step);
      }
    }
    return empty ? null : MODEL.newColumnLineageDatasetFacet(fields.build(), inputFields(indirect));
  }

  private static Step direct(Source source) {
    String nested = nested(source.column(), source.path());
    return switch (source.how()) {
      // A part of a column is no copy of the column.
      case COPIED -> new Step("DIRECT", nested == null ? "IDENTITY" : "TRANSFORMATION", nested);
      case TRANSFORMED -> new Step("DIRECT", "TRANSFORMATION", nested);
      case AGGREGATED -> new Step("DIRECT", "AGGREGATION", nested);
      case OPAQUE ->
          new Step("DIRECT", "TRANSFORMATION", "possible source, through code that cannot be read");
    };
  }

  private static @Nullable String nested(String column, @Nullable String path) {
    return path == null ? null : column + "." + path;
  }

  private void add(Map<Field, Set<Step>> steps, String read, String column, Step step) {
    DatasetIdentifier dataset = reads.get(read);
    if (dataset == null) {
      dataset = DatasetNames.byName(read, null);
    }
    steps
        .computeIfAbsent(
            new Field(dataset.getNamespace(), dataset.getName(), column),
            field -> new LinkedHashSet<>())
        .add(step);
  }

  private static List<InputField> inputFields(Map<Field, Set<Step>> steps) {
    return steps.entrySet().stream()
        .map(
            entry ->
                MODEL.newInputField(
                    entry.getKey().namespace(),
                    entry.getKey().name(),
                    entry.getKey().column(),
                    entry.getValue().stream().map(Step::transformation).toList()))
        .toList();
  }
}
