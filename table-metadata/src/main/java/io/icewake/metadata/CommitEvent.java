package io.icewake.metadata;

import io.icewake.model.Commit;
import io.icewake.model.TableState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that Iceberg announced. In a transaction, as for CTAS, it does so before the commit.
 *
 * @param table Iceberg's name for the table, which in a transaction lacks the catalog
 */
public record CommitEvent(
    String table, String operation, long snapshotId, Map<String, String> summary) {

  /** The commit, given the branch that the write was aimed at. */
  public Commit toCommit(@Nullable String branch) {
    String wapId = summary.get("wap.id");
    return Commit.builder()
        .snapshotId(Long.toString(snapshotId))
        .ref(wapId == null ? branch : null)
        .operation(operation)
        .wapId(wapId)
        .addedRows(count("added-records"))
        .removedRows(count("deleted-records"))
        .addedFiles(count("added-data-files"))
        .removedFiles(count("deleted-data-files"))
        .addedBytes(count("added-files-size"))
        .removedBytes(count("removed-files-size"))
        .addedDeleteFiles(count("added-delete-files"))
        .addedDeletes(netPositionDeletes() + count("added-equality-deletes"))
        .build();
  }

  /**
   * A deletion vector goes with its data file, so its rows had been deleted before. Any commit may
   * drop other delete files that no longer apply, which brings back no row.
   */
  private long netPositionDeletes() {
    boolean onlyVectors = count("removed-dvs") == count("removed-delete-files");
    return Math.max(
        onlyVectors ? -count("deleted-records") : 0,
        count("added-position-deletes") - count("removed-position-deletes"));
  }

  public long count(String key) {
    Long count = total(summary, key);
    return count == null ? 0 : count;
  }

  /** Sets the size of main from the summary of its snapshot, which version 1 tables may lack. */
  public static TableState.Builder withTotals(
      TableState.Builder state, long snapshotId, @Nullable Map<String, String> summary) {
    Map<String, String> totals = summary == null ? Map.of() : summary;
    return state
        .snapshotId(Long.toString(snapshotId))
        .totalRows(total(totals, "total-records"))
        .totalFiles(total(totals, "total-data-files"))
        .totalBytes(total(totals, "total-files-size"));
  }

  /** Null if the summary has no such number. */
  public static @Nullable Long total(Map<String, String> summary, String key) {
    String text = summary.get(key);
    try {
      return text == null ? null : Long.valueOf(text);
    } catch (NumberFormatException anyClientsText) {
      return null;
    }
  }
}
