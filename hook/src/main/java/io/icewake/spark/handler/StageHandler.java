package io.icewake.spark.handler;

import io.icewake.model.Cost;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.tracker.StatementTracker;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/** Adds up what a statement's stages cost. It runs on the scheduler's thread, once for a stage. */
public final class StageHandler {
  private final StatementTracker tracker;

  /** The id of each running stage's execution, by the stage's id. */
  private final Map<Integer, Long> executions = new ConcurrentHashMap<>();

  public StageHandler(Shared shared) {
    this.tracker = shared.tracker();
  }

  public void submitted(StageInfo stage, @Nullable Properties job) {
    String id = job == null ? null : job.getProperty(SQLExecution.EXECUTION_ID_KEY());
    if (id != null) {
      executions.put(stage.stageId(), NumberUtils.toLong(id, -1));
    }
  }

  public void completed(StageInfo stage) {
    Long execution = executions.remove(stage.stageId());
    Statement statement = execution == null ? null : tracker.statementOf(execution);
    TaskMetrics tasks = stage.taskMetrics();
    if (statement != null && tasks != null) {
      statement.addCost(
          new Cost(
              TimeUnit.NANOSECONDS.toMillis(tasks.executorCpuTime()),
              tasks.shuffleWriteMetrics().bytesWritten(),
              tasks.diskBytesSpilled()));
    }
  }
}
