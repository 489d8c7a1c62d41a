package io.icewake.sink.openlineage;

import io.openlineage.client.OpenLineage;
import java.net.URI;

/** How Icewake signs its events and facets. */
final class Producer {
  static final URI ID = URI.create("pkg:maven/io.icewake/icewake");
  static final OpenLineage MODEL = new OpenLineage(ID);

  private Producer() {}
}
