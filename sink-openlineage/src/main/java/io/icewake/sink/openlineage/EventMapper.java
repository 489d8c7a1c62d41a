package io.icewake.sink.openlineage;

import static io.icewake.sink.openlineage.Producer.MODEL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.icewake.delivery.Host;
import io.icewake.model.Api;
import io.icewake.model.Application;
import io.icewake.model.Failure;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.ParentRun;
import io.icewake.model.Part;
import io.icewake.model.Status;
import io.openlineage.client.OpenLineage.Job;
import io.openlineage.client.OpenLineage.JobFacetsBuilder;
import io.openlineage.client.OpenLineage.ParentRunFacet;
import io.openlineage.client.OpenLineage.Run;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineage.RunEvent.EventType;
import io.openlineage.client.OpenLineage.RunFacetsBuilder;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** Maps a record onto OpenLineage's events. Equal records give equal events. */
final class EventMapper {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** A run, and the job that it is a run of. */
  private record Identity(String namespace, String job, UUID run) {}

  private final String defaultNamespace;
  private final DatasetNames datasetNames;
  private final JobNames jobNames;
  private final boolean skipWithoutDatasets;
  private final List<String> skipSnapshotsOf;

  EventMapper(
      String defaultNamespace,
      DatasetNames datasetNames,
      boolean skipWithoutDatasets,
      List<String> skipSnapshotsOf) {
    this.defaultNamespace = defaultNamespace;
    this.datasetNames = datasetNames;
    this.jobNames = new JobNames(datasetNames);
    this.skipWithoutDatasets = skipWithoutDatasets;
    this.skipSnapshotsOf = skipSnapshotsOf;
  }

  List<RunEvent> events(IcewakeRecord record) {
    return switch (record.kind()) {
      case OPEN -> applicationEvents(record, EventType.START);
      case CLOSE -> applicationEvents(record, EventType.COMPLETE);
      case STATEMENT -> isSkipped(record) ? List.of() : statementEvents(record);
      case OBSERVED -> isOnlyRecord(record) ? statementEvents(record) : List.of();
      case GAP, STATE, OTHER -> List.of();
    };
  }

  /** A sink cannot know what drivers have sent, so the engine that a snapshot claims decides. */
  private boolean isOnlyRecord(IcewakeRecord observed) {
    return observed.writes().stream().anyMatch(write -> !write.commits().isEmpty())
        && skipSnapshotsOf.stream().noneMatch(engine(observed)::equalsIgnoreCase);
  }

  /** A record that could not name its tables may well have touched some. */
  private boolean isSkipped(IcewakeRecord record) {
    return skipWithoutDatasets
        && record.status() == Status.SUCCEEDED
        && record.reads().isEmpty()
        && record.writes().isEmpty()
        && record.incomplete().stream().noneMatch(gap -> gap.part() == Part.TABLES);
  }

  private List<RunEvent> applicationEvents(IcewakeRecord record, EventType type) {
    Application host = record.application();
    boolean isCommand = host != null && host.id().startsWith(Host.COMMAND_PREFIX);
    return isCommand ? List.of() : List.of(applicationEvent(record, type));
  }

  private RunEvent applicationEvent(IcewakeRecord record, EventType type) {
    Identity application = application(record);
    RunFacetsBuilder facets = commonFacets(record);
    ParentRun parent = record.parentRun();
    if (parent != null) {
      facets.parent(
          parentFacet(
              new Identity(parent.namespace(), parent.name(), runId(parent.runId())),
              root(record)));
    }
    return MODEL.newRunEvent(
        start(record),
        type,
        MODEL.newRun(application.run(), facets.build()),
        MODEL.newJob(
            application.namespace(),
            application.job(),
            jobType(record, "NONE", "APPLICATION").build()),
        List.of(),
        List.of());
  }

  private List<RunEvent> statementEvents(IcewakeRecord record) {
    JobFacetsBuilder jobFacets =
        jobType(
            record,
            record.microBatch() == null ? "BATCH" : "STREAMING",
            record.api() == Api.RDD ? "RDD_JOB" : "SQL_JOB");
    if (record.sql() != null) {
      jobFacets.sql(MODEL.newSQLJobFacet(record.sql(), engine(record)));
    }
    Job job =
        MODEL.newJob(
            application(record).namespace(), jobNames.statement(record), jobFacets.build());
    EventDatasets datasets = new EventDatasets(record, datasetNames);
    return List.of(
        MODEL.newRunEvent(
            start(record),
            EventType.START,
            run(record, statementFacets(record)),
            job,
            datasets.inputsAtStart(),
            datasets.outputsAtStart()),
        MODEL.newRunEvent(
            // Consumers order a run's events by time, so the two may not tie.
            start(record)
                .plus(
                    Math.max(1, requireNonNullElse(record.durationMillis(), 0L)),
                    ChronoUnit.MILLIS),
            switch (requireNonNullElse(record.status(), Status.UNKNOWN)) {
              case SUCCEEDED -> EventType.COMPLETE;
              case FAILED, DENIED -> EventType.FAIL;
              case CANCELLED, UNKNOWN -> EventType.ABORT;
            },
            run(record, outcomeFacets(record)),
            job,
            datasets.inputsAtEnd(),
            datasets.outputsAtEnd()));
  }

