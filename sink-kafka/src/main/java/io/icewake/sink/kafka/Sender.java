package io.icewake.sink.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Sends many messages at once, and still learns of one that is too large before the next goes out:
 * a message that is larger than any that its topic has taken is sent alone.
 */
final class Sender implements AutoCloseable {
  /** Why the broker will never take a message. */
  record Refusal(boolean tooLarge, String reason) {}

  /** What to do if a message is refused. */
  interface Fallback {
    void refused(Refusal refusal) throws Exception;
  }

  private record Pending(
      ProducerRecord<byte[], byte[]> message, Fallback fallback, Future<RecordMetadata> answer) {}

  private final Map<String, Object> properties;
  private final Map<String, Integer> largestTaken = new HashMap<>();
  private final List<Pending> pending = new ArrayList<>();
  private Producer<byte[], byte[]> producer;

  Sender(Map<String, Object> properties) {
    this.properties = new HashMap<>(properties);
    this.producer = KafkaClients.producer(properties);
  }

  void send(ProducerRecord<byte[], byte[]> message, Fallback fallback) throws Exception {
    if (size(message) > largestTaken.getOrDefault(message.topic(), 0)) {
      flush();
      Refusal refusal = sendAlone(message);
      if (refusal != null) {
        fallback.refused(refusal);
      }
      return;
    }
    Future<RecordMetadata> answer = producer.send(message);
    pending.add(new Pending(message, fallback, answer));
    if (answer.isDone()) {
      // Stops at once if sending itself failed: each further try would block as long.
      refusal(answer);
    }
  }

  /** Returns null once the broker has the message. */
  @Nullable Refusal sendAlone(ProducerRecord<byte[], byte[]> message)
      throws ExecutionException, InterruptedException {
    Refusal refusal = refusal(producer.send(message));
    if (refusal == null) {
      largestTaken.merge(message.topic(), size(message), Math::max);
    }
    return refusal;
  }

  /** Waits until the broker has answered for every message. */
  void flush() throws Exception {
    for (int next = 0; next < pending.size(); next++) {
      while (!isAnswered(pending.get(next).answer())) {
        if (isSplitting()) {
          resendInSmallerBatches(next);
        }
      }
      Pending sent = pending.get(next);
      Refusal refusal = refusal(sent.answer());
      if (refusal != null) {
        // Only a lowered limit or uneven compression gets here.
        largestTaken.remove(sent.message().topic());
        sent.fallback().refused(refusal);
      }
    }
    pending.clear();
  }

  private static boolean isAnswered(Future<RecordMetadata> answer) throws InterruptedException {
    try {
      answer.get(100, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      return true;
    }
  }

  /** Where a topic's limit is below {@code batch.size}, Kafka splits a batch for ever, in vain. */
  private boolean isSplitting() {
    return KafkaClients.number(properties, "batch.size") > 0
        && producer.metrics().values().stream()
            .filter(metric -> metric.metricName().name().equals("batch-split-total"))
            .anyMatch(metric -> ((Number) metric.metricValue()).doubleValue() > 0);
  }

  private void resendInSmallerBatches(int from) {
    producer.close(Duration.ZERO);
    properties.put("batch.size", KafkaClients.number(properties, "batch.size") / 4);
    producer = KafkaClients.producer(properties);
    for (int i = from; i < pending.size(); i++) {
      Pending old = pending.get(i);
      pending.set(i, new Pending(old.message(), old.fallback(), producer.send(old.message())));
    }
  }

  private static @Nullable Refusal refusal(Future<RecordMetadata> answer)
      throws ExecutionException, InterruptedException {
    try {
      answer.get();
      return null;
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      boolean tooLarge =
          cause instanceof RecordTooLargeException || cause instanceof RecordBatchTooLargeException;
      if (tooLarge || cause instanceof InvalidRecordException) {
        return new Refusal(tooLarge, String.valueOf(cause));
      }
      throw e;
    }
  }

  private static int size(ProducerRecord<byte[], byte[]> message) {
    return message.key().length + (message.value() == null ? 0 : message.value().length);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
