package io.icewake.sink.kafka;

import static io.icewake.delivery.TestDriver.await;
import static io.icewake.delivery.TestDriver.gauge;
import static io.icewake.delivery.TestDriver.ids;
import static io.icewake.delivery.TestDriver.publish;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.delivery.Delivery;
import io.icewake.delivery.Host;
import io.icewake.delivery.TestDriver;
import io.icewake.delivery.TestDriver.Contents;
import io.icewake.delivery.read.RecordSource;
import io.icewake.testing.KafkaBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins at a real broker. This JVM's own copy of Kafka's client is the job's. */
@Timeout(300)
@Tag("all")
class KafkaLoginTest {
  private static final String JAAS = "sasl.jaas.config";

  private static MiniKdc kdc;
  private static Path keytab;
  private static KafkaBroker broker;

  @TempDir Path folder;
  private final String topic = "t" + UUID.randomUUID();

  @BeforeAll
  static void startServers(@TempDir Path root) throws Exception {
    Properties settings = MiniKdc.createConf();
    settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    kdc = new MiniKdc(settings, root.toFile());
    kdc.start();
    keytab = root.resolve("keytab");
    // The name under which the client will know the broker.
    String service = "kafka/" + InetAddress.getByAddress(new byte[] {127, 0, 0, 1}).getHostName();
    kdc.createPrincipal(keytab.toFile(), service, "etl");
    broker =
        KafkaBroker.start(root.resolve("broker"), KafkaBroker.kerberosSettings(service, keytab));
  }

  @AfterAll
  static void stopServers() {
    broker.close();
    kdc.stop();
  }

  private TestDriver driver(Map<String, String> producer) {
    TestDriver driver = new TestDriver(folder).set("sinks", "kafka").set("flush.timeout", "2min");
    driver.set("sink.kafka.bootstrap.servers", broker.secureAddress());
    producer.forEach((key, value) -> driver.set("sink.kafka.producer." + key, value));
    return driver.set("sink.kafka.topic", topic);
  }

  private static Map<String, String> settings(String mechanism) {
    Map<String, String> settings = broker.secureSettings(mechanism);
    if (mechanism.equals("GSSAPI")) {
      settings.put(JAAS, KafkaBroker.kerberosLogin("etl", keytab));
      settings.put("sasl.kerberos.service.name", "kafka");
    } else if (mechanism.equals("AWS_MSK_IAM")) {
      settings.put(JAAS, "software.amazon.msk.auth.iam.IAMLoginModule required;");
      settings.put(
          "sasl.client.callback.handler.class",
          "software.amazon.msk.auth.iam.IAMClientCallbackHandler");
    }
    return settings;
  }

  private List<String> delivered(Map<String, String> consumer) throws IOException {
    Map<String, String> options = new HashMap<>();
    consumer.forEach((key, value) -> options.put("kafka." + key, value));
    String from = "kafka://" + broker.secureAddress() + "/" + topic;
    return Contents.of(RecordSource.open(from, options, null)).statementIds();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SCRAM-SHA-256", "OAUTHBEARER", "GSSAPI", "AWS_MSK_IAM"})
  void theSinkLogsInBeforeAndAfterTheJobsOwnClient(String mechanism) throws Exception {
    List<String> providers = providers();
    TestDriver driver = driver(settings(mechanism));
    try (Delivery delivery = driver.start()) {
      publish(delivery, 0, 3);
      await("delivery", () -> gauge(delivery, "sink.kafka.lag") == 0);
      assertThat(Thread.getAllStackTraces().keySet())
          .noneMatch(
              thread ->
                  thread.getContextClassLoader() instanceof KafkaClassLoader
                      && !thread.getName().startsWith("icewake-"));
    }
    assertThat(providers()).isEqualTo(providers);

    Map<String, Object> own = new HashMap<>(settings(mechanism));
    own.put("bootstrap.servers", broker.secureAddress());
    try (Admin job = Admin.create(own)) {
      assertThat(job.listTopics().names().get()).contains(topic);
    }
    driver.run(3, 6);
    assertThat(delivered(settings(mechanism))).isEqualTo(ids(0, 6));
  }

  private static List<String> providers() {
    return Stream.of(Security.getProviders()).map(provider -> provider.getName()).toList();
  }

  @Test
  void aConfigProviderGivesTheLoginAndIsAskedAgainAfterAFailure() throws Exception {
    Path secrets = folder.resolve("kafka.properties");
    Map<String, String> settings = settings("PLAIN");
    String login = settings.put(JAAS, "${file:" + secrets + ":login}");
    settings.put("config.providers", "file");
    settings.put(
        "config.providers.file.class",
        "org.apache.kafka.common.config.provider.FileConfigProvider");
    try (Delivery delivery = driver(settings).start()) {
      publish(delivery, 0, 3);
      await("a failure", () -> gauge(delivery, "sink.kafka.failures") > 0);
      Files.writeString(secrets, "login=" + login + "\r\n");
    }
    assertThat(delivered(settings)).isEqualTo(ids(0, 3));

    Files.writeString(secrets, "login=a.Module required password hunter2;");
    assertThatThrownBy(() -> KafkaClients.get().sender(settings, "producer."))
        .hasMessageContaining("producer." + JAAS)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  /** As with the hook in Spark's `jars/` folder and the user's class in `--jars`. */
  @Test
  void aClassThatOnlyTheJobsLoaderHasIsFound() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("OwnLogin.java"),
            "public class OwnLogin extends org.apache.kafka.common.security.plain.PlainLoginModule {}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    Map<String, String> settings = settings("PLAIN");
    settings.put(JAAS, settings.get(JAAS).replaceFirst("\\S+", "OwnLogin"));
    TestDriver driver = driver(settings);
    try (URLClassLoader job = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Host host = new Host(TestDriver.APPLICATION, driver.hadoopConf, folder, job);
      try (Delivery delivery = Delivery.start(driver.settings(), List.of(), host)) {
        publish(delivery, 0, 3);
      }
    }
    assertThat(delivered(settings("PLAIN"))).isEqualTo(ids(0, 3));
  }

  @Test
  void anOperatorsListOfForbiddenLoginModulesBindsTheSink() {
    String property = "org.apache.kafka.disallowed.login.modules";
    System.setProperty(property, "org.apache.kafka.common.security.plain.PlainLoginModule");
    try {
      assertThatThrownBy(driver(settings("PLAIN"))::start)
          .hasMessageContaining(property)
          .hasMessageNotContaining(KafkaBroker.PASSWORD);
    } finally {
      System.clearProperty(property);
    }
  }
}
