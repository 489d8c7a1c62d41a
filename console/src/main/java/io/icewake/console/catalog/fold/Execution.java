package io.icewake.console.catalog.fold;

import static java.util.Objects.requireNonNullElse;

import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import io.icewake.model.Read;
import io.icewake.model.Status;
import io.icewake.model.UserSource;
import io.icewake.model.rows.AccessRow.Access;
import io.icewake.model.rows.Effects;
import io.icewake.model.rows.MetadataColumns;
import io.icewake.model.rows.Rows;
import org.jspecify.annotations.Nullable;

/**
 * A statement's record, with what the catalog and the log both work out from it.
 *
 * @param ran whether it had an effect; if not, it shows neither a use of its sources nor that they
 *     exist
 * @param scheduled whether a scheduler has named the task
 * @param run tells the runs of a task apart; null for a SET or USE, since those between two tasks
 *     have some of the tags of each
 */
public record Execution(
    IcewakeRecord record,
    Rows rows,
    long start,
    long end,
    boolean ran,
    @Nullable String task,
    boolean scheduled,
    @Nullable String businessDate,
    @Nullable Long run) {

  public static Execution of(IcewakeRecord record) {
    Rows rows = Rows.of(record);
    boolean succeeded = record.status() == Status.SUCCEEDED;
    String named = tag(record, "task");
    named = named == null && record.parentRun() != null ? record.parentRun().name() : named;
    String task =
        named == null && record.application() != null ? record.application().name() : named;
    String date = tag(record, "businessDate");
    boolean isSetting =
        succeeded && (record.operation() == Operation.SET || record.operation() == Operation.USE);
    long start = record.startTime().toEpochMilli();
    return new Execution(
        record,
        rows,
        start,
        start + Math.max(0, requireNonNullElse(record.durationMillis(), 0L)),
        succeeded || record.writes().stream().anyMatch(rows::tookEffect),
        task,
        named != null,
        date,
        task == null || isSetting ? null : attempt(record).add(task).add(date).value());
  }

  private static @Nullable String tag(IcewakeRecord record, String key) {
    String value = record.tags().get(key);
    return value == null || value.isEmpty() ? null : value;
  }

  /** A server's one application runs a task again and again, each time in another session. */
  private static Digest attempt(IcewakeRecord record) {
    Digest digest = new Digest();
    String invocation = tag(record, "invocation_id");
    boolean onServer = record.userSource() != null && record.userSource() != UserSource.APPLICATION;
    if (invocation != null) {
      return digest.add(invocation);
    } else if (record.parentRun() != null && !onServer) {
      return digest.add(record.parentRun().runId());
    }
    digest.add(record.application() == null ? null : record.application().id());
    return digest.add(onServer ? record.session() : null);
  }

  /** Whether it is something that the watcher saw, and no statement's own record. */
  public boolean isObserved() {
    return record.kind() == Kind.OBSERVED;
  }

  public Effects effects() {
    return rows.effects();
  }

  public Operation operation() {
    return requireNonNullElse(record.operation(), Operation.OTHER);
  }

  /** Metadata that holds the table's values counts as its rows. */
  public Access access(Read read) {
    Access access = rows.kindOf(read);
    boolean runs = operation() == Operation.QUERY || !record.writes().isEmpty();
    return access == Access.INSPECT
            && runs
            && operation() != Operation.EXPLAIN
            && !MetadataColumns.used(read, read.columns()).isEmpty()
        ? Access.READ
        : access;
  }

  /** A statement that failed after it began may have shown values, if only in its message. */
  public boolean mayHaveSeen(Read read) {
    if (access(read) == Access.INSPECT
        || operation() == Operation.CREATE_VIEW
        || operation() == Operation.ALTER_VIEW) {
      return false;
    }
    boolean ranTasks = record.cost() != null || read.files() != null;
    return ran || ranTasks || (record.status() != Status.DENIED && !read.notScanned());
  }

  /** Whether the record leaves open which of a view's columns were used, as those of 0.1.0 do. */
  public boolean lacksColumnsOf(Read read) {
    return read.type() == DatasetType.VIEW
        && !rows.hasColumnsOf(read)
        && rows.kindOf(read) != Access.INSPECT;
  }

  /** Gives null for what is no snapshot id. */
  public static @Nullable Long snapshot(@Nullable String id) {
    try {
      return id == null || id.isEmpty() ? null : Long.parseLong(id);
    } catch (NumberFormatException e) {
      return null;
    }
  }
}
