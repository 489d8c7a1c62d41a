package io.icewake.sink.openlineage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icewake.delivery.InvalidSettingException;
import io.icewake.sink.kafka.KafkaClients;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.transports.KafkaConfig;
import io.openlineage.client.transports.KafkaTransport;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** OpenLineage's Kafka transport, which chooses each message's key. */
final class KafkaEndpoint implements Endpoint {
  private final KafkaConfig config;
  private final Map<String, String> properties = new HashMap<>();

  KafkaEndpoint(ObjectNode settings, String key) {
    settings
        .path("properties")
        .properties()
        .forEach(property -> properties.put(property.getKey(), property.getValue().asText()));
    if (!settings.hasNonNull("topicName")) {
      throw new InvalidSettingException(key + ".topicName", null, "a Kafka topic");
    }
    if (!properties.containsKey("bootstrap.servers")) {
      throw new InvalidSettingException(
          key + ".properties.bootstrap.servers", null, "a list of host:port");
    }
    // Settings carried over from OpenLineage Spark may not weaken delivery.
    properties.keySet().removeAll(Set.of("acks", "enable.idempotence"));
    KafkaClients.checkProducer(properties, key + ".properties.");
    config =
        new KafkaConfig(
            settings.get("topicName").asText(),
            settings.path("messageKey").textValue(),
            new Properties());
  }

  @Override
  public String address() {
    return "kafka://" + properties.get("bootstrap.servers") + "/" + config.getTopicName();
  }

  @Override
  public Connection connect() {
    HeldProducer producer =
        KafkaClients.withOwnClasses(
            () -> new HeldProducer(KafkaClients.producerProperties(properties)));
    KafkaTransport transport = new KafkaTransport(producer, config);
    return new Connection() {
      @Override
      public void send(RunEvent event) throws Exception {
        transport.emit(event);
        try {
          producer.release().get();
        } catch (ExecutionException e) {
          if (e.getCause() instanceof RecordTooLargeException
              || e.getCause() instanceof InvalidRecordException) {
            throw new RefusedException(address() + ": " + e.getCause(), e.getCause());
          }
          throw e;
        }
      }

      @Override
      public void close() {
        producer.close(Duration.ZERO);
      }
    };
  }

  /** Holds a message back, because the transport would log a failed send and then forget it. */
  private static final class HeldProducer extends KafkaProducer<String, String> {
    private @Nullable ProducerRecord<String, String> held;

    HeldProducer(Map<String, Object> properties) {
      super(properties, new StringSerializer(), new StringSerializer());
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<String, String> message) {
      held = message;
      return new CompletableFuture<>();
    }

    Future<RecordMetadata> release() {
      return super.send(Objects.requireNonNull(held));
    }
  }
}
