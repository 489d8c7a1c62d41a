package io.icewake.console.catalog.fold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.Field;
import io.icewake.console.catalog.Flow;
import io.icewake.console.catalog.NestedTypes;
import io.icewake.console.catalog.format.ColumnLineage;
import io.icewake.console.catalog.format.ColumnUse;
import io.icewake.console.catalog.format.Input;
import io.icewake.console.catalog.format.WriteStatement;
import io.icewake.model.Column;
import io.icewake.model.Dataset;
import io.icewake.model.DatasetType;
import io.icewake.model.Derivation;
import io.icewake.model.Influence;
import io.icewake.model.MicroBatch;
import io.icewake.model.OutputColumn;
import io.icewake.model.Read;
import io.icewake.model.Role;
import io.icewake.model.Source;
import io.icewake.model.ViewUse;
import io.icewake.model.Write;
import io.icewake.model.WriteInputs;
import io.icewake.model.codec.JsonCodec;
import io.icewake.model.rows.Effects;
import io.icewake.model.rows.MetadataColumns;
import io.icewake.model.rows.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the lineage of each write, once for all the runs that repeat it. */
final class WriteStatements {
  record Lineage(WriteStatement statement, ColumnLineage columns) {}

  private static final String NO_VIEW_COLUMNS = "the view's columns are unknown";
  private static final String FROM_METADATA = "it takes values from the table's metadata";
  private static final String REPEATED = "its columns are in an earlier micro-batch's record";

  /** By all that a lineage is made from. */
  private final Map<List<Object>, Lineage> made = new HashMap<>();

  static Lineage ofRename(Execution execution, String from, String to) {
    Input input = Input.builder().table(from).name(from).build();
    return identified(
        WriteStatement.builder()
            .target(to)
            .operation(execution.operation())
            .renames(true)
            .inputs(List.of(input))
            .build(),
        ColumnLineage.builder().build());
  }

  Lineage of(Execution execution, Write write) {
    List<Read> reads = new ArrayList<>();
    List<Input> inputs = new ArrayList<>();
    List<Object> key = new ArrayList<>();
    for (Read read : execution.rows().reads()) {
      if (WriteInputs.feeds(read, write)) {
        reads.add(read);
        inputs.add(input(execution, read));
        key.add(read.schema());
        key.add(named(execution, read));
      }
    }
    MicroBatch batch = execution.record().microBatch();
    String tableDoubt = execution.effects().whySourcesUnknown();
    String columnDoubt =
        batch != null && batch.lineageRecord() != null
            ? REPEATED
            : execution.effects().whyColumnSourcesUnknown(write);
    WriteStatement statement =
        WriteStatement.builder()
            .target(write.name())
            .operation(execution.operation())
            .byPosition(write.byPosition())
            .namesKnown(execution.record().namesKnown())
            .tableDoubt(tableDoubt)
            .columnDoubt(tableDoubt == null ? columnDoubt : tableDoubt)
            .inputs(inputs)
            .build();
    List<Influence> influences = execution.rows().influences(write);
    Collections.addAll(key, statement, write.schema(), write.columns(), influences);
    return made.computeIfAbsent(
        key, unused -> identified(statement, columns(execution, reads, write, influences)));
  }

  private static Input input(Execution execution, Read read) {
    boolean star = read.star();
    for (ViewUse view : execution.record().views()) {
      star |= view.star() && view.name().equals(read.name());
    }
    String doubt = execution.lacksColumnsOf(read) ? NO_VIEW_COLUMNS : null;
    for (String used : read.columns()) {
      if (MetadataColumns.mayHoldValues(read, used)
          && MetadataColumns.named(read, used).isEmpty()) {
        doubt = FROM_METADATA;
      }
    }
    List<String> views = new ArrayList<>(0);
    for (String view : read.views()) {
      if (execution.rows().reads().stream().anyMatch(one -> one.name().equals(view))) {
        views.add(view);
      }
    }
    return Input.builder()
        .table(CatalogFold.idOf(read))
        .name(read.name())
        .pinned(Effects.readsMain(read) ? List.of() : read.snapshotIds())
        .anySnapshot(!read.metadataTables().isEmpty())
        .views(views)
        .severalRoutes(read.severalRoutes())
        .star(star)
        .columnDoubt(doubt)
        .build();
  }

