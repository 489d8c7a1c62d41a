package io.icewake.delivery;

import io.icewake.model.Dataset;
import io.icewake.model.Failure;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Label;
import io.icewake.model.Omission;
import io.icewake.model.OmissionCode;
import io.icewake.model.OutputColumn;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.model.Status;
import io.icewake.model.Write;
import io.icewake.model.names.TableProperties;
import io.icewake.model.rows.MetadataColumns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts records down to who did what to which tables and columns, and how it ended. */
public final class AuditEntries {
  /** The most characters of a text, and items of a list, at each step of {@link #shortened}. */
  public static final List<Integer> LIMITS = List.of(16_384, 1024, 64);

  private static final Set<Part> HIDING_COLUMNS =
      Set.of(Part.TABLES, Part.COLUMNS, Part.CAPTURE, Part.DELIVERY, Part.OTHER);

  private AuditEntries() {}

  /** Whether a record of this kind tells of something that was done, or that was lost. */
  public static boolean isAudited(Kind kind) {
    return kind != Kind.OPEN && kind != Kind.CLOSE && kind != Kind.STATE;
  }

  /** Has no hashes, which are the whole record's, and only the labels of the columns used. */
  public static IcewakeRecord of(IcewakeRecord record) {
    return slim(record, Integer.MAX_VALUE);
  }

  /** The entry within one of the {@link #LIMITS}, with a note of where the whole record is. */
  public static IcewakeRecord shortened(IcewakeRecord record, int limit, String note) {
    List<Omission> incomplete = new ArrayList<>(first(record.incomplete(), limit / 64));
    incomplete.add(new Omission(Part.DELIVERY, note, OmissionCode.TOO_LARGE));
    Failure error = record.error();
    Map<String, String> tags = new LinkedHashMap<>();
    for (Map.Entry<String, String> tag : first(List.copyOf(record.tags().entrySet()), limit)) {
      tags.put(cut(tag.getKey(), limit), cut(tag.getValue(), limit));
    }
    return slim(record, limit).toBuilder()
        .sql(cutIfPresent(record.sql(), limit))
        .jobDescription(cutIfPresent(record.jobDescription(), limit))
        .error(
            error == null
                ? null
                : error.toBuilder().message(cutIfPresent(error.message(), limit)).build())
        .tags(tags)
        .incomplete(incomplete)
        .build();
  }

  private static IcewakeRecord slim(IcewakeRecord record, int limit) {
    return record.toBuilder()
        .previousHash(null)
        .hash(null)
        .reads(first(record.reads(), limit).stream().map(r -> slim(record, r, limit)).toList())
        .writes(first(record.writes(), limit).stream().map(w -> slim(record, w, limit)).toList())
        .described(record.described().stream().map(read -> slim(record, read, limit)).toList())
        .resultColumns(List.of())
        .influences(List.of())
        .changes(List.of())
        .build();
  }

  private static Read slim(IcewakeRecord record, Read read, int limit) {
    List<String> used = new ArrayList<>(read.columns());
    used.addAll(MetadataColumns.used(read, read.columns()));
    return Read.builder()
        .name(read.name())
        .type(read.type())
        .uuid(read.uuid())
        .labels(first(labelsUsed(record, read, used), limit))
        .views(read.views())
        .snapshotIds(read.snapshotIds())
        .fromSnapshotId(read.fromSnapshotId())
        .notScanned(read.notScanned())
        .refs(read.refs())
        .metadataTables(read.metadataTables())
        .columns(first(read.columns(), limit))
        .rows(read.rows())
        .build();
  }

  private static Write slim(IcewakeRecord record, Write write, int limit) {
    List<String> columns = write.columns().stream().map(OutputColumn::name).toList();
    return Write.builder()
        .name(write.name())
        .type(write.type())
        .uuid(write.uuid())
        .labels(first(labelsUsed(record, write, columns), limit))
        .commits(write.commits())
        .columns(
            first(columns, limit).stream()
                .map(name -> OutputColumn.builder().name(name).build())
                .toList())
        .build();
  }

  /** Where the columns may be incomplete, any label may have been used, and an alert must fire. */
  private static List<Label> labelsUsed(IcewakeRecord record, Dataset table, List<String> columns) {
    if (table.labels().isEmpty()) {
      return List.of();
    }
    boolean unknown =
        (columns.isEmpty() && record.status() != Status.SUCCEEDED)
            || record.incomplete().stream().anyMatch(gap -> HIDING_COLUMNS.contains(gap.part()));
    return table.labels().stream()
        .filter(label -> !label.name().equals(TableProperties.NO_LABEL))
        .filter(label -> unknown || columns.stream().anyMatch(c -> overlap(c, label.column())))
        .toList();
  }

  /** Whether two columns are the same, or one is a field of the other. */
  private static boolean overlap(String one, String other) {
    int shared = Math.min(one.length(), other.length());
    String longer = one.length() > shared ? one : other;
    return one.regionMatches(true, 0, other, 0, shared)
        && (longer.length() == shared || longer.charAt(shared) == '.');
  }

  private static <T> List<T> first(List<T> items, int count) {
    return items.subList(0, Math.min(items.size(), count));
  }

  private static String cut(String text, int length) {
    return text.length() <= length ? text : text.substring(0, length) + "…";
  }

  private static @Nullable String cutIfPresent(@Nullable String text, int length) {
    return text == null ? null : cut(text, length);
  }
}
