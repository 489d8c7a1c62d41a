package io.icewake.endtoend.environments;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Child;
import io.icewake.endtoend.cluster.Pipeline;
import io.icewake.endtoend.cluster.Programs;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.model.Application;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cluster managers, with executors in processes of their own. */
@Tag("all")
class ClusterTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"client", "cluster"})
  @SuppressWarnings("try")
  void standalone(String mode) throws IOException {
    Spark spark = Spark.underTest();
    Path home = spark.home(List.of());
    int port = Child.freePort();
    String url = "spark://127.0.0.1:" + port;
    String options = " --host 127.0.0.1 --webui-port 0 ";
    try (Child master =
            daemon(spark, home, "master.Master" + options + "--port " + port).awaitPort(port);
        Child worker =
            daemon(spark, home, "worker.Worker" + options + "--cores 2 --memory 3g " + url)) {
      Application application =
          run(
              spark,
              new Submission(spark, folder)
                  .conf("spark.master", url)
                  .conf("spark.submit.deployMode", mode)
                  .conf("spark.standalone.submit.waitAppCompletion", true));

      assertThat(application.master()).isEqualTo(url);
      assertThat(application.deployMode()).isEqualTo(mode);
      assertThat(application.id()).startsWith("app-");
    }
  }

  @Test
  void yarnInClusterModeForAProxyUser() throws IOException {
    Spark spark = Spark.fromMaven();
    Path yarnSupport = Artifacts.jar("org.apache.spark:spark-yarn_2.12:3.5.5");
    List<Path> jars = new ArrayList<>(spark.jars());
    jars.add(yarnSupport);
    String onEveryNode = jars.stream().map(jar -> "local:" + jar).collect(Collectors.joining(","));
    jars.addAll(
        Artifacts.withDependencies(
            "org.apache.hadoop:hadoop-client-minicluster:3.3.4",
            "org.bouncycastle:bcpkix-jdk15on:1.70",
            "javax.xml.bind:jaxb-api:2.3.1"));

    try (Child yarn = Programs.start(folder.resolve("yarn"), jars, "Yarn")) {
      yarn.awaitOutput("[started]");
      Application application =
          run(
              spark,
              new Submission(spark, folder)
                  .install(yarnSupport)
                  .environment("HADOOP_CONF_DIR", folder.resolve("yarn/conf"))
                  .conf("spark.master", "yarn")
                  .conf("spark.submit.deployMode", "cluster")
                  .conf("spark.yarn.jars", onEveryNode)
                  .conf("spark.yarn.stagingDir", folder.resolve("staging").toUri())
                  .conf("spark.yarn.appMasterEnv.SPARK_LOCAL_IP", "127.0.0.1")
                  .conf("spark.yarn.maxAppAttempts", 1)
                  .conf("spark.yarn.priority", 3)
                  .conf("spark.executor.instances", 1)
                  .options("--queue", "nightly", "--proxy-user", "ana"));

      assertThat(application.id()).startsWith("application_");
      assertThat(application)
          .extracting(
              Application::master,
              Application::deployMode,
              Application::queue,
              Application::priority,
              Application::attempt,
              Application::owner)
          .containsExactly("yarn", "cluster", "nightly", 3, "1", "ana");
    }
  }

  private Child daemon(Spark spark, Path home, String command) throws IOException {
    String whole = "-Dspark.master.rest.enabled=false org.apache.spark.deploy." + command;
    return Child.start(folder, spark.command(folder, home, List.of(whole.split(" "))));
  }

  private Application run(Spark spark, Submission submission) throws IOException {
    Path script = Files.write(folder.resolve("script.txt"), Pipeline.statements("lake.shop"));
    String jvm = String.join(" ", Child.jvmOptions(folder));
    submission
        .jars(spark.icewake(), spark.iceberg())
        .conf("spark.driver.extraJavaOptions", jvm)
        .conf("spark.executor.extraJavaOptions", jvm);
    try (Child submit =
        submission.submit(
            "--class", "Statements", spark.application().toString(), script.toString())) {
      submit.awaitSuccess();
    }
    List<IcewakeRecord> all = submission.records();
    List<IcewakeRecord> records = Pipeline.check("lake.shop", all);
    Application application = records.get(0).application();
    assertThat(records).extracting(IcewakeRecord::user).containsOnly(application.owner());
    assertThat(records.get(3).reads().get(0).rows()).as("counted on executors").isEqualTo(2);
    assertThat(all.get(all.size() - 1).kind()).isEqualTo(Kind.CLOSE);
    return application;
  }
}
