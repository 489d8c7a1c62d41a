package io.icewake.console.trail;

import static io.icewake.console.trail.SampleTrail.date;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.console.trail.SampleTrail.Driver;
import io.icewake.delivery.TestDriver;
import io.icewake.testing.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("all")
class RemoteTrailTest extends TrailFixture {
  private FileSystem fs;
  private String remote;

  @Test
  void onHdfs() throws IOException {
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(new HdfsConfiguration(), folder.resolve("hdfs").toFile())
            .build()) {
      lifeOfATrail(cluster.getURI().toString(), Map.of());
    }
  }

  @Test
  void onS3() throws Exception {
    try (S3Server server = S3Server.start(folder.resolve("s3"))) {
      lifeOfATrail("s3a://" + S3Server.BUCKET, server.hadoopSettings());
      withTheSdksOwnCredentials(server.hadoopSettings());
    }
  }

  /** System properties come early in the SDK's chain, and are not in Hadoop's. */
  private void withTheSdksOwnCredentials(Map<String, String> hadoop) throws IOException {
    Object[] settings =
        hadoop.entrySet().stream()
            .filter(setting -> !setting.getKey().matches(".*(\\.key|provider)"))
            .map(setting -> "--conf=spark.hadoop." + setting)
            .toArray();
    Map<String, String> properties =
        Map.of(
            "aws.accessKeyId",
            "fake",
            "aws.secretKey",
            "fake",
            "aws.region",
            "us-east-1",
            "com.amazonaws.sdk.disableEc2Metadata",
            "true");
    properties.forEach(System::setProperty);
    try {
      assertThat(faults("s3a://" + S3Server.BUCKET + "/export", settings)).isEmpty();
    } finally {
      properties.keySet().forEach(System::clearProperty);
    }
  }

  private void lifeOfATrail(String root, Map<String, String> hadoop) throws IOException {
    Configuration conf = new Configuration();
    hadoop.forEach(conf::set);
    Object[] settings =
        hadoop.entrySet().stream().map(setting -> "--conf=spark.hadoop." + setting).toArray();
    Object[] signed = {settings, "--key", key};
    Object[] index = {"--index", folder.resolve("index")};
    remote = root + "/user/etl/.icewake/records";
    try (FileSystem opened = FileSystem.newInstance(URI.create(root), conf)) {
      fs = opened;
      Driver server = trail.start();
      Driver job = null;
      for (int day = 0; day < 4; day++) {
        job = trail.at(day, 1).job(1);
        server.run(1);
      }
      server.close();
      for (Path file : trail.files()) {
        try (OutputStream out = fs.create(there(file))) {
          Files.copy(file, out);
        }
      }
      assertThat(json(0, "seal", remote, signed).get("files").asInt()).isEqualTo(8);
      assertThat(icewake(0, "prune", remote, "--before", date(1), signed, index))
          .contains("in 2 files");
      assertThat(fs.exists(there(server.files.get(0)).getParent())).isFalse();

      TestDriver driver =
          new TestDriver(folder).set("sink.file.path", remote).set("sink.file.format", "avro");
      driver.hadoopConf.addResource(conf);
      driver.set("flush.timeout", "3min").run(0, 5);
      assertThat(json(0, "seal", remote, signed).get("records").asInt()).isEqualTo(7);
      assertThat(
              json(0, "prune", remote, "--before", date(2), signed, index).get("filesRead").asInt())
          .isLessThan(7);
      assertThat(icewake(0, "verify", remote, "--public-key", publicKey, settings))
          .endsWith("16 records in 4 streams, 0 redelivered: no fault\n");
      assertThat(icewake(0, "compact", remote, signed)).startsWith("Merged 4 files of 2 days");
      assertThat(json(0, "audit", "--from", root + "/user", settings, index)).hasSize(9);

      icewake(0, "export", remote, "--since", date(3), "--to", root + "/export", signed);
      assertThat(icewake(0, "verify", root + "/export", "--public-key", publicKey, settings))
          .contains("12 records");

      fs.delete(there(job.files.get(0)).getParent(), true);
      assertThat(faults(remote, "--public-key", publicKey, settings))
          .containsExactly(
              fault("MISSING", server.stream, 4, 5), fault("MISSING", job.stream, 0, 2));
      assertThat(icewake(1, "prune", remote, "--before", date(3), signed, index))
          .contains("Nothing was deleted");
    }
  }

  private org.apache.hadoop.fs.Path there(Path file) {
    return new org.apache.hadoop.fs.Path(remote + "/" + records.relativize(file));
  }
}
