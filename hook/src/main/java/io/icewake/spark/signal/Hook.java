package io.icewake.spark.signal;

import io.icewake.delivery.Delivery;
import io.icewake.delivery.Host;
import io.icewake.delivery.Settings;
import io.icewake.delivery.UnrecordableException;
import io.icewake.model.Application;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Omission;
import io.icewake.model.Part;
import io.icewake.spark.HookSettings;
import io.icewake.spark.iceberg.CommitEvent;
import io.icewake.spark.iceberg.Iceberg;
import io.icewake.spark.iceberg.Icebergs;
import io.icewake.spark.statement.Applications;
import io.icewake.spark.statement.Faults;
import io.icewake.spark.statement.Recorder;
import io.icewake.spark.statement.Statements;
import io.icewake.spark.statement.ThreadState;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkContext;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/** The hook of one SparkContext. Every signal passes through {@link #guard}. */
public final class Hook {
  private static final Logger LOG = LoggerFactory.getLogger("io.icewake.spark.Icewake");
  private static volatile @Nullable Hook running;

  final SparkContext context;
  final Statements statements;

  /** Null in the usual, synchronous mode. */
  final @Nullable QueuedCapture queued;

  private final Delivery delivery;
  private final Recorder recorder;
  final Faults faults = new Faults();
  private final HookMetrics metrics;
  private final AtomicBoolean stopped = new AtomicBoolean();

  private Hook(SparkContext context) {
    this.context = context;
    Map<String, String> conf = new HashMap<>();
    for (Tuple2<String, String> entry : context.conf().getAll()) {
      conf.put(entry._1(), entry._2());
    }
    Settings settings = Settings.of(conf);
    String whyQueued =
        settings.get(HookSettings.CAPTURE) == HookSettings.Capture.QUEUED
            ? HookSettings.CAPTURE.key() + " is queued"
            : PrivateFields.missing(context);
    Application application = Applications.describe(context, conf);
    Path localDir = Path.of(Utils.getConfiguredLocalDirs(context.conf())[0]);
    Host host =
        new Host(
            application,
            context.hadoopConfiguration(),
            localDir,
            Utils.getContextOrSparkClassLoader(),
            Applications.parentRun(conf));
    this.delivery = Delivery.start(settings, HookSettings.ALL, host);
    List<Omission> standing = List.of();
    if (whyQueued != null) {
      String reason = "captured from a queue, after the statement ended: " + whyQueued;
      LOG.warn("Icewake's records are {}", reason);
      standing = List.of(new Omission(Part.CAPTURE, reason));
    }
    this.recorder = new Recorder(delivery, settings, application, faults, standing);
    this.statements = new Statements(context, recorder);
    this.metrics = new HookMetrics(delivery, faults);
    this.queued = whyQueued == null ? null : new QueuedCapture(this);
  }

  public static @Nullable Hook running() {
    return running;
  }

  /** Throws if a setting is invalid, so that no driver runs without the audit that it asked for. */
  static synchronized Hook of(SparkContext context) {
    Hook hook = running;
    if (hook == null || hook.context != context) {
      long start = System.nanoTime();
      hook = new Hook(context);
      running = hook;
      hook.install();
      hook.metrics.captureNanos.inc(System.nanoTime() - start);
    }
    return hook;
  }

  public void publish(IcewakeRecord record) {
    guard(() -> recorder.publish(record));
  }

  /**
   * Runs a part of the hook on a thread of Spark's or the user's. Nothing that it throws escapes.
   */
  void guard(Runnable step) {
    ThreadState thread = ThreadState.current();
    if (thread.inHook) {
      return;
    }
    long start = System.nanoTime();
    thread.inHook = true;
    try {
      step.run();
    } catch (UnrecordableException refusal) {
      LOG.debug("The statement will be refused when it asks to be admitted", refusal);
    } catch (Throwable fault) {
      thread.noteFault(faults.note(fault));
    } finally {
      thread.inHook = false;
      metrics.captureNanos.inc(System.nanoTime() - start);
    }
  }

  /** Under the strict setting, throws if the statement that is about to run cannot be recorded. */
  void admit() {
    delivery.requireRecordable();
  }

  /** Flushes the sinks for a bounded time. */
  void stop() {
    if (stopped.compareAndSet(false, true)) {
      synchronized (Hook.class) {
        if (running == this) {
          running = null;
          Icebergs.listen(null);
        }
      }
      delivery.close();
    }
  }

  private void install() {
    context.env().metricsSystem().registerSource(metrics);
    Icebergs.listen(new IcebergEvents());
    if (queued == null) {
      EventTap.install(this);
    } else {
      queued.install();
    }
  }

  private final class IcebergEvents implements Iceberg.Listener {
    @Override
    public void scanned(String table, long snapshotId) {
      guard(() -> statements.optimizations.scanned(table, snapshotId));
    }

    @Override
    public void committed(CommitEvent commit) {
      guard(
          queued == null
              ? () -> statements.executions.committed(commit)
              : () -> queued.committed(commit));
    }
  }
}
