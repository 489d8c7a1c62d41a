package io.icewake.console.catalog;

import static io.icewake.console.catalog.Span.NEVER;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icewake.console.catalog.format.SchemaChange;
import io.icewake.console.catalog.format.SeenSchema;
import io.icewake.console.catalog.format.TableColumns;
import io.icewake.model.ChangeType;
import io.icewake.model.Column;
import io.icewake.model.DatasetType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The schemas and column changes of one stored table. It follows a column by its field id. */
public final class SchemaHistory {
  /** A schema. It has been the present one at the time {@code known}. */
  public record Version(SeenSchema seen, long known) {
    public List<Column> columns() {
      return seen.columns();
    }

    @Nullable Column named(String name) {
      int position = positionOf(name);
      return position < 0 ? null : columns().get(position);
    }

    int positionOf(String name) {
      int position = columns().size() - 1;
      while (position >= 0 && !columns().get(position).name().equals(name)) {
        position--;
      }
      return position;
    }

    /** Its columns, each followed by its fields. */
    public List<String> names() {
      List<String> names = new ArrayList<>();
      for (Column column : columns()) {
        names.add(column.name());
        NestedTypes.paths(column.type()).forEach(path -> names.add(column.name() + "." + path));
      }
      return names;
    }

    /** Its own spelling of a column or field that is typed in any letter case. */
    public @Nullable String spell(String typed) {
      return names().stream().filter(typed::equalsIgnoreCase).findFirst().orElse(null);
    }
  }

  /**
   * Statements that saw one schema knew a field by this name, within a span of time.
   *
   * @param read false if none of them used or named it
   */
  public record Spelling(long schema, String name, Span span, Field field, boolean read) {}

  /** The oldest first. Those that only time travel has seen come before all others. */
  private final List<Version> versions = new ArrayList<>(1);

  private final List<SchemaChange> changes = new ArrayList<>(0);
  private final List<SeenSchema> all;

  /** Files and topics have whatever schema each statement gives them, and lose no column by it. */
  private final boolean hasOwnSchema;

  /** The history that tells what a name meant: this one, unless its records have no schema. */
  private final SchemaHistory resolver;

  /**
   * A write shows the present schema, and so does a read that is the first to see it. A later read
   * may come from a cache, and time travel shows nothing.
   */
  SchemaHistory(DatasetType type, TableColumns stored, long asOf, @Nullable SchemaHistory named) {
    resolver = named == null ? this : named;
    hasOwnSchema = type != DatasetType.PATH && type != DatasetType.KAFKA;
    all = stored.schemas();
    for (SeenSchema seen : all) {
      if (seen.id() != 0 && seen.first() != 0 && seen.first() <= asOf) {
        long written = seen.written() <= asOf ? seen.written() : 0;
        versions.add(new Version(seen, Math.max(seen.firstOnMain(), written)));
      }
    }
    if (versions.size() > 1) {
      versions.sort(comparingLong(Version::known).thenComparingLong(one -> one.seen.last()));
    }
    for (SchemaChange change : stored.changes()) {
      if (change.time() <= asOf) {
        changes.add(change);
      }
    }
  }

  public List<Version> versions() {
    return versions;
  }

  public List<SchemaChange> changes() {
    return changes;
  }

  public @Nullable Version present() {
    return versions.isEmpty() ? null : versions.get(versions.size() - 1);
  }

  /** Every name by which statements may have known a column or field. */
  public List<Spelling> spellings() {
    List<Spelling> spellings = new ArrayList<>();
    for (SeenSchema seen : all) {
      Set<String> read = Set.copyOf(seen.read());
      Set<String> names = new LinkedHashSet<>(new Version(seen, 0).names());
      names.addAll(seen.read());
      names.addAll(seen.others());
      // The name may have been another column's in between, under the same schema.
      List<Long> starts = new ArrayList<>(List.of(seen.first()));
      for (SchemaChange change : resolver.changes) {
        if (change.time() > seen.first() && (seen.last() == 0 || change.time() <= seen.last())) {
          starts.add(change.time());
        }
      }
      for (Version version : seen.id() == 0 ? resolver.versions : List.<Version>of()) {
        if (version.seen.firstOnMain() > seen.first()) {
          starts.add(version.seen.firstOnMain());
        }
      }
      Collections.sort(starts);
      for (int i = 0; i < starts.size(); i++) {
        Span span =
            new Span(i == 0 ? 0 : starts.get(i), i + 1 < starts.size() ? starts.get(i + 1) : NEVER);
        for (String name : names) {
          Field field = resolve(seen, name, starts.get(i));
          spellings.add(new Spelling(seen.id(), name, span, field, read.contains(name)));
        }
      }
    }
    return spellings;
  }

