package io.icewake.endtoend.environments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Child;
import io.icewake.endtoend.cluster.Programs;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Operation;
import io.icewake.model.Status;
import io.icewake.model.UserSource;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark 4.1 brings a JDBC driver for Connect; on 3.5 the test speaks the protocol itself. */
@Tag("all")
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
    if (spark.line().startsWith("4.1")) {
      List<Path> classPath = new ArrayList<>(spark.jars());
      classPath.addAll(0, Artifacts.jarsIn(spark.installation().resolve("jars/connect-repl")));
      Class<?> driver =
          load(classPath, "org.apache.spark.sql.connect.client.jdbc.SparkConnectDriver");
      return jdbc(driver, "jdbc:sc://127.0.0.1:" + port + "/;user_id=" + user, user);
    }
    return ((Consumer<String>) protocolClient(spark, port, user))::accept;
  }

  @Override
  void sendOwnRequests(Spark spark, int port) throws Exception {
    if (spark.line().startsWith("3.5")) {
      connect(spark, port, "").run("SHOW NAMESPACES LIKE 'anonymous'");
      Object client = protocolClient(spark, port, "guest");
      Method ask = client.getClass().getMethod("askForSchema", String.class);
      assertThatThrownBy(() -> ask.invoke(client, "lake.hr.passports"))
          .rootCause()
          .hasMessageContaining("Permission denied");
    }
  }

  @Test
  void aRefusedRequestForASchemaHasTheClientsUser() throws IOException {
    assumeTrue(spark().line().startsWith("3.5"), "JDBC has no such request");

    assertThat(of("guest"))
        .extracting(IcewakeRecord::status, IcewakeRecord::userSource)
        .containsExactly(tuple(Status.DENIED, UserSource.CONNECT));
  }

  @Test
  void aClientWithoutAUserHasOneRecordForACommand() throws IOException {
    assumeTrue(spark().line().startsWith("3.5"), "JDBC always gives a user");

    assertThat(of(System.getProperty("user.name")))
        .filteredOn(record -> record.statementId() != null)
        .extracting(IcewakeRecord::operation)
        .containsExactly(Operation.SHOW);
  }

  private static Object protocolClient(Spark spark, int port, String user) throws Exception {
    List<Path> classPath = new ArrayList<>(spark.jars());
    classPath.add(Artifacts.jar(SERVER_3_5));
    classPath.add(Programs.jar(classPath, "ConnectClient"));
    return load(classPath, "ConnectClient")
        .getConstructor(int.class, String.class)
        .newInstance(port, user);
  }

  @Override
  UserSource userSource() {
    return UserSource.CONNECT;
  }
}
