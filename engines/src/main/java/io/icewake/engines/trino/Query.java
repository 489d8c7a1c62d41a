package io.icewake.engines.trino;

import static java.util.Objects.requireNonNullElse;

import io.icewake.engines.Publisher;
import io.icewake.engines.trino.TrinoNames.Named;
import io.icewake.model.Api;
import io.icewake.model.Application;
import io.icewake.model.Change;
import io.icewake.model.ChangeType;
import io.icewake.model.Cost;
import io.icewake.model.DatasetType;
import io.icewake.model.Failure;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Omission;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.model.Status;
import io.icewake.model.UserSource;
import io.icewake.model.Write;
import io.icewake.model.mask.Credentials;
import io.icewake.model.mask.MaskedSql;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the record of one completed query. */
final class Query {
  private static final Pattern TIME_TRAVEL = Pattern.compile("(?i)\\bAS\\s++OF\\b");
  private static final Pattern REFUSED_READ =
      Pattern.compile(
          "Access Denied: Cannot select from (?:columns \\[([^]]*+)] in )?table(?: or view)? ([^\\s:]++)");
  private static final Set<Operation> ROW_LEVEL =
      Set.of(Operation.UPDATE, Operation.DELETE, Operation.MERGE);

  private final Event event;
  private final Event.Metadata metadata;
  private final Event.Context context;
  private final Event.Io io;
  private final TrinoNames names;
  private final Sources sources;
  private final String error;
  private final boolean succeeded;
  private final boolean analyzed;
  private final MaskedSql sql;
  private final Command command;
  private final List<Omission> omissions = new ArrayList<>();
  private Set<String> untraced = Set.of();

  Query(
      Event event,
      Event.Metadata metadata,
      Event.Context context,
      TrinoNames names,
      TrinoSql masker) {
    this.event = event;
    this.metadata = metadata;
    this.context = context;
    this.io = requireNonNullElse(event.ioMetadata(), new Event.Io(List.of(), null));
    this.names = names;
    sources = new Sources(metadata.tables(), io.inputs(), names);
    error = event.failureInfo() == null ? "" : event.failureInfo().name();
    succeeded = event.failureInfo() == null && metadata.queryState().equals("FINISHED");
    analyzed = succeeded || !metadata.tables().isEmpty() || io.output() != null;
    // The text of an EXECUTE has only the parameters.
    String text = requireNonNullElse(metadata.preparedQuery(), metadata.query());
    boolean parsed = analyzed || (context.queryType() != null && !error.equals("SYNTAX_ERROR"));
    // A statement that is only prepared has had none of its names resolved.
    boolean resolved = analyzed && !"PREPARE".equals(metadata.updateType());
    sql = parsed ? masker.mask(text, resolved) : masker.maskUnparsed(text);
    command = Command.of(parsed ? sql.text() : "", metadata.updateType(), context.queryType());
  }

  IcewakeRecord record() {
    Instant start = OffsetDateTime.parse(Objects.requireNonNull(event.createTime())).toInstant();
    String end = event.endTime();
    Write write = write();
    List<Read> reads = new ArrayList<>(reads(write));
    if (reads.isEmpty()) {
      reads.addAll(refusedRead());
    }
    noteOmissions(reads, write);
    String source = context.source();
    String principal = context.principal();
    return IcewakeRecord.builder()
        .kind(Kind.STATEMENT)
        .id(Publisher.idOf("trino " + metadata.queryId() + " " + start))
        .startTime(start)
        .durationMillis(
            end == null
                ? null
                : Duration.between(start, OffsetDateTime.parse(end).toInstant()).toMillis())
        .engine("trino")
        .user(context.user())
        .userSource(UserSource.TRINO)
        .application(
            Application.builder()
                .id(metadata.queryId())
                .name(source == null ? null : Credentials.mask(source))
                .realUser(context.user().equals(principal) ? null : principal)
                .build())
        .statementId(metadata.queryId())
        .clientAddress(context.remoteClientAddress())
        .api(Api.SQL)
        .operation(command.operation())
        .status(status())
        .error(failure())
        .sql(sql.text())
        .fingerprint(sql.fingerprint())
        .cost(cost())
        .reads(reads)
        .views(sources.views())
        .writes(write == null ? List.of() : List.of(write))
        .changes(write == null ? List.of() : changes(write))
        .incomplete(omissions)
        .build();
  }