  /** The column that a statement knew by this name, and perhaps by ids, at a time. */
  Field resolve(
      String name,
      @Nullable Integer id,
      @Nullable String path,
      @Nullable Integer pathId,
      long time) {
    if (resolver != this) {
      return resolver.resolve(resolver.spelled(name), id, path, pathId, time);
    }
    Field top = id == null ? byName(name, time) : byId(name, id, time);
    return path == null || path.isEmpty() ? top : field(top, path, pathId, time);
  }

  /** The column or field that a statement knew by this full name, in one schema or in none. */
  Field resolve(@Nullable SeenSchema schema, String fullName, long time) {
    String top = topOf(fullName);
    Column column = schema == null ? null : new Version(schema, 0).named(top);
    return resolve(
        top, column == null ? null : column.fieldId(), Field.below(fullName, top), null, time);
  }

  /** A column's own spelling of its name, which Trino has in lower case. */
  String spelled(String name) {
    String found = name;
    for (Version version : versions) {
      if (version.named(name) != null) {
        return name;
      }
      found = requireNonNullElse(version.spell(name), found);
    }
    return found;
  }

  /** The field of a column that had this path at a time. */
  private Field field(Field top, String path, @Nullable Integer id, long time) {
    long since = time;
    for (SchemaChange change : changes) {
      // Time travel uses the names of an earlier time.
      since =
          id != null && id.equals(change.fieldId()) ? Math.min(since, change.time() - 1) : since;
    }
    String now = path;
    for (SchemaChange change : changes) {
      String from = change.time() > since ? pathIn(top, change.from(), change.time()) : null;
      if (from != null && Field.within(now, from)) {
        if (change.type() == ChangeType.COLUMN_DROPPED) {
          return new Field(top.name(), now, top.dropped(), change.time());
        }
        now =
            Field.join(
                requireNonNull(pathIn(top, change.to(), change.time())), Field.below(now, from));
      }
    }
    return new Field(top.name(), now, top.dropped(), top.dropped());
  }

  /** The path that a field had at a time, or null if it was added later. */
  @Nullable String pathAt(Field field, long time) {
    String then = field.path();
    for (int i = changes.size() - 1; i >= 0 && changes.get(i).time() > time; i--) {
      SchemaChange change = changes.get(i);
      String to =
          change.time() < field.pathDropped() ? pathIn(field, change.to(), change.time()) : null;
      if (to != null && Field.within(then, to)) {
        if (change.type() == ChangeType.COLUMN_ADDED) {
          return null;
        }
        String from = requireNonNull(pathIn(field, change.from(), change.time()));
        then = Field.join(from, Field.below(then, to));
      }
    }
    return then;
  }

  /** The field that lay at a further path within another at a time. */
  Field within(Field outer, String rest, long time) {
    String then = requireNonNullElse(pathAt(outer, time), outer.path());
    return field(outer, Field.join(then, rest), null, time);
  }

  /** The column or field that a change was made to. */
  public Field subjectOf(SchemaChange change) {
    return resolve(null, change.from(), change.time() - 1);
  }

  /** A column's own name may have a dot in it. */
  String topOf(String fullName) {
    if (fullName.indexOf('.') < 0) {
      return fullName;
    }
    String top = fullName.substring(0, fullName.indexOf('.'));
    for (Version version : resolver.versions) {
      for (Column column : version.columns()) {
        boolean fits =
            column.name().length() > top.length() && Field.within(fullName, column.name());
        top = fits ? column.name() : top;
      }
    }
    return top;
  }

  private @Nullable String pathIn(Field column, String fullName, long time) {
    String top = topOf(fullName);
    if (top.equals(fullName)) {
      return null;
    }
    Field changed = byName(top, time);
    boolean same = changed.name().equals(column.name()) && changed.dropped() == column.dropped();
    // A change names the steps into arrays and maps, and a source does not.
    return same ? Field.below(fullName, top).replaceAll("(?<=^|\\.)(element|value)\\.", "") : null;
  }

