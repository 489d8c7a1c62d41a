package io.icewake.engines.watch;

import static java.util.Objects.requireNonNullElse;

import io.icewake.engines.ConfiguredCatalog;
import io.icewake.engines.Publisher;
import io.icewake.metadata.ColumnDiff;
import io.icewake.metadata.CommitEvent;
import io.icewake.metadata.Definition;
import io.icewake.metadata.DefinitionDiff;
import io.icewake.metadata.bound.Definitions;
import io.icewake.model.Change;
import io.icewake.model.ChangeType;
import io.icewake.model.Commit;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Interval;
import io.icewake.model.Kind;
import io.icewake.model.Omission;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.model.RecordIds;
import io.icewake.model.Status;
import io.icewake.model.TableState;
import io.icewake.model.Write;
import io.icewake.model.mask.PropertyMasker;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The records of one look: what differs from the look before it, and then the present state. */
final class Observations {
  private static final Omission NO_SOURCES =
      new Omission(Part.TABLES, "the catalog does not tell where rows come from");
  private static final Omission NO_AUTHOR =
      new Omission(Part.OTHER, "the catalog does not tell who did this");
  private static final Omission NO_BRANCH =
      new Omission(Part.SNAPSHOTS, "no branch has this snapshot");
  private static final Omission MAY_BE_RENAME =
      new Omission(
          Part.METADATA,
          "it may instead have been renamed, to a name that is not watched or cannot be read");

  private final ConfiguredCatalog catalog;
  private final PropertyMasker masker;
  private final Found found;
  private final String name;
  private final Write write;
  private final Definition definition;
  private final List<IcewakeRecord> records = new ArrayList<>();

  /** Where the records so far have left each branch. */
  private final Map<String, String> heads = new HashMap<>();

  Observations(ConfiguredCatalog catalog, PropertyMasker masker, Found found) {
    this.catalog = catalog;
    this.masker = masker;
    this.found = found;
    this.name = catalog.nameOf(found.name().identifier());
    this.definition = found.definition();
    this.write = write(catalog, found.name(), found.uuid(), definition);
  }

  private static Write write(
      ConfiguredCatalog catalog, Name name, String uuid, Definition definition) {
    String location = definition.location();
    return Write.builder()
        .name(catalog.nameOf(name.identifier()))
        .type(name.view() ? DatasetType.VIEW : DatasetType.ICEBERG)
        // Like the hook, this knows a view by its name. An early table of format 1 has no UUID.
        .uuid(name.view() || uuid.contains("/") ? null : uuid)
        .location(location == null ? null : catalog.location(location))
        .catalog(catalog.description())
        .build();
  }

  /** For a table that no record has told of. What is older than the watch has no gap. */
  List<IcewakeRecord> first(long watchedSince) {
    Long created = found.created();
    boolean isNew = created != null && created >= watchedSince;
    if (created != null && isNew) {
      Operation operation = isView() ? Operation.CREATE_VIEW : Operation.CREATE_TABLE;
      add(operation, created, created, write, List.of(life("CREATED")));
    }
    long missed = addSnapshots(Set.of(), 0, isNew);
    long gap = isNew ? missed : Math.min(missed, mayBeMissedSince(watchedSince));
    addGap(gap, Math.max(watchedSince, requireNonNullElse(created, 0L)));
    if (created != null && isNew) {
      TableState state = definition.state();
      if (state != null) {
        TableState withoutRefs = state.toBuilder().branches(heads).tags(Map.of()).build();
        Definition before =
            new Definition(
                definition.fields(),
                definition.properties(),
                definition.location(),
                withoutRefs,
                Map.of());
        List<Change> refs = DefinitionDiff.between(before, definition, name, masker);
        add(Operation.ALTER_TABLE, created, found.updated(), described(), refs);
      }
    }
    records.add(state().missedCommits(missed > gap ? missed - gap : null).build());
    return records;
  }

  /** A snapshot that is gone is certain to be older only if a later one is. */
  private long mayBeMissedSince(long time) {
    TableMetadata table = found.table();
    if (table == null || found.updated() < time) {
      return 0;
    }
    long older = 0;
    long kept = 0;
    long missedParents = 0;
    for (Snapshot snapshot : found.snapshots()) {
      if (snapshot.timestampMillis() < time) {
        older = snapshot.sequenceNumber();
        kept = 0;
        missedParents = 0;
      } else {
        Long parent = snapshot.parentId();
        kept++;
        missedParents += parent != null && table.snapshot(parent) == null ? 1 : 0;
      }
    }
    return Math.max(found.sequence() - older - kept, missedParents);
  }

