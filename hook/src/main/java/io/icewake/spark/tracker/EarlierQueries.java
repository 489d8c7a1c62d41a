package io.icewake.spark.tracker;

import io.icewake.model.Omission;
import io.icewake.model.OutputColumn;
import io.icewake.model.Part;
import io.icewake.model.Read;
import io.icewake.spark.dataset.DatasetRef;
import io.icewake.spark.line.Line;
import io.icewake.spark.plan.EarlierQuery;
import io.icewake.spark.plan.EarlierRows;
import io.icewake.spark.plan.PlanFacts;
import io.icewake.spark.plan.RddSources;
import io.icewake.spark.record.Recorder;
import io.icewake.spark.shape.ScriptStatement.Loop;
import io.icewake.spark.shape.Variable;
import io.icewake.spark.statement.ScriptPlace;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.support.Plans;
import io.icewake.spark.support.WeakIdentityMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Remembers which queries' rows are in which RDDs and variables, for as long as those live. */
public final class EarlierQueries {
  private final Recorder recorder;
  private final RddQueries rdds;

  /** Only the variables that hold a value from a table. */
  private final WeakIdentityMap<SparkSession, Map<Variable, List<EarlierQuery.Column>>> bySession =
      new WeakIdentityMap<>();

  /** By the id of the first column that a `transpose` made, which its copies share. */
  private final WeakIdentityMap<ExprId, RddSources> transposed = new WeakIdentityMap<>();

  public EarlierQueries(SparkContext context, Recorder recorder) {
    this.rdds = new RddQueries(context);
    this.recorder = recorder;
  }

  /** Notes that an RDD holds the rows of the statement's query. */
  public void noteRdd(Statement statement, RDD<?> rdd) {
    rdds.note(rdd, queryOf(statement));
  }

  /** The same for the RDD that this thread makes next. */
  public void noteNextRdd(Statement statement) {
    rdds.openWindow(queryOf(statement));
  }

  /** Notes that the analyzer has turned the rows of these queries into leaves of this plan. */
  public void noteTransposed(LogicalPlan plan, List<Statement> statements) {
    List<EarlierQuery> queries = statements.stream().map(this::queryOf).toList();
    for (LogicalPlan node : Plans.find(plan, LogicalPlan.class)) {
      if (Line.SPARK.isTranspose(node)) {
        transposed.putIfAbsent(node.output().head().exprId(), new RddSources(queries, false, true));
      }
    }
  }

  public void noteThatThreadMovedOn() {
    rdds.closeWindow();
  }

  /** What a statement of this session, at this place in a script, can reach. */
  public EarlierRows inReachOf(SparkSession session, @Nullable ScriptPlace place) {
    Map<Variable, List<EarlierQuery.Column>> variables = bySession.get(session);
    return new InReach(rdds, transposed, variables == null ? Map.of() : variables, place);
  }

  /** Takes a statement that has succeeded, and may have set variables or opened a loop. */
  void noteVariables(Statement statement) {
    ScriptPlace place = statement.submission() == null ? null : statement.submission().place;
    if (place != null && place.opens() != null) {
      place.loopQueries().put(place.opens(), queryOf(statement));
    }
    List<Variable> variables = statement.facts().variables();
    boolean hasSources =
        !statement.facts().inputs().isEmpty() || !statement.facts().omissions().isEmpty();
    EarlierQuery query = variables.isEmpty() || !hasSources ? null : queryOf(statement);
    for (int i = 0; i < variables.size(); i++) {
      // One DECLARE gives all its variables the same default.
      List<EarlierQuery.Column> held =
          query == null
              ? List.of()
              : List.of(new EarlierQuery.Column(query, query.columnNames().size() > 1 ? i : 0));
      if (variables.get(i).scope() == null) {
        Map<Variable, List<EarlierQuery.Column>> session =
            bySession.getOrPut(statement.datasets.names().session(), new ConcurrentHashMap<>());
        session.compute(variables.get(i), (variable, old) -> held.isEmpty() ? null : held);
      } else if (place != null) {
        place.locals().put(variables.get(i), held);
      }
    }
  }

  public EarlierQuery queryOf(Statement statement) {
    PlanFacts facts = statement.facts();
    Map<String, DatasetRef> datasets = new HashMap<>();
    facts.inputs().forEach(input -> datasets.put(input.dataset().name(), input.dataset()));
    List<Read> reads = recorder.readsOf(statement);
    List<Omission> omissions = new ArrayList<>(facts.omissions());
    statement.omissions.list().stream()
        .filter(omission -> omission.part() == Part.SNAPSHOTS || omission.part() == Part.TABLES)
        .forEach(omissions::add);
    List<String> names = facts.resultColumns().stream().map(OutputColumn::name).toList();
    return new EarlierQuery(reads, datasets, names, facts.traced(), omissions);
  }

  private record InReach(
      RddQueries rdds,
      WeakIdentityMap<ExprId, RddSources> transposed,
      Map<Variable, List<EarlierQuery.Column>> session,
      @Nullable ScriptPlace place)
      implements EarlierRows {

    @Override
    public RddSources behind(RDD<?> rdd) {
      return rdds.behind(rdd);
    }

    @Override
    public @Nullable RddSources behindTranspose(LogicalPlan leaf) {
      return transposed.get(leaf.output().head().exprId());
    }

    @Override
    public boolean hasVariables() {
      return !session.isEmpty() || place != null;
    }

    @Override
    public List<EarlierQuery.Column> heldBy(Variable variable) {
      if (variable.scope() == null || place == null) {
        return session.getOrDefault(variable, List.of());
      }
      // A local variable that the script has not declared is one that Spark made for a loop.
      List<EarlierQuery.Column> declared = place.locals().get(variable);
      return declared != null ? declared : ofLoop(place, variable.scope(), variable.name());
    }

    @Override
    public List<EarlierQuery.Column> heldByAny(String name) {
      List<EarlierQuery.Column> held = new ArrayList<>();
      boolean isLocal = false;
      if (place != null) {
        held.addAll(ofLoop(place, null, name));
        for (Map.Entry<Variable, List<EarlierQuery.Column>> local : place.locals().entrySet()) {
          if (local.getKey().name().equals(name)) {
            held.addAll(local.getValue());
            isLocal = true;
          }
        }
      }
      return isLocal || !held.isEmpty() ? held : heldBy(new Variable(null, name));
    }

    private static List<EarlierQuery.Column> ofLoop(
        ScriptPlace place, @Nullable String scope, String name) {
      boolean isNamed = place.loops().stream().anyMatch(loop -> isCalled(loop, scope));
      for (Loop loop : place.loops()) {
        EarlierQuery query = place.loopQueries().get(loop);
        for (int i = 0; query != null && i < query.columnNames().size(); i++) {
          if (query.columnNames().get(i).equalsIgnoreCase(name)
              && (!isNamed || isCalled(loop, scope))) {
            return List.of(new EarlierQuery.Column(query, i));
          }
        }
      }
      return List.of();
    }

    private static boolean isCalled(Loop loop, @Nullable String scope) {
      return scope != null && scope.equals(loop.variable());
    }
  }
}
