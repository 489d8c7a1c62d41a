package io.icewake.spark.tracker;

import io.icewake.model.OmissionCode;
import io.icewake.model.Operation;
import io.icewake.model.Part;
import io.icewake.model.mask.SqlMasker;
import io.icewake.spark.command.ClassifiedPlan;
import io.icewake.spark.command.Commands;
import io.icewake.spark.identity.CallSite;
import io.icewake.spark.identity.Surroundings;
import io.icewake.spark.internals.Via;
import io.icewake.spark.internals.neighbour.IcebergExtensions;
import io.icewake.spark.line.Line;
import io.icewake.spark.plan.EarlierRows;
import io.icewake.spark.plan.PlanContext;
import io.icewake.spark.plan.PlanFacts;
import io.icewake.spark.plan.PlanReader;
import io.icewake.spark.record.Recorder;
import io.icewake.spark.statement.Statement;
import io.icewake.spark.statement.Submission;
import io.icewake.spark.support.Scalas;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Gives a statement its text and the facts of its plan. */
public final class StatementReader {
  private final Submissions submissions;
  private final EarlierQueries earlier;
  private final Recorder recorder;

  public StatementReader(Submissions submissions, EarlierQueries earlier, Recorder recorder) {
    this.submissions = submissions;
    this.earlier = earlier;
    this.recorder = recorder;
  }

  /**
   * Reads a statement that Spark has analyzed.
   *
   * @param submitted the plan that the user's call made
   * @param analyzed the plan of the whole statement
   */
  public void read(
      Statement statement, LogicalPlan submitted, LogicalPlan analyzed, Surroundings where) {
    Submission submission = statement.submission();
    LogicalPlan parsed =
        submission == null || submission.parsedPlan == null ? null : submission.parsedPlan.get();
    boolean isMerge = submission != null && submission.isMerge;
    PlanContext known = new PlanContext(inReach(statement), parsed, List.of(), List.of());
    boolean wasRead =
        statement.attempt(
            Part.TABLES,
            () -> {
              ClassifiedPlan plan = ClassifiedPlan.of(analyzed);
              if (parsed != null && plan.first().isUnknown()) {
                // An extension has put a command without a rule in the place of the parser's.
                ClassifiedPlan asParsed = ClassifiedPlan.of(parsed);
                plan = asParsed.onlyNames() ? asParsed : plan;
              }
              readPlan(statement, isMerge ? plan.as(Operation.MERGE) : plan, known);
            });
    if (!wasRead && parsed != null) {
      // Spark's own parser has named the operation and the tables, whatever an extension made of
      // it.
      readPlan(statement, parsed, known);
    }
    readText(statement, submitted, where);
    if (submission != null && submission.mayHaveEvolved) {
      statement.noteThatSchemaMayHaveEvolved();
    }
    if (submission != null && submission.bindsVariable) {
      statement.omissions.add(
          Part.COLUMNS,
          OmissionCode.COLUMNS_NOT_TRACED,
          "a parameter holds a variable's value, whose sources are not followed");
    }
  }

  /** Reads a statement whose analysis failed. Its exception may have the plan as far as it got. */
  public void readFailed(
      Statement statement,
      LogicalPlan plan,
      Throwable error,
      @Nullable Analysis analysis,
      Surroundings where) {
    LogicalPlan partial = Line.SPARK.partialPlanOf(error);
    List<LogicalPlan> loaded = new ArrayList<>();
    List<String> views = List.of();
    if (partial == null && analysis != null && analysis.context != null) {
      loaded.addAll(Scalas.list(analysis.context.relationCache().values()));
      views = analysis.openedViews.stream().distinct().toList();
    }
    PlanContext known =
        new PlanContext(inReach(statement), partial == null ? null : plan, views, loaded);
    statement.attempt(
        Part.TABLES,
        () -> {
          ClassifiedPlan given = ClassifiedPlan.of(plan);
          // It stands if an extension's command in the partial plan cannot be read.
          statement.learn(PlanFacts.none(given.operation()));
          ClassifiedPlan read = partial == null ? given : ClassifiedPlan.of(partial);
          // The text of IDENTIFIER() and EXECUTE IMMEDIATE hides the kind of statement.
          boolean hidesKind =
              given.operation() == Operation.QUERY || given.operation() == Operation.OTHER;
          readPlan(statement, hidesKind ? read : read.as(given.operation()), known);
        });
    if (analysis != null && analysis.beforeEvolution != null) {
      statement.noteThatSchemaMayHaveEvolved();
    }
    readText(statement, plan, where);
  }

