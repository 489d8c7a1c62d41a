package io.icewake.endtoend.environments;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Child;
import io.icewake.endtoend.cluster.Programs;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.model.UserSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Spark 4.1 brings a JDBC driver for Connect; on 3.5 the test speaks the protocol itself. */
class ConnectServerTest extends SharedServerContract {
  private static final String SERVER_3_5 = "org.apache.spark:spark-connect_2.12:3.5.4";

  @Override
  Child start(Spark spark, Submission submission, int port) throws IOException {
    assumeFalse(spark.line().startsWith("4.0"), "This test has no client for Spark 4.0");
    if (spark.line().startsWith("3.5")) {
      submission.install(Artifacts.jar(SERVER_3_5));
    }
    return submission
        .conf("spark.connect.grpc.binding.address", "127.0.0.1")
        .conf("spark.connect.grpc.binding.port", port)
        .submitClass("org.apache.spark.sql.connect.service.SparkConnectServer");
  }

  @Override
  @SuppressWarnings("unchecked") // ConnectClient is a Consumer<String>.
  Client connect(Spark spark, int port, String user) throws Exception {
    List<Path> classPath = new ArrayList<>(spark.jars());
    if (spark.line().startsWith("4.1")) {
      classPath.addAll(0, Artifacts.jarsIn(spark.installation().resolve("jars/connect-repl")));
      Class<?> driver =
          load(classPath, "org.apache.spark.sql.connect.client.jdbc.SparkConnectDriver");
      return jdbc(driver, "jdbc:sc://127.0.0.1:" + port + "/;user_id=" + user, user);
    }
    classPath.add(Artifacts.jar(SERVER_3_5));
    classPath.add(Programs.jar(classPath, "ConnectClient"));
    Object client =
        load(classPath, "ConnectClient")
            .getConstructor(int.class, String.class)
            .newInstance(port, user);
    return ((Consumer<String>) client)::accept;
  }

  @Override
  UserSource userSource() {
    return UserSource.CONNECT;
  }
}
