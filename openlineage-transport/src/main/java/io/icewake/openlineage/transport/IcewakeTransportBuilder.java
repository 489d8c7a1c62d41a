package io.icewake.openlineage.transport;

import io.icewake.model.IcewakeRecord;
import io.openlineage.client.OpenLineageClientException;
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
    return new RddJobTransport(IcewakeTransportBuilder::publish);
  }

  /** By name, because the hook's jar is built from this module and so cannot be its dependency. */
  private static void publish(IcewakeRecord record) {
    try {
      Class.forName("io.icewake.spark.Icewake")
          .getMethod("publish", IcewakeRecord.class)
          .invoke(null, record);
    } catch (ReflectiveOperationException e) {
      throw new OpenLineageClientException("Icewake did not take an RDD job's record", e);
    }
  }
}
