package io.icewake.sink.openlineage;

import static io.icewake.sink.openlineage.Producer.MODEL;

import io.icewake.model.Catalog;
import io.icewake.model.Change;
import io.icewake.model.Commit;
import io.icewake.model.Dataset;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Operation;
import io.icewake.model.Read;
import io.icewake.model.Write;
import io.icewake.model.WriteEffect;
import io.icewake.model.WriteInputs;
import io.icewake.model.names.TableProperties;
import io.openlineage.client.OpenLineage.DatasetFacetsBuilder;
import io.openlineage.client.OpenLineage.InputDataset;
import io.openlineage.client.OpenLineage.InputDatasetInputFacets;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet.LifecycleStateChange;
import io.openlineage.client.OpenLineage.OutputDataset;
import io.openlineage.client.OpenLineage.OutputDatasetOutputFacets;
import io.openlineage.client.OpenLineage.TagsDatasetFacetFields;
import io.openlineage.client.utils.DatasetIdentifier;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The inputs and outputs of one statement's events. START says what the datasets are; the terminal
 * event adds what happened to them.
 *
 * <p>The version facet holds one snapshot, so a table stands once for each snapshot that was read
 * or made. Its last entry has the statistics and the column lineage.
 */
final class EventDatasets {
  private final IcewakeRecord record;
  private final DatasetNames names;
  private final Map<String, DatasetIdentifier> identifiers = new HashMap<>();

  /** Partition folders of one path, and aliases of one table, are one dataset. */
  private final Map<List<String>, List<Read>> readsByDataset = new LinkedHashMap<>();

  EventDatasets(IcewakeRecord record, DatasetNames names) {
    this.record = record;
    this.names = names;
    // No table has the new name, and its location would tie that name to the old table for good.
    boolean failedRename =
        record.operation() == Operation.RENAME_TABLE
            && WriteEffect.ofStatement(record) != WriteEffect.APPLIED;
    for (Write write : record.writes()) {
      identifiers.put(
          write.name(), identify(failedRename ? write.toBuilder().location(null).build() : write));
    }
    for (Read read : record.reads()) {
      DatasetIdentifier id = identifiers.computeIfAbsent(read.name(), name -> identify(read));
      readsByDataset
          .computeIfAbsent(List.of(id.getNamespace(), id.getName()), key -> new ArrayList<>())
          .add(read);
    }
  }

  private DatasetIdentifier identify(Dataset dataset) {
    return record.engine() == null ? names.identify(dataset) : names.identifyByLink(dataset);
  }

  List<InputDataset> inputsAtStart() {
    return readsByDataset.values().stream()
        .map(reads -> input(reads.get(0), describe(reads.get(0), null), null))
        .toList();
  }

  List<OutputDataset> outputsAtStart() {
    return record.writes().stream()
        .map(write -> output(write, describeTarget(write, null), null))
        .toList();
  }

  List<InputDataset> inputsAtEnd() {
    List<InputDataset> inputs = new ArrayList<>();
    for (List<Read> reads : readsByDataset.values()) {
      Read read = reads.get(0);
      List<String> versions =
          reads.stream().flatMap(each -> each.snapshotIds().stream()).distinct().toList();
      for (String version : allButLast(versions)) {
        inputs.add(input(read, describe(read, version), null));
      }
      inputs.add(input(read, describe(read, last(versions)), inputStatistics(reads)));
    }
    return inputs;
  }

  List<OutputDataset> outputsAtEnd() {
    List<OutputDataset> outputs = new ArrayList<>();
    ColumnLineage lineage = new ColumnLineage(identifiers);
    for (Write write : record.writes()) {
      List<String> versions = write.commits().stream().map(Commit::snapshotId).toList();
      for (String version : allButLast(versions)) {
        outputs.add(output(write, describeTarget(write, version), null));
      }
      DatasetFacetsBuilder facets = describeTarget(write, last(versions));
      if (isApplied(write)) {
        facets.columnLineage(
            lineage.facet(write.columns(), WriteInputs.influencesOn(record, write)));
      }
      outputs.add(output(write, facets, outputStatistics(write.commits())));
    }
    return outputs;
  }

  private InputDataset input(
      Read read, DatasetFacetsBuilder facets, @Nullable InputDatasetInputFacets statistics) {
    DatasetIdentifier id = identifier(read);
    return MODEL.newInputDataset(id.getNamespace(), id.getName(), facets.build(), statistics);
  }

  private OutputDataset output(
      Write write, DatasetFacetsBuilder facets, @Nullable OutputDatasetOutputFacets statistics) {
    DatasetIdentifier id = identifier(write);
    return MODEL.newOutputDataset(id.getNamespace(), id.getName(), facets.build(), statistics);
  }

  private DatasetIdentifier identifier(Dataset dataset) {
    return Objects.requireNonNull(identifiers.get(dataset.name()));
  }

