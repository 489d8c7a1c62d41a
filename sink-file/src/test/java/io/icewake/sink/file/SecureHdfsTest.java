package io.icewake.sink.file;

import static io.icewake.delivery.TestDriver.await;
import static io.icewake.delivery.TestDriver.gauge;
import static io.icewake.delivery.TestDriver.ids;
import static io.icewake.delivery.TestDriver.publish;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.delivery.Delivery;
import io.icewake.delivery.TestDriver;
import io.icewake.delivery.TestDriver.Contents;
import io.icewake.delivery.read.RecordSource;
import io.icewake.model.Application;
import java.io.File;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** HDFS with Kerberos, where the application logs in as {@code app} and serves {@code alice}. */
@Tag("all")
class SecureHdfsTest {
  private static final Application APPLICATION = Application.builder().id("a").owner("app").build();

  private static MiniKdc kdc;
  private static MiniDFSCluster cluster;
  private static Configuration conf;
  private static File keytab;
  private static FileSystem asAdmin;

  @TempDir java.nio.file.Path folder;
  private TestDriver driver;

  @BeforeAll
  static void startCluster(@TempDir File root) throws Exception {
    Properties kdcSettings = MiniKdc.createConf();
    kdcSettings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    kdc = new MiniKdc(kdcSettings, root);
    kdc.start();
    keytab = new File(root, "keytab");
    kdc.createPrincipal(keytab, "hdfs/localhost", "HTTP/localhost", "app", "alice");

    conf = new HdfsConfiguration();
    conf.set("hadoop.security.authentication", "kerberos");
    conf.set("hadoop.user.group.static.mapping.overrides", "hdfs=;app=auditors;alice=");
    for (String node : List.of("dfs.namenode", "dfs.datanode")) {
      conf.set(node + ".kerberos.principal", "hdfs/localhost@" + kdc.getRealm());
      conf.set(node + ".keytab.file", keytab.getPath());
    }
    conf.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + kdc.getRealm());
    conf.setBoolean("dfs.block.access.token.enable", true);
    conf.setBoolean("ignore.secure.ports.for.testing", true);
    // So that each call proves who it is, and an old login is of no use.
    conf.setInt("ipc.client.connection.maxidletime", 10);
    conf.setInt("ipc.client.connect.max.retries.on.sasl", 0);
    UserGroupInformation.setConfiguration(conf);
    // Its threads inherit this user, and so keep it when the application logs in.
    UserGroupInformation hdfs =
        UserGroupInformation.loginUserFromKeytabAndReturnUGI("hdfs/localhost", keytab.getPath());
    MiniDFSCluster.Builder builder = new MiniDFSCluster.Builder(conf, new File(root, "hdfs"));
    cluster = hdfs.doAs((PrivilegedExceptionAction<MiniDFSCluster>) builder::build);
    asAdmin = cluster.getFileSystem();
    for (String user : List.of("app", "alice")) {
      asAdmin.mkdirs(new Path("/user", user));
      asAdmin.setOwner(new Path("/user", user), user, user);
    }
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
    kdc.stop();
  }

  @BeforeEach
  void configure() throws IOException {
    UserGroupInformation.loginUserFromKeytab("app", keytab.getPath());
    asAdmin.delete(new Path("/user/app/.icewake"), true);
    driver = new TestDriver(folder).set("spool.dir", null).set("flush.timeout", "3min");
    driver.set("sink.file.interval", "0s").hadoopConf.addResource(conf);
  }

  private Delivery startAsAlice(Application application) throws Exception {
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI("alice", keytab.getPath())
        .doAs((PrivilegedExceptionAction<Delivery>) () -> driver.start(application));
  }

  /** All that is under the path, and itself, as {@code OWNER:GROUP PERMISSIONS}. */
  private static List<String> access(String path) throws IOException {
    FileStatus status = asAdmin.getFileStatus(new Path(path));
    List<String> all = new ArrayList<>();
    all.add(status.getOwner() + ":" + status.getGroup() + " " + status.getPermission());
    if (status.isDirectory()) {
      for (FileStatus child : asAdmin.listStatus(status.getPath())) {
        all.addAll(access(child.getPath().toString()));
      }
    }
    return all;
  }

  private Contents contents(String path) throws IOException {
    return Contents.of(RecordSource.open(path, Map.of(), conf));
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "avro"})
  void theSinkWritesAsTheApplicationAlsoAfterANewLogin(String format) throws Exception {
    driver.set("sink.file.format", format);
    try (Delivery delivery = startAsAlice(APPLICATION)) {
      publish(delivery, 0, 5);
      await("delivery", () -> gauge(delivery, "sink.file.lag") == 0);
      assertThat(contents("~/.icewake/records").statementIds()).isEqualTo(ids(0, 5));
      UserGroupInformation.getLoginUser().logoutUserFromKeytab();
      UserGroupInformation.loginUserFromKeytab("app", keytab.getPath());
      publish(delivery, 5, 10);
    }
    assertThat(contents("~/.icewake/records").statementIds()).isEqualTo(ids(0, 10));
    assertThat(contents("~/.icewake/records").findings()).isEmpty();
    assertThat(access("/user/app/.icewake/records"))
        .containsOnly("app:app rwx------", "app:app rw-------");
  }

  @Test
  void anApplicationThatRunsAsAnotherUserThanTheLoginWritesAsThatUser() throws Exception {
    startAsAlice(APPLICATION.toBuilder().owner("alice").build()).close();
    assertThat(access("/user/alice/.icewake/records")).allMatch(line -> line.startsWith("alice:"));
  }

  @Test
  void aGroupMayRead() throws IOException {
    driver.set("sink.file.group", "auditors").run(0, 1);
    assertThat(access("/user/app/.icewake/records"))
        .containsOnly("app:auditors rwxr-x---", "app:auditors rw-r-----");
  }

  @Test
  void aUserOutsideTheGroupDoesNotShutOthersOutOfTheDay() throws Exception {
    asAdmin.mkdirs(new Path("/shared"));
    asAdmin.setPermission(new Path("/shared"), new FsPermission((short) 01777));
    driver
        .set("sink.file.path", "/shared")
        .set("sink.file.group", "auditors")
        .set("flush.timeout", "2s");
    try (Delivery delivery = startAsAlice(APPLICATION.toBuilder().owner("alice").build())) {
      await("a failure", () -> gauge(delivery, "sink.file.failures") > 0);
    }
    assertThat(access("/shared").get(1)).startsWith("alice:").endsWith("rwxrwxrwt");
  }

  @Test
  void byDefaultTheSpoolIsInTheApplicationsHome() throws Exception {
    asAdmin.mkdirs(new Path("/audit"));
    driver.set("sink.file.path", "/audit").set("spool.after", "100ms");
    try (Delivery delivery = startAsAlice(APPLICATION)) {
      publish(delivery, 0, 5);
      Path spool = new Path("/user/app/.icewake/spool/v1/*/*.spool");
      await("a piece", () -> asAdmin.globStatus(spool).length > 0);
      assertThat(asAdmin.globStatus(spool)).allMatch(piece -> piece.getOwner().equals("app"));
      asAdmin.setPermission(new Path("/audit"), new FsPermission((short) 01777));
    }
    assertThat(contents("/audit").statementIds()).isEqualTo(ids(0, 5));
    assertThat(access("/audit").get(1)).endsWith("rwxrwxrwt");
  }

  @Test
  void inASharedSpoolEachUserRecoversHerOwnRecords() throws Exception {
    for (String shared : List.of("/spool", "/closed")) {
      asAdmin.mkdirs(new Path(shared));
    }
    asAdmin.setPermission(new Path("/spool"), new FsPermission((short) 01777));
    driver.set("sink.file.path", "/closed").set("spool.dir", "/spool").set("spool.after", "100ms");
    driver.set("journal.dir", folder.resolve("alice")).set("flush.timeout", "2s");
    startAsAlice(APPLICATION.toBuilder().owner("alice").build()).close();
    driver.set("journal.dir", folder.resolve("lost")).run(0, 3);

    asAdmin.setPermission(new Path("/closed"), new FsPermission((short) 01777));
    driver.set("journal.dir", folder.resolve("new")).set("flush.timeout", "3min").run(3, 4);
    assertThat(contents("/closed").statementIds()).containsAll(ids(0, 4));
    assertThat(asAdmin.globStatus(new Path("/spool/v1/*/*.spool")))
        .isNotEmpty()
        .allMatch(piece -> piece.getOwner().equals("alice"));
  }
}
