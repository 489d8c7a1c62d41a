package io.icewake.console.trail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.icewake.console.Main;
import io.icewake.delivery.Delivery;
import io.icewake.delivery.TestDriver;
import io.icewake.delivery.TestDriver.Contents;
import io.icewake.delivery.read.RecordSource;
import io.icewake.model.Application;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the guide's commands as they are written, on HDFS with permissions. */
@Tag("all")
class RolloutGuideTest extends TrailFixture {
  private static final String TRAIL = "/audit/records";

  private final Configuration conf = new HdfsConfiguration();
  private String guide;
  private String root;

  @Test
  void usersAddRecordsAndNeitherReadNorDeleteOthers() throws Exception {
    guide = Files.readString(Path.of("../docs/rollout.md"));
    conf.set(
        "hadoop.user.group.static.mapping.overrides", "ana=;bob=;carol=auditors;icewake=auditors");
    // The mapping is read once, and an earlier test may have done so.
    Groups.getUserToGroupsMappingServiceWithLoadedConfiguration(conf);
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(conf, folder.resolve("hdfs").toFile()).build()) {
      root = cluster.getURI().toString();
      FileSystem admin = cluster.getFileSystem();
      installCommands();
      run(UserGroupInformation.getCurrentUser().getShortUserName(), "-chown");
      run("icewake", "1773");
      List<Instant> starts = List.of(daysAgo(500), daysAgo(3), daysAgo(3), Instant.now());
      for (Instant start : starts) {
        Path day = Path.of(TRAIL, "day=" + start.toString().substring(0, 10));
        if (!admin.exists(at(day))) {
          as("icewake", fs -> FileSystem.mkdirs(fs, at(day), new FsPermission((short) 01773)));
        }
      }
      work("ana", starts);
      work("bob", starts);

      FileStatus[] anas =
          Stream.of(admin.globStatus(at(TRAIL + "/day=*/*")))
              .filter(file -> file.getOwner().equals("ana"))
              .toArray(FileStatus[]::new);
      assertThat(anas).as("one file for each run of records on a day").hasSize(4);
      for (FileStatus file : anas) {
        assertThatThrownBy(() -> as("bob", fs -> fs.open(file.getPath())))
            .isInstanceOf(AccessControlException.class);
        assertThatThrownBy(() -> as("bob", fs -> fs.delete(file.getPath(), false)))
            .isInstanceOf(AccessControlException.class);
        assertThatThrownBy(() -> as("bob", fs -> fs.delete(file.getPath().getParent(), true)))
            .isInstanceOf(AccessControlException.class);
      }

      run("icewake", "openssl genpkey");
      assertThat(run("icewake", "icewake compact"))
          .contains(
              "Merged 4 files of 2 days",
              "Deleted 2 records",
              "10 records in 2 streams, 0 redelivered: no fault");
      JsonNode audit =
          as(
              "carol",
              fs -> json(0, "audit", "--from", root + TRAIL, "--index", folder.resolve("index")));
      assertThat(audit).hasSize(6);
      List<String> faults =
          as("carol", fs -> faults(root + TRAIL, "--public-key", folder.resolve("seal.pub.pem")));
      assertThat(faults).isEmpty();
    }
  }

  private static Instant daysAgo(int days) {
    return Instant.now().minus(Duration.ofDays(days));
  }

  private static org.apache.hadoop.fs.Path at(Object path) {
    return new org.apache.hadoop.fs.Path(path.toString());
  }

  private interface Action<T> {
    T on(FileSystem fs) throws Exception;
  }

  private <T> T as(String user, Action<T> action) throws Exception {
    return UserGroupInformation.createRemoteUser(user)
        .doAs(
            (PrivilegedExceptionAction<T>)
                () -> {
                  try (FileSystem fs = FileSystem.newInstance(URI.create(root), conf)) {
                    return action.on(fs);
                  }
                });
  }

  /** A driver with the guide's settings, whose records show one by one while it runs. */
  private void work(String user, List<Instant> starts) throws Exception {
    TestDriver driver =
        new TestDriver(folder.resolve(user))
            .set("sink.file.interval", "0s")
            .set("flush.timeout", "3min");
    Pattern.compile("(?m)^spark\\.icewake\\.(\\S+) +(\\S+)$")
        .matcher(guide)
        .results()
        .forEach(line -> driver.set(line.group(1), line.group(2)));
    driver.hadoopConf.set("fs.defaultFS", root);
    try (Delivery delivery =
        as(user, fs -> driver.start(Application.builder().id(user).owner(user).build()))) {
      for (int i = 0; i < starts.size(); i++) {
        String id = user + i;
        delivery.publish(
            TestDriver.statement(i).toBuilder().id(id).startTime(starts.get(i)).build());
        TestDriver.await(id, () -> TestDriver.gauge(delivery, "sink.file.lag") == 0);
        assertThat(Contents.of(RecordSource.open(root + TRAIL, Map.of(), null)).statementIds())
            .contains(id);
      }
    }
  }

  private void installCommands() throws IOException {
    Files.writeString(
        folder.resolve("core-site.xml"),
        "<configuration><property><name>fs.defaultFS</name><value>"
            + root
            + "</value></property></configuration>");
    String java =
        "exec '"
            + Path.of(System.getProperty("java.home"), "bin", "java")
            + "' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.home=. -cp '"
            + folder
            + ":"
            + System.getProperty("java.class.path")
            + "' ";
    Files.writeString(
        folder.resolve("hdfs.sh"), "shift; " + java + FsShell.class.getName() + " \"$@\"");
    Files.writeString(
            folder.resolve("icewake"), "#!/bin/sh\n" + java + Main.class.getName() + " \"$@\"")
        .toFile()
        .setExecutable(true);
  }

  /** Runs the first block of shell commands that has these words. */
  private String run(String user, String words) throws Exception {
    String block =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(guide)
            .results()
            .map(found -> found.group(1))
            .filter(text -> text.contains(words))
            .findFirst()
            .orElseThrow();
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-ec", "hdfs() { sh hdfs.sh \"$@\"; }\n" + block)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    shell.environment().put("HADOOP_USER_NAME", user);
    Process process = shell.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
