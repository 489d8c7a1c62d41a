package io.icewake.spark.signal;

import io.icewake.spark.statement.Executions;
import io.icewake.spark.statement.Statements;
import io.icewake.spark.statement.Surroundings;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Scalas;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.sql.streaming.StreamingQueryListener.QueryStartedEvent;
import org.apache.spark.sql.streaming.StreamingQueryListener.QueryTerminatedEvent;

/** Reads the events of Spark's listener bus. */
final class Events {
  private static final String THRIFT = "SparkListenerThriftServerOperation";

  private Events() {}

  /** Spark 4 also posts a start for what failed in analysis or planning. */
  static boolean isPlanned(SparkListenerSQLExecutionStart start) {
    return start.sparkPlanInfo() != null && !start.sparkPlanInfo().nodeName().isEmpty();
  }

  static long rootOf(SparkListenerSQLExecutionStart start) {
    return Scalas.orNull(start.rootExecutionId()) instanceof Long root ? root : start.executionId();
  }

  static Executions.End endOf(SparkListenerSQLExecutionEnd end) {
    return new Executions.End(
        end.executionId(),
        end.qe(),
        Scalas.orNull(end.executionName()),
        end.duration(),
        Scalas.orNull(end.executionFailure()));
  }

  /** Quick, since the scheduler's thread asks it of each task's events. */
  static boolean isOfInterest(SparkListenerEvent event) {
    return event instanceof QueryStartedEvent
        || event instanceof QueryTerminatedEvent
        || Nodes.name(event).startsWith(THRIFT);
  }

  static void take(SparkListenerEvent event, Statements statements, Surroundings where) {
    if (event instanceof QueryStartedEvent started) {
      SparkSession session = Installer.anySession();
      if (session != null) {
        statements.streams.started(session, started.id());
      }
    } else if (event instanceof QueryTerminatedEvent terminated) {
      statements.streams.terminated(terminated.runId(), where);
    } else if (Nodes.name(event).equals(THRIFT + "Start")) {
      statements.callers.thriftOperationStarted(text(event, "id"), text(event, "sessionId"));
    } else if (Nodes.name(event).equals(THRIFT + "Closed")) {
      statements.callers.thriftOperationClosed(text(event, "id"));
    }
  }

  private static String text(Object event, String field) {
    return Members.get(event, field, String.class);
  }
}
