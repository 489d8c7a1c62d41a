package io.icewake.endtoend.environments;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Spark;
import io.icewake.endtoend.cluster.Submission;
import io.icewake.testing.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("all")
class ObjectStoreTest {
  @Test
  void aHadoopCatalogOnS3(@TempDir Path folder) throws IOException, InterruptedException {
    String warehouse = "s3a://" + S3Server.BUCKET + "/warehouse";
    Submission submission =
        Submission.of(Spark.fromMaven(), folder)
            .install(
                Artifacts.withDependencies("org.apache.hadoop:hadoop-aws:3.3.4")
                    .toArray(Path[]::new))
            .catalog("lake", Map.of("warehouse", warehouse));
    try (S3Server s3 = S3Server.start(folder.resolve("s3"))) {
      s3.hadoopSettings().forEach((key, value) -> submission.conf("spark.hadoop." + key, value));
      submission.conf("spark.hadoop.fs.s3a.buffer.dir", folder.resolve("buffer"));
      SubmitTest.runPipeline(submission);
    }

    assertThat(submission.statements().get(3).writes().get(0).location())
        .isEqualTo(warehouse + "/shop/stock");
  }
}