  /** The columns of a table or view that the statement names, and takes nothing from. */
  static List<String> named(Execution execution, Read read) {
    for (ViewUse view : execution.record().views()) {
      if (view.name().equals(read.name())) {
        return view.named();
      }
    }
    return read.named();
  }

  private static Lineage identified(WriteStatement statement, ColumnLineage columns) {
    long id =
        new Digest()
            .add(new String(JsonCodec.encode(statement), UTF_8))
            .add(new String(JsonCodec.encode(columns), UTF_8))
            .value();
    return new Lineage(
        statement.toBuilder().id(id).build(), columns.toBuilder().statement(id).build());
  }

  private static ColumnLineage columns(
      Execution execution, List<Read> reads, Write write, List<Influence> influences) {
    List<ColumnUse> uses = new ArrayList<>();
    for (int input = 0; input < reads.size(); input++) {
      Read read = reads.get(input);
      for (OutputColumn column : write.columns()) {
        for (Source source : Rows.sources(column)) {
          if (source.dataset().equals(read.name())) {
            addValues(uses, input, read, source, write, column);
          }
        }
      }
      for (Influence used : influences) {
        for (Role role : used.dataset().equals(read.name()) ? used.roles() : List.<Role>of()) {
          uses.add(
              use(input, read, used.column(), used.path(), used.fieldId())
                  .how(role.name())
                  .build());
        }
      }
      for (String name : named(execution, read)) {
        String top = column(read, name) == null ? name.split("\\.", 2)[0] : name;
        String path = top.equals(name) ? null : Field.below(name, top);
        uses.add(use(input, read, top, path, null).how(Flow.NAMED).build());
      }
    }
    return ColumnLineage.builder()
        .written(write.columns().stream().map(OutputColumn::name).toList())
        .uses(uses)
        .build();
  }

  private static void addValues(
      List<ColumnUse> uses, int input, Read read, Source source, Write write, OutputColumn column) {
    String used = Field.join(source.column(), requireNonNullElse(source.path(), ""));
    List<Column> shown =
        MetadataColumns.mayHoldValues(read, used) ? MetadataColumns.named(read, used) : List.of();
    // A field that the written type lacks must not lose its flow, so it stands for the column.
    boolean known =
        source.into().stream().allMatch(path -> typeOf(write, column.name(), path) != null);
    for (String into : known && !source.into().isEmpty() ? source.into() : List.of("")) {
      String type = typeOf(write, column.name(), into);
      ColumnUse use =
          use(input, read, source.column(), source.path(), source.fieldId())
              .target(column.name())
              .targetId(column.fieldId())
              .targetPath(into.isEmpty() ? null : into)
              .how(source.how().name())
              .counted(source.counted())
              .sameShape(
                  source.how() == Derivation.COPIED
                      && type != null
                      && !NestedTypes.paths(type).isEmpty()
                      && (read.type() == DatasetType.VIEW
                          || type.equals(typeOf(read, source.column(), source.path()))))
              .build();
      if (shown.isEmpty()) {
        uses.add(use);
      }
      for (Column own : shown) {
        uses.add(
            use.toBuilder()
                .column(own.name())
                .id(own.fieldId())
                .path(null)
                .pathId(null)
                .how(Derivation.OPAQUE.name())
                .build());
      }
    }
  }

  private static ColumnUse.Builder use(
      int input, Read read, String name, @Nullable String path, @Nullable Integer fieldId) {
    Column column = column(read, name);
    Integer topId = column == null ? null : column.fieldId();
    return ColumnUse.builder()
        .input(input)
        .column(name)
        .id(path == null && fieldId != null ? fieldId : topId)
        .path(path)
        .pathId(path == null ? null : fieldId);
  }

  private static @Nullable String typeOf(Dataset dataset, String name, @Nullable String path) {
    Column column = column(dataset, name);
    return column == null ? null : NestedTypes.at(column.type(), requireNonNullElse(path, ""));
  }

  private static @Nullable Column column(Dataset dataset, String name) {
    for (Column column : dataset.schema()) {
      if (column.name().equals(name)) {
        return column;
      }
    }
    return null;
  }
}