  private Field byId(String name, Integer id, long time) {
    for (SchemaChange change : changes) {
      if (change.type() == ChangeType.COLUMN_DROPPED && id.equals(change.fieldId())) {
        return whole(change.from(), change.time());
      }
    }
    for (int i = versions.size() - 1; i >= 0; i--) {
      for (Column column : versions.get(i).columns()) {
        if (id.equals(column.fieldId())) {
          return whole(column.name(), i == versions.size() - 1 ? NEVER : versions.get(i + 1).known);
        }
      }
    }
    return byName(name, time);
  }

  private Field byName(String name, long time) {
    String now = name;
    long since = time;
    for (SchemaChange change : changes) {
      if (change.time() > time && change.from().equals(now)) {
        if (change.type() == ChangeType.COLUMN_DROPPED) {
          return whole(now, change.time());
        }
        now = change.to();
        since = change.time();
      }
    }
    // Only the ids show what another engine has renamed.
    List<Integer> ids = idsOf(now, since);
    if (!ids.isEmpty()) {
      return byId(now, ids.get(0), since);
    }
    Version present = present();
    if (hasOwnSchema && present != null && present.known > time && present.named(now) == null) {
      return whole(now, present.seen.first());
    }
    return whole(now, NEVER);
  }

  /** The ids that a name has in the last schema before a time, and in the first one after it. */
  private List<Integer> idsOf(String name, long time) {
    Version before = null;
    Version after = null;
    for (Version one : versions.size() > 1 ? versions : List.<Version>of()) {
      long first = one.seen.firstOnMain();
      if (first > time && (after == null || first < after.seen.firstOnMain())) {
        after = one;
      } else if (first != 0
          && first <= time
          && (before == null || first > before.seen.firstOnMain())) {
        before = one;
      }
    }
    // A schema that came back after another has no later start of its own.
    after = after == null && before != null ? present() : after;
    if (after == null || (before != null && after.seen.id() == before.seen.id())) {
      return List.of();
    }
    List<Integer> ids = new ArrayList<>(2);
    for (Version one : before == null ? List.of(after) : List.of(before, after)) {
      Column column = one.named(name);
      if (column != null && column.fieldId() != null && !ids.contains(column.fieldId())) {
        ids.add(column.fieldId());
      }
    }
    return ids;
  }

  /**
   * The other column that a name without an id may have meant. Between two schemas that no
   * statement has changed, it is not known when the name passed from one to the other.
   */
  @Nullable Field rival(String name, @Nullable String path, long time) {
    String own = resolver.spelled(name);
    List<Integer> ids = resolver.idsOf(own, time);
    return ids.size() < 2 || resolver.changes.stream().anyMatch(one -> one.to().equals(own))
        ? null
        : resolve(own, ids.get(1), path, null, time);
  }

  private static Field whole(String name, long dropped) {
    return new Field(name, "", dropped, dropped);
  }

  /** The type that a column or field had when a statement knew it by this name. */
  public @Nullable String typeAt(String fullName, long time) {
    Version then = null;
    for (Version version : versions) {
      then = then == null || version.seen.first() <= time ? version : then;
    }
    Column column = then == null ? null : then.named(topOf(fullName));
    return column == null
        ? null
        : NestedTypes.at(column.type(), Field.below(fullName, column.name()));
  }

  /**
   * Whether files that were written with one of these columns give its values to a column of their
   * reader. Each reader names the columns itself: in another letter case, by position as for CSV,
   * or all as one line of text.
   */
  boolean isReadAs(Field written, SchemaHistory reader, Field read) {
    if (written.name().equalsIgnoreCase(read.name())) {
      return Field.overlap(written.path(), read.path());
    }
    for (Version theirs : reader.versions) {
      int position = theirs.positionOf(read.name());
      for (Version ours :
          position < 0 || theirs.spell(written.name()) != null ? List.<Version>of() : versions) {
        int own = ours.positionOf(written.name());
        if (own >= 0
            && ours.spell(read.name()) == null
            && (own == position || theirs.columns().size() == 1)) {
          return true;
        }
      }
    }
    return false;
  }
}