  List<IcewakeRecord> since(Known known, Digests digests) {
    if (!known.name().equals(found.name())) {
      String oldName = catalog.nameOf(known.name().identifier());
      Change rename = life("RENAMED").toBuilder().before(oldName).after(name).build();
      Operation operation = isView() ? Operation.ALTER_VIEW : Operation.RENAME_TABLE;
      add(operation, known.updated(), found.lookedAt(), described(), List.of(rename));
    }
    Definition before = known.definition();
    if (before.state() != null) {
      heads.putAll(before.state().branches());
    }
    addGap(addSnapshots(new HashSet<>(known.snapshots()), known.sequence(), true), known.updated());
    if (isView() && known.sequence() != found.sequence()) {
      List<Change> replaced = List.of(life("REPLACED"));
      add(Operation.CREATE_VIEW, known.updated(), found.updated(), described(), replaced);
    }
    addChanges(known, digests);
    addExpiry(known);
    records.add(state().build());
    return records;
  }

  static IcewakeRecord drop(ConfiguredCatalog catalog, Known known, long goneBy, boolean certain) {
    boolean view = known.name().view();
    Write write = write(catalog, known.name(), known.uuid(), known.definition());
    ChangeType type = view ? ChangeType.VIEW_DROPPED : ChangeType.TABLE_DROPPED;
    return observed(System.currentTimeMillis(), known.updated(), goneBy)
        .operation(view ? Operation.DROP_VIEW : Operation.DROP_TABLE)
        .writes(List.of(write))
        .changes(List.of(Change.builder().type(type).target(write.name()).build()))
        .incomplete(certain ? List.of(NO_AUTHOR) : List.of(NO_AUTHOR, MAY_BE_RENAME))
        .build();
  }

  /** Returns how many snapshots were made since {@code sequence} and are gone. */
  private long addSnapshots(Set<Long> known, long sequence, boolean followsHeads) {
    TableMetadata table = found.table();
    if (table == null) {
      return 0;
    }
    Map<Long, String> branches = Branches.bySnapshot(table);
    long missed = table.lastSequenceNumber() - sequence;
    Set<Long> missedParents = new HashSet<>();
    for (Snapshot snapshot : found.snapshots()) {
      if (known.contains(snapshot.snapshotId())) {
        continue;
      }
      missed -= snapshot.sequenceNumber() > sequence ? 1 : 0;
      Long parent = snapshot.parentId();
      String branch = branches.get(snapshot.snapshotId());
      String head = branch == null ? null : heads.put(branch, "" + snapshot.snapshotId());
      if (parent != null && table.snapshot(parent) == null && !known.contains(parent)) {
        missedParents.add(parent);
      } else if (followsHeads && branch != null && parent != null && !("" + parent).equals(head)) {
        // The branch was made, rolled back or moved on before this commit.
        Change move = new Change(ChangeType.BRANCH, name, branch, null, head, "" + parent);
        long earliest =
            Math.max(timeOf(table, parent), head == null ? 0 : timeOf(table, Long.parseLong(head)));
        add(Operation.ALTER_TABLE, earliest, snapshot.timestampMillis() - 1, write, List.of(move));
      }
      addSnapshot(snapshot, branch);
    }
    // Format 1 has no sequence numbers, but each snapshot names the one before it.
    return Math.max(missed, missedParents.size());
  }

  private static long timeOf(TableMetadata table, long snapshotId) {
    Snapshot snapshot = table.snapshot(snapshotId);
    return snapshot == null ? 0 : snapshot.timestampMillis();
  }

  private void addSnapshot(Snapshot snapshot, @Nullable String branch) {
    Writer writer = Writer.of(snapshot);
    String operation = requireNonNullElse(snapshot.operation(), DataOperations.OVERWRITE);
    Commit commit =
        new CommitEvent(name, operation, snapshot.snapshotId(), writer.summary())
            .toCommit(branch).toBuilder().ref(branch).build();
    boolean leavesNoRow =
        snapshot.parentId() == null || "0".equals(writer.summary().get("total-data-files"));
    List<Omission> omissions = new ArrayList<>();
    // Trino's CREATE TABLE makes a snapshot without files. A summary may also lack all counts.
    boolean addsNoFile =
        writer.summary().containsKey("total-data-files") && commit.addedFiles() == 0;
    if (!addsNoFile
        && !operation.equals(DataOperations.REPLACE)
        && !operation.equals(DataOperations.DELETE)) {
      omissions.add(NO_SOURCES);
    }
    if (writer.user() == null) {
      omissions.add(NO_AUTHOR);
    }
    if (branch == null && commit.wapId() == null) {
      omissions.add(NO_BRANCH);
    }
    IcewakeRecord.Builder record =
        observed(found.lookedAt(), snapshot.timestampMillis(), snapshot.timestampMillis())
            .id(Publisher.idOf("snapshot " + snapshot.snapshotId() + " of " + found.uuid()))
            .operation(operationOf(operation, writer))
            .writes(
                List.of(
                    write.toBuilder()
                        .commits(List.of(commit))
                        .overwritesAll(leavesNoRow && "main".equals(branch))
                        .build()))
            .incomplete(omissions);
    writer.addTo(record);
    records.add(record.build());
  }

