package io.icewake.console.ingest;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.icewake.model.ChangeType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Trino does not tell what a statement has changed, so its text must fit what the watcher saw. */
final class TrinoChanges {
  /** The commit's clock and the query's may differ by so many milliseconds. */
  static final long MARGIN = 2000;

  /** A running watcher sees a change within so many milliseconds. */
  static final long NEAR = 120_000;

  /** Trino's names for Iceberg's properties. */
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "write.format.default", "format",
          "write.data.path", "data_location",
          "write.object-storage.enabled", "object_store_layout_enabled",
          "commit.retry.num-retries", "max_commit_retry");

  private TrinoChanges() {}

  /**
   * A change that the watcher saw by {@code latest}, and a statement on its table at that time.
   *
   * @param seen the number of the record that has the change now
   * @param credited the author that it has now
   */
  record Pair(
      long seen,
      int position,
      ChangeType type,
      @Nullable String subject,
      long latest,
      @Nullable String credited,
      long n,
      UUID id,
      @Nullable String who,
      long started,
      long ended,
      String sql) {

    /** An expiry or a rollback often does nothing, so only its time speaks for it. */
    private boolean fits() {
      return has(words())
          ? madeLastCommit() || !(type == ChangeType.SNAPSHOTS_EXPIRED || type == ChangeType.BRANCH)
          : has("^CREATE OR REPLACE") && isOfDefinition() && latest <= ended + MARGIN;
    }

    /** Null if it may have found the change made, or another engine may have set the value anew. */
    private @Nullable String author() {
      boolean setsValue = has("^COMMENT|^CREATE OR REPLACE|SET PROPERTIES|ALTER COLUMN");
      return has(words()) && !has("IF (NOT )?EXISTS") && (!setsValue || madeLastCommit())
          ? who
          : null;
    }

    private boolean madeLastCommit() {
      return started <= latest && latest <= ended + MARGIN;
    }

    private boolean isOfDefinition() {
      return type.name().matches("COLUMN_.*|PARTITION_SPEC|SORT_ORDER|IDENTIFIER_FIELDS|PROPERTY");
    }

    private @Nullable String words() {
      String path = requireNonNullElse(subject, "");
      String column = Pattern.quote(path);
      String added = "ADD COLUMN (IF NOT EXISTS )?" + column;
      return switch (type) {
        case COLUMN_ADDED -> added;
        case COLUMN_MOVED -> added + " .*(FIRST|AFTER)";
        case COLUMN_DROPPED -> "DROP COLUMN (IF EXISTS )?" + column;
        case COLUMN_RENAMED ->
            "RENAME COLUMN .* TO " + Pattern.quote(path.substring(path.lastIndexOf('.') + 1));
        case COLUMN_RETYPED -> "ALTER COLUMN " + column + " SET DATA TYPE";
        case COLUMN_NULLABILITY -> "ALTER COLUMN " + column + " DROP NOT NULL";
        case COLUMN_COMMENTED -> "^COMMENT ON COLUMN .*\\." + column + " IS";
        case PROPERTY ->
            path.equals("comment") ? "^COMMENT ON (TABLE|VIEW)" : setting(PROPERTIES.get(path));
        case PARTITION_SPEC -> setting("partitioning");
        case SORT_ORDER -> setting("sorted_by");
        case FORMAT_VERSION -> setting("format_version");
        case SNAPSHOTS_EXPIRED -> "EXECUTE expire_snapshots";
        case BRANCH -> path.equals("main") ? "EXECUTE rollback_to_snapshot" : null;
        case TABLE_CREATED, VIEW_CREATED -> "^CREATE";
        case VIEW_REPLACED -> "^CREATE OR REPLACE";
        case TABLE_DROPPED, VIEW_DROPPED -> "^DROP";
        case TABLE_RENAMED, VIEW_RENAMED -> "RENAME TO";
        default -> null;
      };
    }

    private static @Nullable String setting(@Nullable String name) {
      return name == null ? null : "SET PROPERTIES .*\\b" + name + "(?= ?=)";
    }

    private boolean has(@Nullable String words) {
      String plain = sql.replace("\"", "").replaceAll("\\s+", " ").strip();
      return words != null && Pattern.compile("(?iu)" + words + "(?![\\w.])").matcher(plain).find();
    }
  }

  /** A change and the statement that gets it. The author is null unless it is certain. */
  record Match(Pair pair, @Nullable String author) {}

  /** Those that the log does not have yet. The pairs are in the order of their statements. */
  static List<Match> newMatches(List<Pair> pairs) {
    List<Match> matches = new ArrayList<>();
    for (List<Pair> rivals :
        pairs.stream()
            .filter(Pair::fits)
            .collect(groupingBy(one -> List.of(one.seen, one.position, one.type, one.latest)))
            .values()) {
      Pair last = rivals.get(rivals.size() - 1);
      boolean isOneUser = rivals.stream().allMatch(one -> Objects.equals(one.who, last.who));
      String author = isOneUser ? last.author() : null;
      if (last.seen != last.n || !Objects.equals(author, last.credited)) {
        matches.add(new Match(last, author));
      }
    }
    return matches;
  }

  /**
   * The table or view whose definition the record's statement may have changed, if it is Trino's.
   * The same for a snapshot of Trino's that names no query.
   */
  static @Nullable String target(IcewakeRecord record) {
    Operation operation = requireNonNullElse(record.operation(), Operation.OTHER);
    boolean defines =
        "trino".equals(record.engine())
            && record.status() == Status.SUCCEEDED
            && (record.kind() == Kind.STATEMENT
                ? operation.name().matches(".*_(TABLE|VIEW).*")
                : operation == Operation.OTHER && record.statementId() == null)
            && !record.writes().isEmpty()
            && !record.writes().get(0).skipped();
    return defines ? record.writes().get(0).name() : null;
  }
}
