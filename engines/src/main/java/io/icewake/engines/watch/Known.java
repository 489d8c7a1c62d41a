package io.icewake.engines.watch;

import io.icewake.metadata.Definition;
import io.icewake.model.Catalog;
import io.icewake.model.mask.Credentials;
import io.icewake.model.mask.PropertyMasker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What the records have told of a table or view. It is stored as JSON, so its names must stay.
 *
 * @param version a digest, since a view's tells of its properties
 * @param definition with its properties masked
 * @param digests of each property's value, so that the change of a hidden one shows
 * @param keyId that of the digests
 * @param absence present once its name has stopped leading to it
 */
record Known(
    Catalog catalog,
    Name name,
    String uuid,
    String version,
    long lookedAt,
    long updated,
    long sequence,
    int lastSchemaId,
    List<Long> snapshots,
    Definition definition,
    Map<String, String> digests,
    String keyId,
    @Nullable Absence absence) {

  /**
   * A drop or a rename, before it is clear which.
   *
   * @param goneBy earlier than {@code noticed} if another table has had the name since then
   */
  record Absence(long noticed, long goneBy, boolean nameIsTaken) {}

  static Known of(Catalog catalog, Found found, PropertyMasker masker, Digests keyed) {
    Definition definition = found.definition();
    Map<String, String> digests = new HashMap<>();
    definition
        .properties()
        .forEach((key, value) -> digests.put(key, keyed.of(found.uuid() + value)));
    List<Schema> schemas = found.table() == null ? List.of() : found.table().schemas();
    return new Known(
        catalog,
        found.name(),
        found.uuid(),
        keyed.of(found.version()),
        found.lookedAt(),
        found.updated(),
        found.sequence(),
        schemas.stream().mapToInt(Schema::schemaId).max().orElse(0),
        found.snapshots().stream().map(Snapshot::snapshotId).toList(),
        new Definition(
            definition.fields(),
            masker.mask(definition.properties()),
            definition.location() == null ? null : Credentials.strip(definition.location()),
            definition.state(),
            definition.retention()),
        digests,
        keyed.keyId(),
        null);
  }

  /**
   * Its properties, of which those that have not changed are as in {@code now}. Once the key is
   * lost, only what shows of them can be compared.
   */
  Map<String, String> propertiesBeside(Definition now, PropertyMasker masker, Digests keyed) {
    boolean hasKey = keyed.keyId().equals(keyId);
    Map<String, String> properties = new HashMap<>(definition.properties());
    now.properties()
        .forEach(
            (key, value) -> {
              if (hasKey
                  ? keyed.of(uuid + value).equals(digests.get(key))
                  : masker.mask(key, value).equals(properties.get(key))) {
                properties.put(key, value);
              }
            });
    return properties;
  }

  /** Writers' clocks differ, so times decide only where sequence and metadata log do not. */
  boolean isNewerThan(Found found) {
    TableMetadata table = found.table();
    if (table != null && found.sequence() != sequence) {
      return found.sequence() < sequence;
    }
    return found.updated() < updated
        && (table == null
            || table.previousFiles().stream().noneMatch(file -> file.timestampMillis() == updated));
  }

  Known absent(Absence since) {
    return new Known(
        catalog,
        name,
        uuid,
        version,
        lookedAt,
        updated,
        sequence,
        lastSchemaId,
        snapshots,
        definition,
        digests,
        keyId,
        since);
  }
}
