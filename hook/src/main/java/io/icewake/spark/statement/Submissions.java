package io.icewake.spark.statement;

import io.icewake.spark.plan.Commands;
import io.icewake.spark.plan.Operations;
import io.icewake.spark.plan.Origins;
import io.icewake.spark.support.Nodes;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.support.Weak;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.analysis.ParameterizedQuery;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.jspecify.annotations.Nullable;
import scala.Product;

/** Takes the parser's signals, and remembers each plan's text for as long as the plan lives. */
public final class Submissions {
  /** How far below an action's plan the plan of `sql()` may be, as after `show` or `write`. */
  private static final int MAX_DEPTH = 8;

  private final Statements statements;
  private final Map<LogicalPlan, Submission> byPlan = Weak.map();

  /** Relations that hold the rows which a command or a script returned. */
  final Set<LogicalPlan> echoes = Weak.set();

  Submissions(Statements statements) {
    this.statements = statements;
  }

  public void parsed(String sql, LogicalPlan plan, long nanos) {
    if (openedView()) {
      return;
    }
    ThreadState thread = ThreadState.current();
    thread.parsedPlan = new WeakReference<>(plan);
    thread.parsed = new Submission(sql, false, nanos);
    thread.strayCommits = null;
    if (Operations.isIcebergSyntax(plan)) {
      byPlan.put(plan, thread.parsed); // Where no wrapper takes it, its text is nowhere else.
    }
    if (isScript(plan)) {
      addScriptStatements(plan);
    }
  }

  /** Notes a view whose text is being parsed, and returns whether that is so. */
  public boolean openedView() {
    Analysis analysis = ThreadState.current().analysis;
    String view = analysis == null ? null : Scalas.orNull(CurrentOrigin.get().objectName());
    if (analysis != null && view != null) {
      analysis.openedViews.add(view);
      analysis.context = AnalysisContext.get();
    }
    return view != null;
  }

  public void parseFailed(SparkSession session, String sql, Throwable error, long nanos) {
    ThreadState thread = ThreadState.current();
    if (thread.inAnalysis() || thread.insideStatement()) {
      return;
    }
    Statement statement = statements.create(session, statements.here);
    statement.nanos = nanos;
    LogicalPlan plan = parseAlone(sql, error);
    statements.recorder.setSql(statement, sql, plan != null);
    if (plan != null) {
      statements.read(statement, plan, Operations.of(plan));
    }
    statements.finish(statement, error);
  }

  /**
   * An extension's parser may refuse a statement that is well-formed, as Iceberg's does some views.
   */
  private static @Nullable LogicalPlan parseAlone(String sql, Throwable error) {
    ParserInterface sparks = new SparkSqlParser();
    try {
      return error instanceof ParseException || error instanceof Error
          ? null
          : sparks.parsePlan(sql);
    } catch (ParseException | RuntimeException alsoRefused) {
      return null;
    }
  }

  void put(LogicalPlan plan, Submission submission) {
    byPlan.put(plan, submission);
  }

  @Nullable Submission of(LogicalPlan plan) {
    return byPlan.get(plan);
  }

  /** The text of a plan that is about to be analyzed, which as a rule was just parsed. */
  @Nullable Submission takeParsed(LogicalPlan plan) {
    ThreadState thread = ThreadState.current();
    LogicalPlan bare = plan instanceof ParameterizedQuery ? plan.children().head() : plan;
    if (thread.parsedPlan == null || thread.parsedPlan.get() != bare) {
      return bare.origin().sqlText().isDefined() ? byPlan.get(bare) : null;
    }
    Submission parsed = thread.parsed;
    thread.parsedPlan = null;
    thread.parsed = null;
    return parsed;
  }

  /** The text of a plan whose parsing the hook did not see. */
  @Nullable String textOf(LogicalPlan plan) {
    Submission submission = of(plan);
    return submission != null && submission.sql != null
        ? submission.sql
        : Scalas.orNull(plan.origin().sqlText());
  }

  /** The text that a DataFrame was built from. */
  @Nullable String textBelow(LogicalPlan plan) {
    LogicalPlan node = plan;
    for (int depth = 0; node != null && !(node instanceof View) && depth < MAX_DEPTH; depth++) {
      Submission submission = byPlan.get(node);
      if (submission != null && submission.sql != null) {
        return submission.sql;
      }
      node = node.children().size() == 1 ? node.children().head() : Commands.queryOfCommand(node);
    }
    return null;
  }

  static boolean isScript(LogicalPlan plan) {
    return Nodes.name(Commands.unwrap(plan)).equals("CompoundBody");
  }

  /** Each statement of a script gets a record, with its own part of the text. */
  private void addScriptStatements(Object part) {
    if (part instanceof LogicalPlan single && Nodes.name(single).equals("SingleStatement")) {
      byPlan.put(
          (LogicalPlan) single.productElement(0),
          new Submission(Origins.fragment(single.origin()), false, 0));
    } else if (part instanceof scala.collection.Iterable<?>) {
      Scalas.list(part, Object.class).forEach(this::addScriptStatements);
    } else if (part instanceof LogicalPlan || part instanceof scala.Option<?>) {
      Product node = (Product) part;
      for (int i = 0; i < node.productArity(); i++) {
        addScriptStatements(node.productElement(i));
      }
    }
  }
}
