package io.icewake.spark.signal;

import io.icewake.spark.line.Line;
import io.icewake.spark.support.Scalas;
import io.icewake.spark.support.WeakIdentityMap;
import io.icewake.spark.tracker.ThreadState;
import java.lang.ref.WeakReference;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/** Puts the hook into a driver, from either entry point. */
public final class Installer {
  private static final WeakIdentityMap<SparkSessionExtensions, Boolean> EXTENDED =
      new WeakIdentityMap<>();
  private static volatile WeakReference<@Nullable SparkSession> lastSession =
      new WeakReference<>(null);

  private Installer() {}

  public static void fromExtension(SparkSessionExtensions extensions) {
    startHook(); // Here, so that an invalid setting stops the session's creation.
    extend(extensions);
  }

  /** Starts the hook in the active context, if there is one. */
  public static void startHook() {
    SparkContext context = Scalas.orNull(SparkContext$.MODULE$.getActive());
    if (context != null) {
      Hook.of(context);
    }
  }

  /** Spark creates the listener while it builds a session's state, after that state's parser. */
  public static void fromListener() {
    SparkSession session = Scalas.orNull(SparkSession.getActiveSession());
    session = session != null ? session : Scalas.orNull(SparkSession.getDefaultSession());
    if (session == null) {
      startHook();
      return;
    }
    Hook hook = Hook.of(session.sparkContext());
    if (extend(Line.SPARK.extensionsOf(session))) {
      SessionWrapper.wrapOnceBuilt(hook, session);
    }
  }

  static void sawSession(SparkSession session) {
    if (lastSession.get() != session) {
      lastSession = new WeakReference<>(session);
    }
  }

  /** Any session of the driver; they all share the list of streaming queries. */
  static @Nullable SparkSession anySession() {
    SparkSession active = Scalas.orNull(SparkSession.getActiveSession());
    return active != null ? active : lastSession.get();
  }

  private static boolean extend(SparkSessionExtensions extensions) {
    if (EXTENDED.putIfAbsent(extensions, true) != null) {
      return false;
    }
    extensions.injectParser(Installer::parserFor);
    extensions.injectCheckRule(session -> plan -> checked(session, plan));
    Line.SPARK.injectPlanningRule(extensions, NoteSurroundings::new);
    Line.SPARK.injectEarlyRule(extensions, NoteSchemaEvolution::new);
    return true;
  }

  /** Spark Connect 3.5 can analyze a DataFrame without ever calling the session's parser. */
  private static ParserInterface parserFor(SparkSession session, ParserInterface parser) {
    Hook hook = Hook.of(session.sparkContext());
    if (hook.here.callers().servesConnect()) {
      hook.guard(() -> SessionWrapper.wrapOnceBuilt(hook, session));
    }
    return RecordingParser.around(hook, session, parser);
  }

  /** An analysis that the wrapper did not see: a session's first, or any in queued mode. */
  private static BoxedUnit checked(SparkSession session, LogicalPlan plan) {
    if (!ThreadState.current().inAnalysis()
        && !(session.sessionState().analyzer() instanceof RecordingAnalyzer)) {
      Hook hook = Hook.of(session.sparkContext());
      hook.guard(
          () -> {
            SessionWrapper.wrap(hook, session);
            hook.analyzer.checked(session, plan);
          });
    }
    return BoxedUnit.UNIT;
  }

  /** Only while a rule runs can the relations that the analyzer has loaded be reached. */
  private static final class NoteSchemaEvolution extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      Hook hook = Hook.running();
      if (hook != null && Line.SPARK.evolvesSchema(plan)) {
        hook.guard(hook.analyzer::schemaMayEvolve);
      }
      return plan;
    }
  }

  /** The one public rule that runs once per execution, on its thread, before any can refuse it. */
  private static final class NoteSurroundings extends Rule<LogicalPlan> {
    private final SparkSession session;

    NoteSurroundings(SparkSession session) {
      this.session = session;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      Hook hook = Hook.running();
      QueuedCapture queued = hook == null ? null : hook.queued;
      if (hook != null && queued != null) {
        hook.guard(() -> queued.noteSurroundings(session));
        hook.admit();
      }
      return plan;
    }
  }
}
