package io.icewake.sink.openlineage;

import io.icewake.delivery.Setting;
import io.icewake.delivery.Settings;
import io.icewake.delivery.Sink;
import io.icewake.delivery.SinkContext;
import io.icewake.delivery.SinkFactory;
import io.icewake.sink.openlineage.OpenLineageSink.Route;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sink {@code openlineage}. */
public final class OpenLineageSinkFactory implements SinkFactory {
  private static final Logger LOG = LoggerFactory.getLogger(OpenLineageSinkFactory.class);

  static final Setting<Map<String, String>> TRANSPORT =
      Setting.prefix(
              "transport.",
              "Takes the place of `spark.openlineage.transport.*`, for drivers that also run"
                  + " OpenLineage Spark.")
          .asSecret();

  private final IdentityHashMap<SinkContext, Route> routes = new IdentityHashMap<>();

  @Override
  public String type() {
    return "openlineage";
  }

  @Override
  public List<Setting<?>> settings() {
    List<Setting<?>> settings = new ArrayList<>(EventSettings.ALL);
    settings.add(TRANSPORT);
    return settings;
  }

  @Override
  public String destination(SinkContext context) {
    return route(context).endpoints().stream()
        .map(Endpoint::address)
        .sorted()
        .collect(Collectors.joining(" ", "openlineage:", ""));
  }

  @Override
  public Sink open(SinkContext context) {
    return new OpenLineageSink(context, route(context));
  }

  private synchronized Route route(SinkContext context) {
    Route route = routes.get(context);
    if (route != null) {
      return route;
    }
    Settings settings = context.settings();
    ClientConfig client = new ClientConfig(settings);
    Endpoints endpoints = Endpoints.of(settings, TRANSPORT, client);
    List<String> unsupported = ClientConfig.unsupportedKeys(settings);
    if (routes.isEmpty() && !unsupported.isEmpty() && !Endpoints.runsBesidePeer(settings)) {
      LOG.warn("Icewake does not support these settings: {}", String.join(", ", unsupported));
    }
    if (!endpoints.leftToPeer().isEmpty()) {
      LOG.warn(
          "OpenLineage Spark reports this driver to {}, so Icewake's sink '{}' sends nothing there."
              + " Remove that listener from spark.extraListeners, or give the sink another endpoint"
              + " with {}*",
          endpoints.leftToPeer(),
          context.name(),
          settings.key(TRANSPORT));
    }
    route =
        new Route(
            EventSettings.mapper(settings, client), endpoints.own(), ConcurrentHashMap.newKeySet());
    routes.put(context, route);
    return route;
  }
}