  /** Reads text that the session's parser has refused. The plan is Spark's own parser's, if any. */
  public void readRefused(Statement statement, String sql, @Nullable LogicalPlan plan) {
    recorder.setSql(statement, sql, plan != null ? SqlMasker::mask : SqlMasker::maskUnparsed);
    if (plan != null) {
      readPlan(statement, plan, PlanContext.NONE);
    }
  }

  /**
   * Reads again the plan of an EXPLAIN, which Spark analyzes only while the EXPLAIN runs. It is
   * null if that failed and left none.
   */
  public void readExplained(Statement statement, @Nullable LogicalPlan plan, Analysis analysis) {
    if (analysis.beforeEvolution != null) {
      statement.noteThatSchemaMayHaveEvolved();
    }
    if (plan != null) {
      statement.learn(readerFor(statement).readExplained(plan, statement.facts().operation()));
    }
  }

  public PlanReader readerFor(Statement statement) {
    return new PlanReader(
        statement.datasets, new PlanContext(inReach(statement), null, List.of(), List.of()));
  }

  private void readPlan(Statement statement, LogicalPlan plan, PlanContext known) {
    statement.attempt(Part.TABLES, () -> readPlan(statement, ClassifiedPlan.of(plan), known));
  }

  private static void readPlan(Statement statement, ClassifiedPlan plan, PlanContext known) {
    statement.learn(PlanFacts.none(plan.operation()));
    statement.learn(new PlanReader(statement.datasets, known).read(plan));
  }

  /** Says how the statement was submitted: as text, or else by a DataFrame's action. */
  private void readText(Statement statement, LogicalPlan plan, Surroundings where) {
    String given = statement.submission() == null ? null : statement.submission().sql;
    statement.attempt(
        Part.SQL,
        () -> {
          // A table format's own queries inherit the text of the statement that is being planned.
          CallSite site = given != null ? CallSite.UNKNOWN : where.callSite();
          String text =
              given != null || site.isVia(Via.TABLE_FORMAT) ? given : submissions.textOf(plan);
          if (text == null && IcebergExtensions.isOwnSyntax(plan)) {
            statement.omissions.add(
                Part.SQL,
                OmissionCode.TEXT_MISSING,
                "Iceberg's parser took the text before the hook's was in place");
          } else if (text == null && site.isVia(Via.SCRIPT) && !site.isVia(Via.TABLE_FORMAT)) {
            statement.omissions.add(
                Part.SQL,
                OmissionCode.TEXT_MISSING,
                "Spark made this statement of a script, and gave it no text");
          } else if (text == null) {
            statement.isActionAt(site);
            text = submissions.textBelow(plan);
          }
          if (site.isVia(Via.TABLE_FORMATS_COMMAND)) {
            statement.omissions.add(
                Part.TABLES,
                OmissionCode.UNKNOWN_TARGET,
                "a table format's command ran this query, and what it changes is in no plan");
          }
          if (text != null) {
            boolean assigns =
                statement.facts().operation() == Operation.SET
                    && Commands.shapeOf(Commands.unwrap(plan)).query() != null;
            recorder.setSql(statement, text, assigns ? SqlMasker::maskAssignment : SqlMasker::mask);
          }
        });
  }

  private EarlierRows inReach(Statement statement) {
    Submission submission = statement.submission();
    return earlier.inReachOf(
        statement.datasets.names().session(), submission == null ? null : submission.place);
  }
}