  private Status status() {
    return switch (error) {
      case "PERMISSION_DENIED" -> Status.DENIED;
      case "USER_CANCELED", "ADMINISTRATIVELY_KILLED", "ABANDONED_QUERY" -> Status.CANCELLED;
      default -> succeeded ? Status.SUCCEEDED : Status.FAILED;
    };
  }

  /** Trino's messages hold values in no fixed place, so only the error's name is kept. */
  private @Nullable Failure failure() {
    Event.FailureInfo failure = event.failureInfo();
    return failure == null
        ? null
        : Failure.builder()
            .exception(requireNonNullElse(failure.failureType(), "io.trino.spi.TrinoException"))
            .errorClass(error.isEmpty() ? null : error)
            .build();
  }

  private @Nullable Cost cost() {
    Event.Statistics figures = event.statistics();
    return figures == null
            || figures.cpuTime() == null
            || !figures.cpuTime().isNumber()
            || io.inputs().isEmpty()
        ? null
        : new Cost(
            Math.round(figures.cpuTime().asDouble() * 1000),
            figures.internalNetworkBytes(),
            figures.spilledBytes());
  }

  private List<Read> reads(@Nullable Write write) {
    boolean changesRows = write != null && ROW_LEVEL.contains(command.operation());
    return sources.reads(
        someTextHas(TIME_TRAVEL), changesRows && write != null ? Set.of(write.name()) : Set.of());
  }

  /** In the statement or one of its views. The masked text has no comments, but may be cut. */
  private boolean someTextHas(Pattern words) {
    return Stream.concat(
            Stream.of(sql.text(), metadata.query(), metadata.preparedQuery()),
            metadata.tables().stream().map(Event.Table::viewText))
        .anyMatch(text -> text != null && words.matcher(text).find());
  }

  /** The event of a refusal names its table in the message alone. */
  private List<Read> refusedRead() {
    String message = event.failureInfo() == null ? null : event.failureInfo().failureMessage();
    Matcher refused = REFUSED_READ.matcher(message == null ? "" : message);
    Named table =
        status() == Status.DENIED && refused.lookingAt()
            ? qualify(List.of(refused.group(2).replace("\"", "").split("\\.", 3)))
            : null;
    if (table == null) {
      return List.of();
    }
    List<String> columns =
        refused.group(1) == null || refused.group(1).isEmpty()
            ? List.of()
            : List.of(refused.group(1).split(", ", -1));
    return List.of(
        Read.builder()
            .name(table.name())
            .type(table.type())
            .catalog(table.catalog())
            .columns(columns)
            .notScanned(true)
            .build());
  }

  private @Nullable Write write() {
    Event.Output output = io.output();
    Named target =
        output != null
            ? names.of(output.catalogName(), output.schema(), output.table())
            : qualify(
                succeeded && !command.renamedTo().isEmpty()
                    ? command.renamedTo()
                    : command.target());
    if (target == null) {
      return null;
    }
    List<Event.Written> columns = output == null ? List.of() : output.columns();
    if (!columns.isEmpty() && !ROW_LEVEL.contains(command.operation())) {
      untraced =
          sql.truncated() ? sources.columns() : Untraced.among(sources.columns(), sql.text());
    }
    // With IF EXISTS, an ALTER succeeds on a name that has no table.
    boolean exists =
        analyzed
            && !Command.mayBeOfView(sql.text())
            && !(command.isConditional()
                && command.operation().name().matches("(ALTER|RENAME)_.*"));
    boolean fromQuery = command.operation().name().endsWith("_AS_SELECT");
    boolean hasValues =
        command.operation() != Operation.CREATE_TABLE
            && command.operation() != Operation.REPLACE_TABLE;
    return Write.builder()
        .name(target.name())
        .catalog(target.catalog())
        .type(
            command.isOfView() ? DatasetType.VIEW : exists ? target.type() : DatasetType.UNRESOLVED)
        .columns(
            hasValues
                ? columns.stream().map(one -> sources.trace(one, untraced)).toList()
                : List.of())
        .skipped(
            succeeded
                && fromQuery
                && command.isConditional()
                && output != null
                && columns.isEmpty())
        .build();
  }

