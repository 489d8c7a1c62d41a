package io.icewake.spark.signal;

import io.icewake.spark.support.Members;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/**
 * A queue of Spark's listener bus that queues nothing: it takes each event on the thread that posts
 * it. No public hook does that, and only so is a record journaled before the user's call returns.
 */
final class EventTap extends AsyncEventQueue {
  private final Hook hook;

  private EventTap(Hook hook, LiveListenerBus bus) {
    super("icewake", hook.context.conf(), bus.metrics(), bus);
    this.hook = hook;
  }

  @SuppressWarnings("unchecked") // PrivateFields has checked that it is a list.
  static void install(Hook hook) {
    LiveListenerBus bus = hook.context.listenerBus();
    EventTap tap = new EventTap(hook, bus);
    // The bus throws away a queue that has no listener.
    tap.addListener(new SparkListener() {});
    // First, or the listeners that an event wakes would take the core while the hook works.
    ((List<AsyncEventQueue>) Members.get(bus, PrivateFields.QUEUES, List.class)).add(0, tap);
  }

  @Override
  public void post(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionStart start) {
      if (Events.isPlanned(start)) {
        hook.guard(() -> started(start));
        hook.admit();
      }
    } else if (event instanceof SparkListenerSQLExecutionEnd end) {
      hook.guard(() -> hook.statements.executions.ended(Events.endOf(end), hook.statements.here));
    } else if (Events.isOfInterest(event)) {
      hook.guard(() -> Events.take(event, hook.statements, hook.statements.here));
    }
  }

  private void started(SparkListenerSQLExecutionStart start) {
    QueryExecution execution = SQLExecution.getQueryExecution(start.executionId());
    if (execution != null) {
      Installer.sawSession(execution.sparkSession());
      hook.statements.executions.started(
          start.executionId(), Events.rootOf(start), execution, hook.statements.here);
    }
  }

  @Override
  public void start(SparkContext context) {}

  /** Both `spark.stop()` and `System.exit` come here, after the last event. */
  @Override
  public void stop() {
    hook.stop();
  }

  @Override
  public boolean waitUntilEmpty(long deadline) {
    return true;
  }
}
