package io.icewake.spark.statement;

import io.icewake.model.Api;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.spark.metadata.Loaded;
import io.icewake.spark.metadata.Loader;
import io.icewake.spark.metadata.MetadataWatch;
import io.icewake.spark.plan.Address;
import io.icewake.spark.plan.DatasetRef;
import io.icewake.spark.plan.Datasets;
import io.icewake.spark.plan.Input;
import io.icewake.spark.plan.Names;
import io.icewake.spark.plan.Operations;
import io.icewake.spark.plan.PlanContext;
import io.icewake.spark.plan.PlanFacts;
import io.icewake.spark.plan.PlanReader;
import io.icewake.spark.plan.ProcedureCall;
import io.icewake.spark.plan.RddOrigin;
import io.icewake.spark.plan.Target;
import io.icewake.spark.support.Weak;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/** Opens and closes the statements of one driver. Its parts each take one kind of signal. */
public final class Statements {
  /** Threads that a procedure starts inherit this. Keys that begin with `spark` can be SET. */
  private static final String CALL_PROPERTY = "icewake.call";

  public final Callers callers;
  public final Submissions submissions = new Submissions(this);
  public final Analyses analyses = new Analyses(this);
  public final Optimizations optimizations = new Optimizations(this);
  public final Executions executions = new Executions(this);
  public final Streams streams = new Streams(this);

  /** The surroundings of a signal that comes on its statement's own thread. */
  public final Surroundings here = new Here();

  final SparkContext context;
  final Recorder recorder;
  final Map<RDD<?>, RddOrigin> rddOrigins = Weak.map();
  private final Map<String, Statement> calls = new ConcurrentHashMap<>();
  private final Set<Throwable> recordedFailures = Weak.set();

  public Statements(SparkContext context, Recorder recorder) {
    this.context = context;
    this.recorder = recorder;
    this.callers = new Callers(context);
  }

  Statement create(SparkSession session, Surroundings where) {
    Statement statement = new Statement(new Datasets(new Names(session)));
    try {
      statement.caller = where.caller(session);
    } catch (Throwable fault) {
      recorder.noteFault(statement, Part.CAPTURE, fault);
    }
    statement.joinBatchOf(ThreadState.current().statement);
    return statement;
  }

  PlanReader reader(Datasets datasets) {
    return new PlanReader(datasets, new PlanContext(rddOrigins));
  }

  /** Says how the statement was submitted: as the given text, or else by a DataFrame's action. */
  void setSource(Statement statement, @Nullable String sql, LogicalPlan plan, Surroundings where) {
    String text = sql != null ? sql : submissions.textOf(plan);
    if (text == null && Operations.isIcebergSyntax(plan)) {
      statement.omissions.add(
          Part.SQL, "Iceberg's parser took the text before the hook's was in place");
    } else if (text == null) {
      statement.api = Api.DATAFRAME;
      statement.callSite = where.callSite();
      text = submissions.textBelow(plan);
    }
    if (text != null) {
      recorder.setSql(statement, text, true);
    }
  }

  void read(Statement statement, LogicalPlan plan, Operation operation, PlanContext known) {
    statement.facts = PlanFacts.none(operation);
    recorder.attempt(
        statement,
        Part.TABLES,
        () -> statement.facts = new PlanReader(statement.datasets, known).read(plan, operation));
    statement.writes.expect(statement.facts.outputs());
    ProcedureCall procedure = statement.facts.procedure();
    if (procedure != null) {
      procedure
          .reads()
          .forEach(source -> statement.procedureInputs.add(Input.named(source.dataset())));
    }
  }

  void read(Statement statement, LogicalPlan plan, Operation operation) {
    read(statement, plan, operation, new PlanContext(rddOrigins));
  }

  /** Looks at the targets of DDL or a CALL, and notes in the journal that a write is under way. */
  void prepare(Statement statement) {
    PlanFacts facts = statement.facts;
    if (!Operations.writesRows(facts.operation())) {
      recorder.attempt(statement, Part.METADATA, () -> loadTargets(statement));
    }
    if (!facts.outputs().isEmpty()) {
      recorder.begin(statement);
    }
  }

  /** Makes the statement the one that this thread's signals belong to. */
  void enter(Statement statement) {
    ThreadState thread = ThreadState.current();
    statement.outer = thread.statement;
    thread.statement = statement;
    if (statement.facts.operation() == Operation.CALL) {
      calls.put(statement.id, statement);
      context.setLocalProperty(CALL_PROPERTY, statement.id);
    }
  }

  void leave(Statement statement) {
    ThreadState.current().statement = statement.outer;
    statement.outer = null;
    if (statement.facts.operation() == Operation.CALL) {
      calls.remove(statement.id);
      context.setLocalProperty(CALL_PROPERTY, null);
    }
  }

  /** The statement that this thread works for. Pool threads may name one that ended long ago. */
  @Nullable Statement enclosing(@Nullable Long executionId) {
    Statement own = ThreadState.current().statement;
    if (own != null) {
      return own;
    }
    String call = calls.isEmpty() ? null : context.getLocalProperty(CALL_PROPERTY);
    Statement inherited = call == null ? null : calls.get(call);
    return inherited != null || executionId == null
        ? inherited
        : executions.statementOf(executionId);
  }

  public @Nullable Long executionId() {
    long id = NumberUtils.toLong(context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()), -1);
    return id < 0 ? null : id;
  }

  boolean inExecution() {
    return context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()) != null;
  }

  void finish(Statement statement, @Nullable Throwable thrown) {
    if (thrown != null) {
      markRecorded(thrown);
    }
    recorder.finish(statement, thrown);
  }

  void markRecorded(Throwable thrown) {
    recordedFailures.add(thrown);
  }

  /** An exception is seen again by each layer of Spark that it passes through. */
  boolean isRecorded(Throwable thrown) {
    return Outcome.causes(thrown).stream().anyMatch(recordedFailures::contains);
  }

  /** Notes that an RDD holds the rows of a running statement's query. */
  void handOn(Statement statement, RDD<?> rdd) {
    if (statement.running != null) {
      statement.scans.add(statement.running);
    }
    PlanFacts facts = statement.facts;
    List<Read> reads = recorder.reads(statement, recorder.scansOf(statement));
    Map<String, DatasetRef> datasets = new HashMap<>();
    facts.inputs().forEach(input -> datasets.put(input.dataset().name(), input.dataset()));
    rddOrigins.put(rdd, new RddOrigin(reads, datasets, facts.traced(), facts.omissions()));
  }

  private static void loadTargets(Statement statement) {
    ProcedureCall procedure = statement.facts.procedure();
    List<Target> sources = procedure == null ? List.of() : procedure.reads();
    for (int i = 0; i < sources.size(); i++) {
      Address address = sources.get(i).address();
      Loaded loaded =
          address == null ? null : new Loader(statement.datasets).load(sources.get(i), address);
      if (loaded != null) {
        statement.procedureInputs.set(i, Input.named(loaded.dataset()));
      }
    }
    for (Written written : statement.writes.list()) {
      written.watch =
          new MetadataWatch(written.output.target(), statement.facts, statement.datasets);
    }
  }

  private final class Here implements Surroundings {
    @Override
    public Caller caller(SparkSession session) {
      return callers.current(session);
    }

    @Override
    public CallSite callSite() {
      return CallSite.here(context);
    }

    @Override
    public boolean isLive() {
      return true;
    }
  }
}
