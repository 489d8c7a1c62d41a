package io.icewake.spark.statement;

import io.icewake.spark.mask.Credentials;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/**
 * Where the user's code called into Spark.
 *
 * @param inReader whether a reader, such as `spark.read.csv`, made the call
 */
public record CallSite(@Nullable String text, boolean inReader) {
  public static final CallSite UNKNOWN = new CallSite(null, false);

  /** More than lie between a DataFrame's method and the analyzer or optimizer. */
  private static final int SPARK_FRAMES = 80;

  private static final List<String> NOT_USERS =
      List.of(
          "org.apache.spark.",
          "scala.",
          "java.",
          "jdk.",
          "py4j.",
          "io.icewake.spark.signal.",
          "io.icewake.spark.statement.");

  public static CallSite here(SparkContext context) {
    CallSite site = StackWalker.getInstance().walk(CallSite::firstOutsideSpark);
    // PySpark sets this to the Python line. Spark Connect sets it to the request, values and all.
    String given = context.getLocalProperty("callSite.short");
    if (given == null) {
      return site;
    }
    boolean isLine = given.matches("\\w+ at [^\\n'\"]+:\\d+");
    return new CallSite(isLine ? Credentials.mask(given) : null, site.inReader);
  }

  /** Whether one of these methods of Spark's, or a closure in it, has led to the hook. */
  static boolean isIn(String... methods) {
    return StackWalker.getInstance()
        .walk(frames -> frames.limit(SPARK_FRAMES).anyMatch(frame -> isOneOf(frame, methods)));
  }

  private static boolean isOneOf(StackFrame frame, String[] methods) {
    if (frame.getClassName().startsWith("org.apache.spark.sql.")) {
      for (String method : methods) {
        if (frame.getMethodName().contains(method)) {
          return true;
        }
      }
    }
    return false;
  }

  private static CallSite firstOutsideSpark(Stream<StackFrame> stack) {
    StackFrame action = null;
    boolean inReader = false;
    for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
      StackFrame frame = frames.next();
      String owner = frame.getClassName();
      if (owner.startsWith("org.apache.spark.")) {
        action = frame;
        inReader |= owner.endsWith(".DataFrameReader") || owner.endsWith(".DataStreamReader");
      } else if (action != null && !isPlumbing(owner)) {
        return new CallSite(
            action.getMethodName() + " at " + frame.getFileName() + ":" + frame.getLineNumber(),
            inReader);
      }
    }
    return new CallSite(null, inReader);
  }

  private static boolean isPlumbing(String owner) {
    for (String prefix : NOT_USERS) {
      if (owner.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
