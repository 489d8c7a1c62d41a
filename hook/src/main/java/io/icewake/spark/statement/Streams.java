package io.icewake.spark.statement;

import io.icewake.model.Api;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.spark.plan.Datasets;
import io.icewake.spark.plan.Names;
import io.icewake.spark.plan.PlanFacts;
import io.icewake.spark.support.Members;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Scalas;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.jspecify.annotations.Nullable;

/** The streaming queries that are running. */
public final class Streams {
  private final Statements statements;
  private final Map<UUID, StreamRun> runs = new ConcurrentHashMap<>();

  Streams(Statements statements) {
    this.statements = statements;
  }

  /** Spark's class for a running query has moved between versions, so it is read by field. */
  public void started(SparkSession session, UUID queryId) {
    Object found = session.sharedState().activeStreamingQueries().get(queryId);
    if (found instanceof StreamingQuery query) {
      WriteToStream plan = Members.get(query, "plan", WriteToStream.class);
      Map<String, String> options =
          Scalas.map(Members.get(query, "extraOptions", scala.collection.Map.class));
      PlanFacts facts =
          statements
              .reader(new Datasets(new Names(query.sparkSession())))
              .readStream(plan, options);
      runs.put(
          query.runId(),
          new StreamRun(query, facts, Nodes.name(plan.sink()).equals("ForeachBatchSink")));
    }
  }

  /** Records a failure that no batch's record has, such as a source's or one in planning. */
  public void terminated(UUID runId, Surroundings where) {
    StreamRun run = runs.remove(runId);
    Throwable failure = run == null ? null : Scalas.orNull(run.query.exception());
    if (run != null && failure != null && !statements.isRecorded(failure)) {
      Statement statement = statements.create(run.session, where);
      join(statement, run, null);
      statements.recorder.finish(statement, failure);
    }
  }

  static boolean isBatch(QueryExecution execution) {
    return Members.has(execution.getClass(), "currentBatchId");
  }

  void startBatch(Statement statement, QueryExecution execution) {
    StreamRun run = runs.get(Members.get(execution, "runId", UUID.class));
    if (run == null) {
      statement.api = Api.STREAMING;
      statement.facts = PlanFacts.none(Operation.QUERY);
      statement.omissions.add(Part.TABLES, "the hook did not see the streaming query start");
      return;
    }
    join(statement, run, Members.get(execution, "currentBatchId", Long.class));
    statement.hostsStatements = run.runsUserCode;
  }

  private static void join(Statement statement, StreamRun run, @Nullable Long batchId) {
    statement.api = Api.STREAMING;
    statement.stream = run;
    statement.batch = run.batch(batchId);
    statement.facts = run.facts;
    statement.writes.expect(run.facts.outputs());
  }
}
