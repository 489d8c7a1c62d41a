package io.icewake.sink.kafka;

import io.icewake.delivery.InvalidSettingException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Makes Kafka clients from settings as users write them. In the hook's jar Kafka's classes have
 * other names, so the names in those settings are translated.
 */
public final class KafkaClients {
  // Put together at run time, or the shading would rewrite it too.
  private static final String WRITTEN_PACKAGE = String.join(".", "org", "apache", "kafka", "");
  private static final String ACTUAL_PACKAGE =
      KafkaException.class.getName().replace("common.KafkaException", "");
  private static final String JAAS = "sasl.jaas.config";

  private KafkaClients() {}

  /**
   * The user's settings for an idempotent producer of bytes that waits for all replicas. Its time
   * limits are short, since the journal does the long waiting.
   */
  public static Map<String, Object> producerProperties(Map<String, String> settings) {
    Map<String, Object> properties = translated(settings);
    properties.putIfAbsent("acks", "all");
    properties.putIfAbsent("enable.idempotence", "true");
    properties.putIfAbsent("max.block.ms", "10000");
    properties.putIfAbsent("buffer.memory", String.valueOf(16 << 20));
    properties.putIfAbsent("batch.size", String.valueOf(256 << 10));
    // With more, a later batch can overtake one that the broker refuses as too large.
    properties.putIfAbsent("max.in.flight.requests.per.connection", "1");
    // The broker's limit decides what is too large.
    properties.putIfAbsent("max.request.size", String.valueOf(16 << 20));
    if (!properties.containsKey("request.timeout.ms") && !properties.containsKey("linger.ms")) {
      properties.putIfAbsent("delivery.timeout.ms", "30000");
      properties.put("request.timeout.ms", "" + number(properties, "delivery.timeout.ms") / 2);
    }
    // Or a backlog would go out in many small requests.
    properties.putIfAbsent("linger.ms", "5");
    properties.put("key.serializer", ByteArraySerializer.class);
    properties.put("value.serializer", ByteArraySerializer.class);
    return properties;
  }

  static int number(Map<String, Object> properties, String key) {
    return (Integer) ConfigDef.parseType(key, properties.get(key), ConfigDef.Type.INT);
  }

