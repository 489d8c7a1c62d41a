package io.icewake.openlineage.transport;

import io.openlineage.client.transports.Transport;
import io.openlineage.client.transports.TransportBuilder;
import io.openlineage.client.transports.TransportConfig;

/** Serves {@code spark.openlineage.transport.type=icewake}. */
public final class IcewakeTransportBuilder implements TransportBuilder {
  /** The transport has no settings. */
  public static final class Config implements TransportConfig {}

  @Override
  public String getType() {
    return "icewake";
  }

  @Override
  public TransportConfig getConfig() {
    return new Config();
  }

  @Override
  public Transport build(TransportConfig config) {
    return new RddJobTransport();
  }
}
