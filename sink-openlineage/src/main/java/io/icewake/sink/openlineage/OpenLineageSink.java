package io.icewake.sink.openlineage;

import io.icewake.delivery.Entry;
import io.icewake.delivery.Sink;
import io.icewake.delivery.SinkContext;
import io.icewake.model.IcewakeRecord;
import io.icewake.sink.openlineage.Endpoint.Connection;
import io.icewake.sink.openlineage.Endpoint.RefusedException;
import io.openlineage.client.OpenLineage.RunEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sends each record's events to every endpoint, and waits for each answer. */
final class OpenLineageSink implements Sink {
  /**
   * What outlives a connection.
   *
   * @param receipts for the records of unfinished batches. A failure makes the whole batch come
   *     again, and a healthy endpoint should not get it anew at each try of a dead one.
   */
  record Route(EventMapper mapper, List<Endpoint> endpoints, Set<Receipt> receipts) {}

  record Receipt(Endpoint endpoint, String recordId) {}

  private final SinkContext context;
  private final Route route;
  private final Map<Endpoint, Connection> connections = new HashMap<>();
  private final RecordDetail detail = new RecordDetail();

  OpenLineageSink(SinkContext context, Route route) {
    this.context = context;
    this.route = route;
  }

  @Override
  public void write(List<Entry> batch) throws Exception {
    Exception failure = null;
    for (Endpoint endpoint : route.endpoints()) {
      try {
        for (Entry entry : batch) {
          deliver(entry, endpoint);
        }
      } catch (InterruptedException e) {
        throw e;
      } catch (Exception e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
    for (Endpoint endpoint : route.endpoints()) {
      batch.forEach(entry -> route.receipts().remove(new Receipt(endpoint, entry.record().id())));
    }
  }

  @Override
  public void close() throws Exception {
    for (Connection connection : connections.values()) {
      connection.close();
    }
  }

  private void deliver(Entry entry, Endpoint endpoint) throws Exception {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    IcewakeRecord record = detail.restore(entry.record());
    Receipt receipt = new Receipt(endpoint, record.id());
    if (route.receipts().contains(receipt)) {
      return;
    }
    List<RunEvent> events;
    try {
      events = route.mapper().events(record);
    } catch (RuntimeException e) {
      context.deadLetter(entry, "it has no OpenLineage form: " + e);
      events = List.of();
    }
    try {
      send(events, endpoint);
    } catch (RefusedException refusal) {
      String kept = context.deadLetter(entry, String.valueOf(refusal.getMessage()));
      try {
        // Keeps the tables in the graph, and ends a run whose START was taken.
        send(route.mapper().events(RecordDetail.cut(record, kept)), endpoint);
      } catch (RefusedException again) {
        // The dead letter has the record.
      }
    }
    route.receipts().add(receipt);
  }

  private void send(List<RunEvent> events, Endpoint endpoint) throws Exception {
    for (RunEvent event : events) {
      Connection connection = connections.get(endpoint);
      if (connection == null) {
        connection = endpoint.connect();
        connections.put(endpoint, connection);
      }
      connection.send(event);
    }
  }
}
