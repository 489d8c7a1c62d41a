package io.icewake.spark.signal;

import io.icewake.spark.iceberg.Iceberg;
import io.icewake.spark.iceberg.Icebergs;
import io.icewake.spark.statement.ThreadState;
import io.icewake.spark.support.ForwardingParser;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Tells the hook of each statement's text, and of text that does not parse. */
final class RecordingParser extends ForwardingParser {
  private final Hook hook;
  private final SparkSession session;
  private volatile boolean wrapped;

  private RecordingParser(Hook hook, SparkSession session, ParserInterface delegate) {
    super(delegate);
    this.hook = hook;
    this.session = session;
  }

  static ParserInterface around(Hook hook, SparkSession session, ParserInterface delegate) {
    ParserInterface parser = new RecordingParser(hook, session, delegate);
    try {
      Iceberg iceberg = Icebergs.visibleTo(delegate.getClass().getClassLoader());
      return iceberg == null ? parser : iceberg.keepExtended(parser, delegate);
    } catch (LinkageError fault) {
      hook.faults.note(fault);
      return delegate;
    }
  }

  static boolean isOne(ParserInterface parser) {
    return parser instanceof ForwardingParser;
  }

  @Override
  protected void beforeTableName() {
    if (!wrapped) {
      wrapped = true;
      hook.guard(() -> SessionWrapper.wrap(hook, session));
    }
  }

  @Override
  protected LogicalPlan parseStatement(String sql, Parse parse) throws ParseException {
    ThreadState thread = ThreadState.current();
    if (thread.inParser) {
      return parse.run();
    }
    beforeTableName();
    long start = System.nanoTime();
    thread.inParser = true;
    try {
      LogicalPlan plan = parse.run();
      hook.guard(() -> hook.statements.submissions.parsed(sql, plan, System.nanoTime() - start));
      return plan;
    } catch (Throwable error) {
      hook.guard(
          () ->
              hook.statements.submissions.parseFailed(
                  session, sql, error, System.nanoTime() - start));
      throw error;
    } finally {
      thread.inParser = false;
    }
  }

  /** Parses a view's text. Iceberg's parser passes that on as a statement, which it is not. */
  @Override
  public LogicalPlan parseQuery(String sql) throws ParseException {
    ThreadState thread = ThreadState.current();
    boolean wasInParser = thread.inParser;
    hook.guard(hook.statements.submissions::openedView);
    thread.inParser = true;
    try {
      return super.parseQuery(sql);
    } finally {
      thread.inParser = wasInParser;
    }
  }
}
