package io.icewake.spark.conformance;

import io.icewake.spark.testing.TestSpark;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Listed first, the hook's parser is inside Iceberg's. */
@Tag("all")
class ListedFirstTest {
  @RegisterExtension
  static final TestSpark SPARK =
      new TestSpark().with("spark.sql.extensions", TestSpark.ICEWAKE + "," + TestSpark.ICEBERG);

  @TestFactory
  Stream<DynamicTest> cases() {
    return new Judge(SPARK).tests("ddl", "failures", "procedures", "views");
  }
}
