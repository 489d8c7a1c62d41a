package io.icewake.testing;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Adobe's S3Mock on loopback, with one bucket. */
public final class S3Server implements AutoCloseable {
  public static final String BUCKET = "lake";

  private final int port;
  private final ServerProcess process;

  private S3Server(int port, ServerProcess process) {
    this.port = port;
    this.process = process;
  }

  /** Returns once it serves. */
  public static S3Server start(Path folder) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    String classes = S3Server.class.getProtectionDomain().getCodeSource().getLocation().toString();
    int port = ServerProcess.freePort();
    ServerProcess process =
        new ServerProcess(
            folder.resolve("s3.log"),
            List.of(
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-jar",
                Path.of(URI.create(classes)).resolveSibling("s3mock.jar").toString(),
                "--server.address=127.0.0.1",
                "--server.ssl.enabled=false",
                "--server.port=" + port,
                "--com.adobe.testing.s3mock.httpPort=0",
                "--com.adobe.testing.s3mock.domain.initialBuckets=" + BUCKET));
    process.awaitLog("Started S3MockApplication");
    return new S3Server(port, process);
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  /** What {@code s3a://} needs, with made-up credentials. */
  public Map<String, String> hadoopSettings() {
    return Map.of(
        "fs.s3a.endpoint", endpoint(),
        "fs.s3a.endpoint.region", "us-east-1",
        "fs.s3a.path.style.access", "true",
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key", "test",
        "fs.s3a.secret.key", "test",
        "fs.s3a.change.detection.mode", "none");
  }

  @Override
  public void close() {
    process.kill();
  }
}