  static String engine(IcewakeRecord record) {
    return requireNonNullElse(
        record.engine(), record.kind() == Kind.OBSERVED ? "unknown" : "spark");
  }

  private static Run run(IcewakeRecord record, RunFacetsBuilder facets) {
    return MODEL.newRun(runId(record.id()), facets.build());
  }

  private static JobFacetsBuilder jobType(IcewakeRecord record, String processing, String type) {
    return MODEL
        .newJobFacetsBuilder()
        .jobType(
            MODEL.newJobTypeJobFacet(
                processing, engine(record).toUpperCase(Locale.ROOT), type, null));
  }

  private static RunFacetsBuilder commonFacets(IcewakeRecord record) {
    RunFacetsBuilder facets = MODEL.newRunFacetsBuilder();
    Application application = record.application();
    if (application != null && engine(record).equals("spark")) {
      facets.put("spark_applicationDetails", CustomFacets.applicationDetails(application));
      if (application.sparkVersion() != null) {
        facets.processing_engine(
            MODEL.newProcessingEngineRunFacet(application.sparkVersion(), "spark", null));
      }
    }
    if (!record.tags().isEmpty()) {
      facets.tags(
          MODEL.newTagsRunFacet(
              record.tags().entrySet().stream()
                  .map(tag -> MODEL.newTagsRunFacetFields(tag.getKey(), tag.getValue(), "CONFIG"))
                  .toList()));
    }
    return facets;
  }

  private RunFacetsBuilder statementFacets(IcewakeRecord record) {
    RunFacetsBuilder facets = commonFacets(record);
    // Only a driver's stream is a run.
    if (record.kind() == Kind.STATEMENT && record.engine() == null) {
      facets.parent(parentFacet(application(record), root(record)));
    }
    if (record.jobGroup() != null || record.jobDescription() != null || record.callSite() != null) {
      facets.put("spark_jobDetails", CustomFacets.jobDetails(record));
    }
    if (record.statementId() != null) {
      facets.externalQuery(MODEL.newExternalQueryRunFacet(record.statementId(), engine(record)));
    }
    return facets;
  }

  private RunFacetsBuilder outcomeFacets(IcewakeRecord record) {
    RunFacetsBuilder facets = statementFacets(record).put("icewake", CustomFacets.icewake(record));
    Failure error = record.error();
    if (error != null) {
      String detail = error.message() != null ? error.message() : error.errorClass();
      facets.errorMessage(
          MODEL.newErrorMessageRunFacet(
              detail == null ? error.exception() : error.exception() + ": " + detail,
              "JAVA",
              null));
    }
    if (!record.incomplete().isEmpty()) {
      long count = record.incomplete().size();
      facets.extractionError(
          MODEL.newExtractionErrorRunFacet(
              count,
              count,
              record.incomplete().stream()
                  .map(
                      omission ->
                          MODEL.newExtractionErrorRunFacetErrors(
                              omission.reason(), null, omission.part().name(), null))
                  .toList()));
    }
    return facets;
  }

  private static ParentRunFacet parentFacet(Identity parent, Identity root) {
    return Producer.OF_PARENT_FACETS.newParentRunFacet(
        MODEL.newParentRunFacetRun(parent.run(), null),
        MODEL.newParentRunFacetJob(parent.namespace(), parent.job(), null),
        MODEL.newParentRunFacetRoot(
            MODEL.newRootRun(root.run(), null),
            MODEL.newRootJob(root.namespace(), root.job(), null)));
  }

  /** A driver's stream of records is the application's run. */
  private Identity application(IcewakeRecord record) {
    Application application = record.application();
    String namespace = defaultNamespace;
    String run = requireNonNullElse(record.stream(), "");
    if (application != null) {
      namespace = requireNonNullElse(application.openLineageNamespace(), namespace);
      run = requireNonNullElse(application.openLineageRunId(), run);
    }
    return new Identity(namespace, JobNames.application(record), runId(run));
  }

  private Identity root(IcewakeRecord record) {
    ParentRun parent = record.parentRun();
    return parent == null
        ? application(record)
        : new Identity(
            requireNonNullElse(parent.rootNamespace(), parent.namespace()),
            requireNonNullElse(parent.rootName(), parent.name()),
            runId(requireNonNullElse(parent.rootRunId(), parent.runId())));
  }

  /** Some schedulers' run ids are no UUIDs, which the specification demands. */
  private static UUID runId(String id) {
    return UUID_TEXT.matcher(id).matches()
        ? UUID.fromString(id)
        : UUID.nameUUIDFromBytes(id.getBytes(UTF_8));
  }

  private static ZonedDateTime start(IcewakeRecord record) {
    return (record.made() == null ? record.startTime() : record.made().latest())
        .atZone(ZoneOffset.UTC);
  }
}