  /** Makes a producer from {@link #producerProperties}. */
  public static Producer<byte[], byte[]> producer(Map<String, Object> properties) {
    Producer<byte[], byte[]> producer = withOwnClasses(() -> new KafkaProducer<>(properties));
    // So that thread dumps and profiles show whose it is.
    Thread[] threads = new Thread[Thread.activeCount() + 16];
    for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
      if (threads[i]
          .getName()
          .equals(KafkaProducer.NETWORK_THREAD_PREFIX + " | " + properties.get("client.id"))) {
        threads[i].setName("icewake-kafka-network");
      }
    }
    return producer;
  }

  static Consumer<byte[], byte[]> consumer(Map<String, String> settings) {
    Map<String, Object> properties = translated(settings);
    properties.putIfAbsent("default.api.timeout.ms", "15000");
    properties.putIfAbsent("fetch.max.wait.ms", "50");
    properties.putIfAbsent("max.poll.records", "5000");
    properties.put("enable.auto.commit", "false");
    properties.put("allow.auto.create.topics", "false");
    properties.put("auto.offset.reset", "earliest");
    checkLogin(properties, "kafka.");
    return withOwnClasses(
        () ->
            new KafkaConsumer<>(
                properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  /**
   * Checks all that can be checked without a broker.
   *
   * @param keyPrefix what the user writes before Kafka's keys
   * @throws InvalidSettingException which shows no secret
   */
  public static void checkProducer(Map<String, String> settings, String keyPrefix) {
    require(settings, keyPrefix, "acks", "all|-1", "all, or records could be lost");
    require(
        settings, keyPrefix, "enable.idempotence", "true", "true, or records could be reordered");
    require(settings, keyPrefix, "transactional.id", "", "left out");
    try {
      Map<String, Object> properties = producerProperties(settings);
      withOwnClasses(() -> new ProducerConfig(properties));
      checkLogin(properties, keyPrefix);
    } catch (ConfigException e) {
      String complaint = String.valueOf(e.getMessage());
      String key =
          settings.keySet().stream()
              .filter(complaint::contains)
              .max(Comparator.comparing(String::length))
              .orElse("*");
      // Kafka takes any text as a password, so the value at fault is none.
      throw new InvalidSettingException(
          keyPrefix + key, settings.getOrDefault(key, "*"), "what Kafka takes (" + complaint + ")");
    }
  }

  private static void require(
      Map<String, String> settings, String keyPrefix, String key, String pattern, String expected) {
    String value = settings.get(key);
    if (value != null && !value.toLowerCase(Locale.ROOT).matches(pattern)) {
      throw new InvalidSettingException(keyPrefix + key, value, expected);
    }
  }

  /** Kafka's own complaint would quote the word at fault, which is often the password. */
  @SuppressWarnings("UnusedException")
  private static void checkLogin(Map<String, Object> properties, String keyPrefix) {
    if (properties.get(JAAS) instanceof String login) {
      try {
        JaasContext.loadClientContext(Map.of(JAAS, new Password(login)));
      } catch (IllegalArgumentException | KafkaException e) {
        throw new InvalidSettingException(
            keyPrefix + JAAS,
            "(hidden)",
            "one login module, as in: MODULE required username=\"NAME\" password=\"SECRET\";");
      }
    }
  }

  private static Map<String, Object> translated(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    if (all.getOrDefault("security.protocol", "").toUpperCase(Locale.ROOT).startsWith("SASL")
        && !all.containsKey(JAAS)) {
      all.putAll(loginFromJaasFile());
    }
    letTheJobRegisterFirst(all.getOrDefault(JAAS, ""));
    Map<String, Object> properties = new HashMap<>();
    all.forEach(
        (key, value) ->
            properties.put(
                key,
                value.replaceAll(
                    "(^|,)\\s*" + WRITTEN_PACKAGE.replace(".", "\\."), "$1" + ACTUAL_PACKAGE)));
    // Unique, or it would clash in JMX with the job's own first client.
    properties.putIfAbsent("client.id", "icewake-" + UUID.randomUUID());
    return properties;
  }

  /**
   * A login module registers its SASL mechanism with the JVM, and only the first copy gets to. If
   * the job has a Kafka client of its own, that must be its copy: it may not work with this one.
   */
  private static void letTheJobRegisterFirst(String login) {
    String module = login.strip().split("\\s", 2)[0];
    try {
      if (module.startsWith(WRITTEN_PACKAGE)) {
        Class.forName(module, true, Thread.currentThread().getContextClassLoader());
      }
    } catch (ClassNotFoundException | LinkageError e) {
      // The job has no Kafka client.
    }
  }

  /** The JVM's {@code KafkaClient} entry, whose module's name needs translating like any other. */
  private static Map<String, String> loginFromJaasFile() {
    AppConfigurationEntry[] entries =
        Configuration.getConfiguration().getAppConfigurationEntry("KafkaClient");
    if (entries == null || entries.length != 1) {
      return Map.of();
    }
    StringBuilder login = new StringBuilder(entries[0].getLoginModuleName()).append(" required");
    entries[0]
        .getOptions()
        .forEach(
            (key, value) -> {
              String escaped = value.toString().replace("\\", "\\\\").replace("\"", "\\\"");
              login.append(' ').append(key).append("=\"").append(escaped).append('"');
            });
    return Map.of(JAAS, login + ";");
  }

  /** Kafka looks its classes up through the thread's loader, which need not see them. */
  public static <T> T withOwnClasses(Supplier<T> action) {
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    thread.setContextClassLoader(KafkaClients.class.getClassLoader());
    try {
      return action.get();
    } finally {
      thread.setContextClassLoader(original);
    }
  }
}
