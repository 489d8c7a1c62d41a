package io.icewake.endtoend.environments;

import io.icewake.endtoend.cluster.Child;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.model.UserSource;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("all")
class ThriftServerTest extends SharedServerContract {
  @Override
  Child start(Spark spark, Submission submission, int port) throws IOException {
    return submission
        .environment("HIVE_SERVER2_THRIFT_BIND_HOST", "127.0.0.1")
        .environment("HIVE_SERVER2_THRIFT_PORT", port)
        .conf("spark.hadoop.hive.exec.scratchdir", "${system:java.io.tmpdir}/hive")
        .submitClass("org.apache.spark.sql.hive.thriftserver.HiveThriftServer2");
  }

  @Override
  Client connect(Spark spark, int port, String user) throws Exception {
    Class<?> driver = load(Spark.fromMaven().jars(), "org.apache.hive.jdbc.HiveDriver");
    return jdbc(driver, "jdbc:hive2://127.0.0.1:" + port, user);
  }

  @Override
  UserSource userSource() {
    return UserSource.THRIFT;
  }
}