  /** Completes a name as the session did; null if it cannot be. */
  private @Nullable Named qualify(List<String> parts) {
    int count = parts.size();
    String catalog = count > 2 ? parts.get(0) : context.catalog();
    String schema = count > 1 ? parts.get(count - 2) : context.schema();
    // A new name lies where the old one does.
    if (parts.equals(command.renamedTo())) {
      List<String> old = command.target();
      catalog = count < 3 && old.size() > 2 ? old.get(0) : catalog;
      schema = count < 2 && old.size() > 1 ? old.get(old.size() - 2) : schema;
    }
    return count == 0 || catalog == null || schema == null
        ? null
        : names.of(catalog, schema, parts.get(count - 1));
  }

  private List<Change> changes(Write write) {
    String object = command.isOfView() ? "VIEW_" : "TABLE_";
    Named old = command.renamedTo().isEmpty() ? null : qualify(command.target());
    boolean isCertain =
        !command.isConditional()
            || (!write.skipped() && !write.columns().isEmpty() && !command.target().isEmpty());
    String event =
        switch (command.operation()) {
          case CREATE_TABLE, CREATE_TABLE_AS_SELECT -> "CREATED";
          case CREATE_VIEW -> command.replaces() ? "REPLACED" : "CREATED";
          case DROP_TABLE, DROP_VIEW -> "DROPPED";
          default -> old == null ? null : "RENAMED";
        };
    if (!succeeded || !isCertain || event == null) {
      return List.of();
    }
    Change.Builder change =
        Change.builder().type(ChangeType.valueOf(object + event)).target(write.name());
    return List.of((old == null ? change : change.before(old.name()).after(write.name())).build());
  }

  private void noteOmissions(List<Read> reads, @Nullable Write write) {
    Operation operation = command.operation();
    if (sql.truncated()) {
      omit(Part.SQL, "the text is longer than spark.icewake.sql.maxLength");
    }
    if (!analyzed) {
      omit(Part.TABLES, "Trino names no tables for a query that fails before it is planned");
    } else if (operation == Operation.CALL
        || (write == null && operation.name().matches(".*_(TABLE|VIEW)|TRUNCATE"))) {
      omit(Part.TABLES, "Trino does not name this statement's target");
    } else if (someTextHas(Untraced.TABLE_FUNCTION)) {
      omit(Part.TABLES, "Trino does not name the tables that a table function reads");
    }
    if (!untraced.isEmpty()) {
      omit(Part.COLUMNS, "Trino does not follow values through USING, UNNEST and the like");
    }
    if (write != null && ROW_LEVEL.contains(operation)) {
      omit(
          Part.COLUMNS,
          "Trino does not tell which columns an UPDATE, DELETE or MERGE takes from its target, nor where they go");
    } else if (!reads.isEmpty()) {
      omit(
          Part.OTHER,
          "Trino does not tell which columns are returned, choose the rows or are copied unchanged");
    }
    if (write != null
        && succeeded
        && !write.skipped()
        && operation.name().matches("INSERT|UPDATE|DELETE|MERGE|TRUNCATE|.*_AS_SELECT")) {
      omit(
          Part.SNAPSHOTS,
          "Trino does not name the snapshot; the watcher's record with this statementId has it");
    } else if (write != null && succeeded && operation.name().matches("ALTER_.*|REPLACE_TABLE")) {
      omit(Part.METADATA, "Trino does not tell what has changed");
    }
  }

  private void omit(Part part, String reason) {
    omissions.add(new Omission(part, reason));
  }
}
