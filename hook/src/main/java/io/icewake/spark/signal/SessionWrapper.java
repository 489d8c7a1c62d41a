package io.icewake.spark.signal;

import io.icewake.spark.iceberg.Icebergs;
import io.icewake.spark.support.Members;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.optimizer.Optimizer;
import org.apache.spark.sql.internal.SessionState;
import org.apache.spark.util.Utils;
import scala.Function0;

/**
 * Puts the hook's parser, analyzer and optimizer around a session's own. No injected rule sees a
 * failure, and an injected parser misses the statements of any that is listed after it.
 */
final class SessionWrapper {
  private SessionWrapper() {}

  /** Does nothing while the session's state is being built, or if it is wrapped already. */
  static void wrap(Hook hook, SparkSession session) {
    Installer.sawSession(session);
    // Iceberg's events are heard from here on, and a procedure may commit before any plan is read.
    Icebergs.visibleTo(Utils.getContextOrSparkClassLoader());
    if (hook.queued != null
        || !(Members.find(session, PrivateFields.STATE) instanceof SessionState state)) {
      return;
    }
    // Scala fills a lazy value under this lock.
    synchronized (state) {
      if (!RecordingParser.isOne(state.sqlParser())) {
        Members.set(
            state, PrivateFields.PARSER, RecordingParser.around(hook, session, state.sqlParser()));
      }
      wrapLazy(
          state,
          PrivateFields.ANALYZER,
          own ->
              own instanceof RecordingAnalyzer
                  ? own
                  : new RecordingAnalyzer(hook, session, (Analyzer) own));
      wrapLazy(
          state,
          PrivateFields.OPTIMIZER,
          own ->
              own instanceof RecordingOptimizer
                  ? own
                  : new RecordingOptimizer(hook, session, (Optimizer) own));
    }
  }

  /**
   * For the listener entry. The calling thread is building the state, and gives the hook no further
   * turn before its first analysis; another thread can wait for the state and wrap it meanwhile.
   */
  static void wrapOnceBuilt(Hook hook, SparkSession session) {
    Runnable wrapper =
        () ->
            hook.guard(
                () -> {
                  session.sessionState();
                  wrap(hook, session);
                });
    Thread thread = new Thread(wrapper, "icewake-attach");
    thread.setDaemon(true);
    thread.start();
  }

  private static void wrapLazy(SessionState state, String field, UnaryOperator<Object> wrapper) {
    Object built = Members.find(state, field);
    if (built != null) {
      Members.set(state, field, wrapper.apply(built));
    } else {
      Function0<?> builder = Members.get(state, field + PrivateFields.BUILDER, Function0.class);
      Members.set(
          state,
          field + PrivateFields.BUILDER,
          (Function0<Object>) () -> wrapper.apply(builder.apply()));
    }
  }
}
