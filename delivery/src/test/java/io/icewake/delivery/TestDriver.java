package io.icewake.delivery;

import static org.assertj.core.api.Assertions.fail;

import io.icewake.delivery.read.RecordSource;
import io.icewake.delivery.read.StoredRecord;
import io.icewake.model.Application;
import io.icewake.model.Commit;
import io.icewake.model.DatasetType;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import io.icewake.model.Write;
import io.icewake.model.trail.HashChain;
import io.icewake.model.trail.TrailVerifier;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;

/** A driver without Spark, whose journal and spool lie in a test's folder. */
public final class TestDriver {
  public static final Application APPLICATION = Application.builder().id("app-1").build();

  public final Configuration hadoopConf = new Configuration(false);
  private final Map<String, String> settings = new HashMap<>();
  private final Path folder;

  public TestDriver(Path folder) {
    this.folder = folder;
    set("journal.dir", folder.resolve("journal"));
    set("spool.dir", folder.resolve("spool").toUri());
  }

  /** Sets {@code spark.icewake.KEY}, or with null unsets it. */
  public TestDriver set(String key, Object value) {
    settings.compute("spark.icewake." + key, (k, old) -> value == null ? null : value.toString());
    return this;
  }

  public Settings settings() {
    return Settings.of(settings);
  }

  public Delivery start() {
    return start(APPLICATION);
  }

  public Delivery start(Application application) {
    ClassLoader loader = getClass().getClassLoader();
    Host host = new Host(application, hadoopConf, folder.resolve("local"), loader);
    return Delivery.start(settings(), List.of(), host);
  }

  /** Starts, publishes the statements {@code from} up to {@code to}, and stops. */
  public void run(int from, int to) {
    try (Delivery delivery = start()) {
      publish(delivery, from, to);
    }
  }

  public static void publish(Delivery delivery, int from, int to) {
    for (int i = from; i < to; i++) {
      delivery.publish(statement(i));
    }
  }

  /** An INSERT with the id {@code sN}. */
  public static IcewakeRecord statement(int number) {
    Commit commit = Commit.builder().snapshotId("" + number).operation("append").build();
    Write write =
        Write.builder()
            .name("lake.db.t")
            .type(DatasetType.ICEBERG)
            .commits(List.of(commit))
            .build();
    return IcewakeRecord.builder()
        .kind(Kind.STATEMENT)
        .id("s" + number)
        .startTime(Instant.now())
        .application(APPLICATION)
        .user("etl")
        .operation(Operation.INSERT)
        .status(Status.SUCCEEDED)
        .sql("INSERT INTO lake.db.t VALUES (?, ?)")
        .writes(List.of(write))
        .build();
  }

  public static List<String> ids(int from, int to) {
    List<String> ids = new ArrayList<>();
    for (int i = from; i < to; i++) {
      ids.add("s" + i);
    }
    return ids;
  }

  public static List<String> statementIds(List<IcewakeRecord> records) {
    return records.stream().filter(r -> r.kind() == Kind.STATEMENT).map(r -> r.id()).toList();
  }

  public static long gauge(Delivery delivery, String name) {
    return delivery.gauges().get(name).getAsLong();
  }

  public static void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(120);
    while (!condition.call()) {
      if (System.nanoTime() > deadline) {
        fail("Gave up waiting for " + what);
      }
      Thread.sleep(20);
    }
  }

  /** What a source holds. */
  public static final class Contents implements RecordSource.Visitor {
    public final List<IcewakeRecord> records = new ArrayList<>();
    public final List<StoredRecord> stored = new ArrayList<>();
    public final List<String> damage = new ArrayList<>();
    private final TrailVerifier verifier = new TrailVerifier(HashChain.UNKEYED);

    /** Reads it all, and closes it. */
    public static Contents of(RecordSource source) throws IOException {
      try (source) {
        Contents contents = new Contents();
        source.read(new HashMap<>(), contents);
        return contents;
      }
    }

    @Override
    public void record(StoredRecord stored) {
      this.stored.add(stored);
      records.add(stored.record());
      verifier.add(stored.record(), stored.json(), stored.part(), stored.line());
    }

    @Override
    public void damaged(String part, long line, String reason) {
      damage.add(line + ": " + reason);
      verifier.damaged(part, line, reason);
    }

    @Override
    public void unfinished(String part, long line) {
      damaged(part, line, "unfinished");
    }

    public List<String> statementIds() {
      return TestDriver.statementIds(records);
    }

    /** The verifier's findings, as {@code TYPE FIRST-LAST}. */
    public List<String> findings() {
      return verifier.report().findings().stream()
          .map(finding -> finding.problem() + " " + finding.first() + "-" + finding.last())
          .toList();
    }
  }
}
