package io.icewake.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import org.apache.spark.sql.SparkSession;

/**
 * The program of a test's driver: it runs each line of its input as a statement and answers on one
 * line. It calls only methods that all Spark lines have in the same binary form.
 */
public final class SqlShell {
  static final String ANSWER = "answer: ";
  static final String FAILED = "failed: ";

  /** The line that ends the process with `System.exit` instead of `spark.stop()`. */
  static final String EXIT = "exit";

  private SqlShell() {}

  public static void main(String[] args) throws IOException {
    SparkSession spark = SparkSession.builder().getOrCreate();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      if (line.equals(EXIT)) {
        System.exit(0);
      }
      String answer;
      try {
        answer = spark.sql(line).collectAsList().toString();
      } catch (Exception e) {
        answer = FAILED + e;
      }
      System.out.println(ANSWER + answer.replace('\n', ' '));
    }
    spark.stop();
  }
}
