package io.icewake.sink.openlineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.databind.util.RawValue;
import io.icewake.model.Application;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Read;
import io.icewake.model.Write;
import io.icewake.model.codec.JsonCodec;
import io.icewake.model.codec.Writable;
import io.openlineage.client.OpenLineage.DefaultRunFacet;
import io.openlineage.client.OpenLineage.RunFacet;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The run facets that the OpenLineage specification does not define. */
final class CustomFacets {
  /** The {@code $id} of IcewakeRunFacet.json beside this class. */
  private static final URI SCHEMA =
      URI.create("urn:icewake:openlineage:1-0-0:IcewakeRunFacet#/$defs/IcewakeRunFacet");

  private CustomFacets() {}

  /** What the standard facets cannot say: the user, refs and commits. */
  static RunFacet icewake(IcewakeRecord record) {
    return new Fields()
        .with("recordId", record.id())
        .with("user", record.user())
        .with("userSource", record.userSource())
        .with("session", record.session())
        .with("operation", record.operation())
        .with("status", record.status())
        .with("fingerprint", record.fingerprint())
        .with("microBatch", record.microBatch() == null ? null : json(record.microBatch()))
        .with("reads", record.reads().stream().map(CustomFacets::read).toList())
        .with("writes", record.writes().stream().map(CustomFacets::write).toList())
        .facet(SCHEMA);
  }

  /** OpenLineage Spark's {@code spark_jobDetails}. */
  static RunFacet jobDetails(IcewakeRecord record) {
    return new Fields()
        .with("jobGroup", record.jobGroup())
        .with("jobDescription", record.jobDescription())
        .with("jobCallSite", record.callSite())
        .facet();
  }

  /** OpenLineage Spark's {@code spark_applicationDetails}. */
  static RunFacet applicationDetails(Application application) {
    return new Fields()
        .with("applicationId", application.id())
        .with("appName", application.name())
        .with("master", application.master())
        .with("deployMode", application.deployMode())
        .with("userName", application.owner())
        .facet();
  }

  private static Map<String, Object> read(Read read) {
    return new Fields()
        .with("name", read.name())
        .with("uuid", read.uuid())
        .with("refs", read.refs())
        .with("snapshotIds", read.snapshotIds())
        .with("fromSnapshotId", read.fromSnapshotId())
        .with("views", read.views())
        .values;
  }

  private static Map<String, Object> write(Write write) {
    return new Fields()
        .with("name", write.name())
        .with("uuid", write.uuid())
        .with("commits", write.commits().stream().map(CustomFacets::json).toList())
        .values;
  }

  private static RawValue json(Writable value) {
    return new RawValue(new String(JsonCodec.encode(value), UTF_8));
  }

  /** Leaves out what is absent or empty. */
  private static final class Fields {
    private final Map<String, Object> values = new LinkedHashMap<>();

    Fields with(String name, @Nullable Object value) {
      if (value != null && !List.of().equals(value)) {
        values.put(name, value);
      }
      return this;
    }

    RunFacet facet() {
      return facet(new DefaultRunFacet(Producer.ID).get_schemaURL());
    }

    RunFacet facet(URI schema) {
      return new DefaultRunFacet(Producer.ID) {
        @Override
        public URI get_schemaURL() {
          return schema;
        }

        @JsonAnyGetter
        @Override
        public Map<String, Object> getAdditionalProperties() {
          return values;
        }
      };
    }
  }
}