  private DatasetFacetsBuilder describe(Dataset dataset, @Nullable String version) {
    DatasetIdentifier id = identifier(dataset);
    DatasetFacetsBuilder facets =
        MODEL
            .newDatasetFacetsBuilder()
            .dataSource(MODEL.newDatasourceDatasetFacet(id.getNamespace(), uri(id.getNamespace())))
            .schema(SchemaFields.facet(dataset.schema()));
    if (!id.getSymlinks().isEmpty()) {
      facets.symlinks(
          MODEL.newSymlinksDatasetFacet(
              id.getSymlinks().stream()
                  .map(
                      link ->
                          MODEL.newSymlinksDatasetFacetIdentifiers(
                              link.getNamespace(), link.getName(), link.getType().name()))
                  .toList()));
    }
    List<TagsDatasetFacetFields> tags =
        dataset.labels().stream()
            .filter(label -> !label.name().equals(TableProperties.NO_LABEL))
            .map(
                label ->
                    MODEL.newTagsDatasetFacetFields(
                        label.name(), "true", "ICEWAKE", label.column()))
            .toList();
    if (!tags.isEmpty()) {
      facets.tags(MODEL.newTagsDatasetFacet(tags));
    }
    if (version != null) {
      facets.version(MODEL.newDatasetVersionDatasetFacet(version));
    }
    String type =
        switch (dataset.type()) {
          case ICEBERG, TABLE, JDBC -> "TABLE";
          case VIEW -> "VIEW";
          case PATH -> "FILE";
          case KAFKA -> "TOPIC";
          case OTHER, UNRESOLVED -> null;
        };
    if (type != null) {
      facets.datasetType(MODEL.newDatasetTypeDatasetFacet(type, null));
    }
    boolean iceberg = dataset.type() == DatasetType.ICEBERG;
    if (iceberg) {
      facets.storage(MODEL.newStorageDatasetFacet("iceberg", null));
    }
    Catalog catalog = dataset.catalog();
    if (catalog != null && catalog.type() != null) {
      facets.catalog(
          MODEL.newCatalogDatasetFacet(
              iceberg ? "iceberg" : catalog.type(),
              catalog.type(),
              catalog.name(),
              catalog.uri(),
              catalog.warehouse(),
              "spark",
              null));
    }
    return facets;
  }

  private DatasetFacetsBuilder describeTarget(Write write, @Nullable String version) {
    DatasetFacetsBuilder facets = describe(write, version);
    String comment = write.state() == null ? null : write.state().properties().get("comment");
    if (comment != null) {
      facets.documentation(MODEL.newDocumentationDatasetFacet(comment, null));
    }
    // Catalogs act on this facet whatever the outcome: a failed DROP would delete the dataset.
    return isApplied(write) ? facets.lifecycleStateChange(lifecycle(write)) : facets;
  }

  private boolean isApplied(Write write) {
    return WriteEffect.of(record, write) == WriteEffect.APPLIED;
  }

  private @Nullable LifecycleStateChangeDatasetFacet lifecycle(Write write) {
    LifecycleStateChange state =
        switch (Objects.requireNonNullElse(record.operation(), Operation.OTHER)) {
          case CREATE_TABLE, CREATE_TABLE_AS_SELECT, CREATE_VIEW -> LifecycleStateChange.CREATE;
          case INSERT_OVERWRITE, REPLACE_TABLE, REPLACE_TABLE_AS_SELECT ->
              LifecycleStateChange.OVERWRITE;
          case ALTER_TABLE, ALTER_VIEW -> LifecycleStateChange.ALTER;
          case RENAME_TABLE -> LifecycleStateChange.RENAME;
          case TRUNCATE -> LifecycleStateChange.TRUNCATE;
          case DROP_TABLE, DROP_VIEW, DROP_NAMESPACE -> LifecycleStateChange.DROP;
          default -> null;
        };
    for (Change change : record.changes()) {
      boolean rename =
          switch (change.type()) {
            case TABLE_RENAMED, VIEW_RENAMED -> change.target().equals(write.name());
            default -> false;
          };
      if (rename && change.before() != null) {
        DatasetIdentifier before = names.before(write, change.before());
        return MODEL.newLifecycleStateChangeDatasetFacet(
            LifecycleStateChange.RENAME,
            MODEL.newLifecycleStateChangeDatasetFacetPreviousIdentifier(
                before.getName(), before.getNamespace()));
      }
    }
    return state == null ? null : MODEL.newLifecycleStateChangeDatasetFacet(state, null);
  }

  private static @Nullable InputDatasetInputFacets inputStatistics(List<Read> reads) {
    Long rows = sum(reads, Read::rows);
    Long bytes = sum(reads, Read::bytes);
    Long files = sum(reads, Read::files);
    return rows == null && bytes == null && files == null
        ? null
        : MODEL
            .newInputDatasetInputFacetsBuilder()
            .inputStatistics(MODEL.newInputStatisticsInputDatasetFacet(rows, bytes, files))
            .build();
  }

  private static @Nullable OutputDatasetOutputFacets outputStatistics(List<Commit> commits) {
    return commits.isEmpty()
        ? null
        : MODEL
            .newOutputDatasetOutputFacetsBuilder()
            .outputStatistics(
                MODEL.newOutputStatisticsOutputDatasetFacet(
                    sum(commits, Commit::addedRows),
                    sum(commits, Commit::addedBytes),
                    sum(commits, Commit::addedFiles)))
            .build();
  }

  private static <T> @Nullable Long sum(List<T> items, Function<T, @Nullable Long> count) {
    return items.stream().map(count).filter(Objects::nonNull).reduce(Long::sum).orElse(null);
  }

  /** The facet's schema wants an absolute URI, which a namespace such as {@code file} is not. */
  private static @Nullable URI uri(String namespace) {
    try {
      URI uri = new URI(namespace.equals("file") ? "file:/" : namespace);
      return uri.isAbsolute() ? URI.create(uri.toASCIIString()) : null;
    } catch (URISyntaxException e) {
      return null;
    }
  }

  private static List<String> allButLast(List<String> versions) {
    return versions.subList(0, Math.max(0, versions.size() - 1));
  }

  private static @Nullable String last(List<String> versions) {
    return versions.isEmpty() ? null : versions.get(versions.size() - 1);
  }
}
