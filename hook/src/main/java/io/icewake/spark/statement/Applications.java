package io.icewake.spark.statement;

import io.icewake.model.Application;
import io.icewake.model.ParentRun;
import io.icewake.spark.mask.Credentials;
import io.icewake.spark.support.Scalas;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** Describes the application, which is the same in all its records. */
public final class Applications {
  private static final String OPENLINEAGE = "spark.openlineage.";

  private Applications() {}

  public static Application describe(SparkContext context, Map<String, String> conf) {
    Application.Builder application =
        Application.builder()
            .id(context.applicationId())
            .name(context.appName())
            .owner(context.sparkUser())
            .realUser(realUser())
            .master(Credentials.strip(context.master()))
            .deployMode(context.deployMode())
            .attempt(Scalas.orNull(context.applicationAttemptId()))
            .sparkVersion(context.version())
            .openLineageNamespace(given(conf, OPENLINEAGE + "namespace"))
            .openLineageName(given(conf, OPENLINEAGE + "appName"))
            .openLineageRunId(given(conf, OPENLINEAGE + "applicationRunId"));
    if (context.master().startsWith("yarn")) {
      String priority = given(conf, "spark.yarn.priority");
      application
          .queue(conf.getOrDefault("spark.yarn.queue", "default"))
          .priority(priority == null ? null : Integer.valueOf(priority));
    }
    String pod = given(conf, "spark.kubernetes.driver.pod.name");
    if (pod != null || context.master().startsWith("k8s://")) {
      application
          .kubernetesNamespace(conf.getOrDefault("spark.kubernetes.namespace", "default"))
          .kubernetesPod(pod);
    }
    return application.build();
  }

  public static @Nullable ParentRun parentRun(Map<String, String> conf) {
    String namespace = given(conf, OPENLINEAGE + "parentJobNamespace");
    String name = given(conf, OPENLINEAGE + "parentJobName");
    String runId = given(conf, OPENLINEAGE + "parentRunId");
    if (namespace == null || name == null || runId == null) {
      return null;
    }
    return new ParentRun(
        namespace,
        name,
        runId,
        given(conf, OPENLINEAGE + "rootParentJobNamespace"),
        given(conf, OPENLINEAGE + "rootParentJobName"),
        given(conf, OPENLINEAGE + "rootParentRunId"));
  }

  private static @Nullable String realUser() {
    try {
      UserGroupInformation real = UserGroupInformation.getCurrentUser().getRealUser();
      return real == null ? null : real.getShortUserName();
    } catch (IOException notLoggedIn) {
      return null;
    }
  }

  private static @Nullable String given(Map<String, String> conf, String key) {
    String value = conf.get(key);
    return value == null || value.isBlank() ? null : value.strip();
  }
}
