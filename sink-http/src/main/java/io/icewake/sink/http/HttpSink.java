package io.icewake.sink.http;

import io.icewake.delivery.AuditEntries;
import io.icewake.delivery.Entry;
import io.icewake.delivery.Sink;
import io.icewake.delivery.SinkContext;
import io.icewake.model.IcewakeRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Posts messages in order, and halves a request that is refused until the message at fault stands
 * alone.
 *
 * <p>Collectors also answer 400 when a setting is wrong, such as the index. So a server that takes
 * nothing makes only a few dead letters, and after that counts as down.
 */
final class HttpSink implements Sink {
  private static final int MOST_REFUSED_IN_A_ROW = 5;

  private final SinkContext context;
  private final Collector collector;
  private final Progress progress;
  private final Set<String> unflushedStreams = new HashSet<>();

  /** Those that were refused alone, and are not dead letters yet. */
  private final Map<Message, ErrorAnswer> refused = new LinkedHashMap<>();

  private final List<Message> waiting = new ArrayList<>();

  HttpSink(SinkContext context, Collector collector, Progress progress) {
    this.context = context;
    this.collector = collector;
    this.progress = progress;
  }

  @Override
  public void write(List<Entry> batch) throws IOException {
    for (Entry entry : batch) {
      unflushedStreams.add(entry.stream());
      Message settled = progress.lastSettled.get(entry.stream());
      int index = 0;
      for (byte[] bytes : context.encode(entry)) {
        Message message = new Message(entry, index++, bytes);
        if (settled == null || message.isAfter(settled)) {
          waiting.add(message);
        }
      }
    }
  }

  @Override
  public void flush() throws IOException, InterruptedException {
    boolean tookAny = false;
    for (int start = 0, end; start < waiting.size(); start = end) {
      long size = waiting.get(start).size();
      for (end = start + 1; end < waiting.size(); end++) {
        size += waiting.get(end).size();
        if (size > progress.requestBytes) {
          break;
        }
      }
      tookAny |= send(waiting.subList(start, end));
    }
    if (!refused.isEmpty()) {
      if (!tookAny && looksDown()) {
        String answer = refused.values().iterator().next().getMessage();
        throw new IOException(answer + ", and takes no other record either");
      }
      progress.refusedInARow.addAndGet(refused.size());
      keepRefused();
    }
    waiting.clear();
    unflushedStreams.forEach(progress.lastSettled::remove);
    unflushedStreams.clear();
  }

  @Override
  public void close() throws IOException {
    collector.close();
  }

  /** Tells whether the server took any of them. */
  private boolean send(List<Message> messages) throws IOException, InterruptedException {
    Message last = messages.get(messages.size() - 1);
    ErrorAnswer refusal = post(messages.stream().map(message -> message.bytes).toList());
    if (refusal != null && messages.size() > 1) {
      int half = messages.size() / 2;
      boolean tookFirst = send(messages.subList(0, half));
      // A server that takes nothing does not show how much it would take.
      if (tookFirst && refusal.isTooLarge()) {
        long size = messages.stream().mapToLong(Message::size).sum();
        progress.requestBytes = Math.min(progress.requestBytes, size / 2);
      }
      return send(messages.subList(half, messages.size())) || tookFirst;
    }
    if (refusal != null) {
      if (!refusal.isTooLarge() || progress.refusedInARow.get() >= MOST_REFUSED_IN_A_ROW) {
        refused.put(last, refusal);
        return false;
      } else if (!sendShortened(last, refusal)) {
        progress.refusedInARow.incrementAndGet();
        return false;
      }
    }
    if (looksDown()) {
      // The server may have been mended only now, so those get another try, though out of turn.
      for (Message earlier : List.copyOf(refused.keySet())) {
        ErrorAnswer again = post(List.of(earlier.bytes));
        if (again == null || (again.isTooLarge() && sendShortened(earlier, again))) {
          refused.remove(earlier);
        }
      }
    }
    keepRefused();
    progress.refusedInARow.set(0);
    progress.lastSettled.put(last.entry.stream(), last);
    return true;
  }

  private boolean looksDown() {
    return progress.refusedInARow.get() + refused.size() > MOST_REFUSED_IN_A_ROW;
  }

  /** A statement must not escape the SIEM by being long. */
  private boolean sendShortened(Message message, ErrorAnswer tooLarge)
      throws IOException, InterruptedException {
    Entry whole = message.entry;
    String kept = context.deadLetter(whole, String.valueOf(tooLarge.getMessage()));
    String note = "Too large for the HTTP server; all of it is in " + kept;
    for (int limit : AuditEntries.LIMITS) {
      IcewakeRecord shortened = AuditEntries.shortened(whole.recordWithLineage(), limit, note);
      List<byte[]> messages = context.encode(context.excerpt(whole, shortened, kept));
      if (message.index < messages.size() && post(List.of(messages.get(message.index))) == null) {
        return true;
      }
    }
    return false;
  }

  private void keepRefused() throws IOException {
    for (Map.Entry<Message, ErrorAnswer> one : refused.entrySet()) {
      context.deadLetter(one.getKey().entry, String.valueOf(one.getValue().getMessage()));
    }
    refused.clear();
  }

  /** Null if the server took them, else its refusal. */
  private @Nullable ErrorAnswer post(List<byte[]> messages)
      throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    try {
      collector.post(messages);
      return null;
    } catch (ErrorAnswer answer) {
      if (!answer.isRefusal()) {
        throw answer.toRetry();
      }
      return answer;
    }
  }
}
