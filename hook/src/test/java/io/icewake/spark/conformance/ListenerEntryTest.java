package io.icewake.spark.conformance;

import io.icewake.spark.testing.TestSpark;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** For platforms that fix the list of extensions. */
@Tag("all")
class ListenerEntryTest {
  @RegisterExtension
  static final TestSpark SPARK =
      new TestSpark()
          .with("spark.sql.extensions", TestSpark.ICEBERG)
          .with("spark.sql.queryExecutionListeners", "io.icewake.spark.IcewakeListener");

  @TestFactory
  Stream<DynamicTest> cases() {
    return new Judge(SPARK).tests("ddl", "failures", "procedures", "views");
  }
}
