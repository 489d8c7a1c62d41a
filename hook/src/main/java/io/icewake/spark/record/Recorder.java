package io.icewake.spark.record;

import io.icewake.delivery.Delivery;
import io.icewake.delivery.HookSettings;
import io.icewake.delivery.Settings;
import io.icewake.model.Application;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Omission;
import io.icewake.model.OmissionCode;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.model.Status;
import io.icewake.model.Write;
import io.icewake.model.mask.MaskedSql;
import io.icewake.model.mask.PropertyMasker;
import io.icewake.model.mask.SqlMasker;
import io.icewake.spark.iceberg.Scan;
import io.icewake.spark.identity.Applications;
import io.icewake.spark.mask.PartitionMasker;
import io.icewake.spark.mask.SparkSql;
import io.icewake.spark.plan.Input;
import io.icewake.spark.plan.PlanFacts;
import io.icewake.spark.scan.ScanFacts;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.statement.StatementKind;
import io.icewake.spark.statement.StreamingQueryRun;
import io.icewake.spark.support.Faults;
import io.icewake.spark.support.Omissions;
import io.icewake.spark.support.WeakIdentityMap;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.apache.spark.sql.connector.read.LocalScan;

/**
 * Makes a statement's record and journals it. A part that cannot be made is named in the record.
 */
public final class Recorder {
  private final Delivery delivery;
  private final Faults faults;
  private final AuditFields audit;
  private final SqlMasker sqlMasker;
  private final PartitionMasker partitionMasker;
  private final PropertyMasker propertyMasker;

  /** What every record of this driver lacks. */
  private final Omissions standing = new Omissions();

  /** By local scan: the snapshots from which Iceberg answered its aggregate while planning. */
  private final WeakIdentityMap<Object, List<Scan>> answeredByMetadata = new WeakIdentityMap<>();

  public Recorder(Delivery delivery, Settings settings, Application application, Faults faults) {
    this.delivery = delivery;
    this.faults = faults;
    this.sqlMasker =
        new SqlMasker(
            SparkSql.DIALECT,
            settings.get(HookSettings.KEEP_LITERALS),
            settings.get(HookSettings.MAX_SQL_LENGTH));
    this.audit = new AuditFields(application, Applications.parentRun(settings.asMap()), sqlMasker);
    this.partitionMasker =
        new PartitionMasker(
            settings.get(HookSettings.SHOWN_PARTITION_FIELDS),
            settings.get(HookSettings.HIDDEN_PARTITION_FIELDS),
            settings.get(HookSettings.MAX_PARTITIONS));
    this.propertyMasker = new PropertyMasker(settings.get(HookSettings.SHOWN_PROPERTIES));
  }

  /** From now on, every record has this note. Returns whether it is a new one. */
  public boolean noteInEveryRecord(String reason) {
    int known = standing.list().size();
    standing.add(Part.CAPTURE, OmissionCode.WEAK_CAPTURE, reason);
    return standing.list().size() > known;
  }

  public void noteAnsweredByMetadata(LocalScan scan, List<Scan> snapshots) {
    answeredByMetadata.put(scan, snapshots);
  }

  /** Journals a record that was made elsewhere. */
  public void publish(IcewakeRecord record) {
    send(audit.complete(record));
  }

  /** Gives the statement its text, and what the given way of masking leaves of it. */
  public void setSql(
      Statement statement, String sql, BiFunction<SqlMasker, String, MaskedSql> how) {
    statement.hasText(sql, null);
    statement.attempt(
        Part.SQL,
        () -> {
          MaskedSql masked = how.apply(sqlMasker, sql);
          statement.hasText(sql, masked);
          if (masked.truncated()) {
            statement.omissions.add(
                Part.SQL, OmissionCode.TOO_LARGE, "cut at " + HookSettings.MAX_SQL_LENGTH.key());
          }
        });
  }

  /** Notes a write that is under way. If the driver dies in it, recovery publishes this. */
  public void begin(Statement statement) {
    List<Read> reads = new ArrayList<>();
    for (Input input : statement.facts().inputs()) {
      reads.add(input.toBriefRead().build());
    }
    delivery.begin(
        audit
            .of(statement)
            .status(Status.UNKNOWN)
            .reads(reads)
            .writes(
                new WriteEntries(statement, Outcome.UNKNOWN, partitionMasker, propertyMasker)
                    .brief())
            .incomplete(
                List.of(
                    new Omission(
                        Part.OUTCOME,
                        "the driver ended while the statement ran",
                        OmissionCode.END_NOT_SEEN)))
            .build());
  }

  public void finish(Statement statement, Outcome outcome) {
    PlanFacts facts = statement.facts();
    IcewakeRecord.Builder record =
        audit
            .of(statement)
            .durationMillis(TimeUnit.NANOSECONDS.toMillis(statement.life.nanos()))
            .cost(statement.cost())
            .status(outcome.status())
            .error(outcome.error())
            .resultColumns(facts.resultColumns())
            .influences(facts.influences())
            .namesKnown(facts.namesKnown())
            .views(facts.views());
    if (!facts.described().isEmpty()) {
      record.described(
          facts.described().stream().map(each -> Input.named(each).toBriefRead().build()).toList());
    }
    if (outcome.succeeded()
        && statement.is(StatementKind.V1_WRITE)
        && statement.scans.plans() < 2) {
      statement.scans.doubt("the data source took the rows in a way that the hook does not see");
    }
    List<ScanFacts> scans = scansOf(statement);
    statement.attempt(Part.TABLES, () -> record.reads(reads(statement, scans)));
    if (outcome.succeeded()) {
      statement.attempt(
          Part.METADATA, () -> record.changes(ChangeEntries.of(statement, propertyMasker)));
      statement.attempt(Part.SNAPSHOTS, () -> UnannouncedCommits.checkWrites(statement));
    } else {
      statement.attempt(Part.METADATA, () -> ChangeEntries.checkFailed(statement));
    }
    statement.attempt(
        Part.TABLES,
        () -> {
          WriteEntries writes =
              new WriteEntries(statement, outcome, partitionMasker, propertyMasker);
          // The brief entries stand if a fault keeps the whole ones from being made.
          List<Write> brief = writes.brief();
          record.writes(brief).writes(writes.whole(brief, scans));
        });
    statement.omissions.addAll(facts.omissions());
    statement.omissions.addAll(standing.list());
    IcewakeRecord whole = record.incomplete(statement.omissions.list()).build();
    StreamingQueryRun stream = statement.stream();
    send(stream == null ? whole : stream.withoutRepeats(whole));
  }

  /** What the statement has read so far, for later ones that get its rows. */
  public List<Read> readsOf(Statement statement) {
    return reads(statement, scansOf(statement));
  }

  private List<ScanFacts> scansOf(Statement statement) {
    List<ScanFacts> scans = new ArrayList<>();
    statement.attemptScans(
        () -> scans.addAll(statement.scans.facts(statement.datasets, answeredByMetadata)));
    return scans;
  }

  private List<Read> reads(Statement statement, List<ScanFacts> scans) {
    ReadEntries entries = new ReadEntries(statement, scans, partitionMasker);
    List<Read> reads = new ArrayList<>();
    for (Input input : statement.facts().inputs()) {
      reads.add(entries.of(input));
    }
    return reads;
  }

  private void send(IcewakeRecord record) {
    delivery.publish(record);
    Subscribers.tell(record, faults);
  }
}