  /** Iceberg's `overwrite` may be an INSERT OVERWRITE, a MERGE, an UPDATE or a DELETE. */
  private static Operation operationOf(String operation, Writer writer) {
    if ("true".equals(writer.summary().get("replace-partitions"))) {
      return Operation.INSERT_OVERWRITE;
    }
    return switch (operation) {
      case DataOperations.APPEND -> Operation.INSERT;
      case DataOperations.DELETE -> Operation.DELETE;
      default -> Operation.OTHER;
    };
  }

  private void addGap(long missed, long earliest) {
    if (missed > 0) {
      String reason = "snapshots expired before they were seen";
      records.add(
          observed(found.lookedAt(), earliest, found.updated())
              .operation(Operation.OTHER)
              .writes(List.of(write))
              .missedCommits(missed)
              .incomplete(List.of(new Omission(Part.SNAPSHOTS, reason)))
              .build());
    }
  }

  private void addChanges(Known known, Digests digests) {
    Definition before = known.definition();
    List<Change> changes = new ArrayList<>();
    List<Definition.Field> fields = before.fields();
    // A table keeps the schemas that it had between two looks.
    for (Schema step : found.table() == null ? List.<Schema>of() : found.table().schemas()) {
      if (step.schemaId() > known.lastSchemaId()) {
        List<Definition.Field> next = Definitions.fields(step);
        changes.addAll(ColumnDiff.between(fields, next, name));
        fields = next;
      }
    }
    TableState state = before.state();
    Definition compared =
        new Definition(
            fields,
            known.propertiesBeside(definition, masker, digests),
            before.location(),
            state == null ? null : state.toBuilder().branches(heads).build(),
            before.retention());
    changes.addAll(DefinitionDiff.between(compared, definition, name, masker));
    // A view's metadata does not say when its properties changed.
    long latest = isView() ? found.lookedAt() : found.updated();
    add(
        isView() ? Operation.ALTER_VIEW : Operation.ALTER_TABLE,
        known.updated(),
        latest,
        described(),
        changes);
  }

  private void addExpiry(Known known) {
    TableMetadata table = found.table();
    List<String> expired =
        known.snapshots().stream()
            .filter(id -> table != null && table.snapshot(id) == null)
            .map(Objects::toString)
            .toList();
    if (!expired.isEmpty()) {
      Change expiry =
          new Change(ChangeType.SNAPSHOTS_EXPIRED, name, null, null, "" + expired.size(), null);
      Write without = write.toBuilder().expiredSnapshots(expired).build();
      add(Operation.OTHER, known.updated(), found.updated(), without, List.of(expiry));
    }
  }

  private IcewakeRecord.Builder state() {
    TableMetadata table = found.table();
    TableState state = definition.state();
    if (table != null && state != null) {
      Snapshot main = table.currentSnapshot();
      state =
          state.toBuilder()
              .properties(masker.mask(table.properties()))
              .totalDeleteFiles(
                  main == null
                      ? Long.valueOf(0)
                      : CommitEvent.total(Writer.of(main).summary(), "total-delete-files"))
              .build();
    }
    return record(Kind.STATE, found.lookedAt())
        .writes(List.of(described().toBuilder().state(state).build()))
        .incomplete(isView() ? List.of(NO_SOURCES) : List.of());
  }

  private Write described() {
    return write.toBuilder().schema(found.columns()).labels(found.labels()).build();
  }

  private boolean isView() {
    return found.name().view();
  }

  private Change life(String event) {
    ChangeType type = ChangeType.valueOf((isView() ? "VIEW_" : "TABLE_") + event);
    return Change.builder().type(type).target(name).build();
  }

  private void add(
      Operation operation, long earliest, long latest, Write target, List<Change> changes) {
    if (!changes.isEmpty()) {
      records.add(
          observed(found.lookedAt(), earliest, latest)
              .operation(operation)
              .writes(List.of(target))
              .changes(changes)
              .incomplete(
                  operation == Operation.CREATE_VIEW
                      ? List.of(NO_SOURCES, NO_AUTHOR)
                      : List.of(NO_AUTHOR))
              .build());
    }
  }

  private static IcewakeRecord.Builder observed(long lookedAt, long earliest, long latest) {
    return record(Kind.OBSERVED, lookedAt)
        .made(
            new Interval(
                Instant.ofEpochMilli(Math.min(earliest, latest)), Instant.ofEpochMilli(latest)));
  }

  static IcewakeRecord.Builder record(Kind kind, long lookedAt) {
    Instant time = Instant.ofEpochMilli(lookedAt);
    return IcewakeRecord.builder()
        .kind(kind)
        .id(RecordIds.next(time))
        .startTime(time)
        .status(Status.SUCCEEDED);
  }
}
