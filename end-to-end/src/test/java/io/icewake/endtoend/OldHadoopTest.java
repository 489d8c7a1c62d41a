package io.icewake.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.delivery.TestDriver;
import io.icewake.delivery.TestDriver.Contents;
import io.icewake.endtoend.cluster.Artifacts;
import io.icewake.endtoend.cluster.Child;
import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.Handle;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jar on the Hadoop of older clusters. Spark's own builds do not run on those. */
@Tag("all")
class OldHadoopTest {
  private static final String HADOOP = "org/apache/hadoop/";

  @TempDir Path folder;

  /** A member of one of Hadoop's classes, as a class file names it. */
  private record Use(String owner, String name, String descriptor) {}

  private static List<Path> hadoop(String version) throws IOException {
    return Artifacts.withDependencies(
        "org.apache.hadoop:hadoop-common:" + version,
        "org.apache.hadoop:hadoop-hdfs-client:" + version);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.8.5", "3.2.1"})
  void allThatTheJarUsesOfHadoopExists(String version) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (Path jar : hadoop(version)) {
      urls.add(jar.toUri().toURL());
    }
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThat(usesOfHadoop()).hasSizeGreaterThan(20).allMatch(use -> exists(use, loader));
      assertThat(exists(new Use(HADOOP + "fs/FSDataOutputStream", "abort", "()V"), loader))
          .isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.8.5", "3.2.1"})
  void filesAndTheSpoolGoToTheHomeOnViewFs(String version) throws Exception {
    List<String> classPath = new ArrayList<>();
    classPath.add(Line.SPARK_3_5.hookJar().toString());
    hadoop(version).forEach(jar -> classPath.add(jar.toString()));
    for (Class<?> type : List.of(ViewFsJob.class, TestDriver.class)) {
      classPath.add(
          Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    ProcessBuilder job =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            String.join(File.pathSeparator, classPath),
            ViewFsJob.class.getName(),
            folder.toString());
    try (Child child = Child.start(folder, job)) {
      child.awaitSuccess();
    }
    Contents contents = Trail.read(folder.resolve("homes").resolve(ViewFsJob.RECORDS));
    assertThat(contents.statementIds()).containsExactlyInAnyOrderElementsOf(TestDriver.ids(0, 10));
    assertThat(contents.findings()).isEmpty();
  }

  /** A driver whose file sink is blocked, and a second one that has only its spool. */
  static final class ViewFsJob {
    static final String RECORDS = System.getProperty("user.name") + "/.icewake/records";

    private ViewFsJob() {}

    public static void main(String[] args) throws IOException {
      Path homes = Path.of(args[0], "homes");
      Path blocker = homes.resolve(RECORDS);
      Files.createDirectories(blocker.getParent());
      Files.createFile(blocker);
      TestDriver driver = new TestDriver(Path.of(args[0])).set("spool.dir", null);
      driver.hadoopConf.set("fs.defaultFS", "viewfs://cluster/");
      driver.hadoopConf.set("fs.viewfs.mounttable.cluster.homedir", "/homes");
      driver.hadoopConf.set("fs.viewfs.mounttable.cluster.link./homes", homes.toUri().toString());
      driver.set("flush.timeout", "8s").run(0, 5);
      Files.delete(blocker);
      driver.set("flush.timeout", "2min").set("journal.dir", Path.of(args[0], "other")).run(5, 10);
    }
  }

  private static Set<Use> usesOfHadoop() throws IOException {
    Set<Use> uses = new HashSet<>();
    MethodVisitor collector =
        new MethodVisitor(Opcodes.ASM9) {
          @Override
          public void visitMethodInsn(int code, String owner, String name, String type, boolean i) {
            uses.add(new Use(owner, name, type));
          }

          @Override
          public void visitFieldInsn(int code, String owner, String name, String type) {
            uses.add(new Use(owner, name, type));
          }

          @Override
          public void visitInvokeDynamicInsn(String name, String type, Handle by, Object... args) {
            for (Object argument : args) {
              if (argument instanceof Handle target) {
                uses.add(new Use(target.getOwner(), target.getName(), target.getDesc()));
              }
            }
          }
        };
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] exceptions) {
            return collector;
          }
        };
    try (JarFile jar = new JarFile(Line.SPARK_3_5.hookJar().toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class") && !entry.getName().contains("/shaded/")) {
          new ClassReader(jar.getInputStream(entry)).accept(methods, 0);
        }
      }
    }
    uses.removeIf(use -> !use.owner().startsWith(HADOOP));
    return uses;
  }

  private static boolean exists(Use use, ClassLoader hadoop) {
    try {
      Class<?> owner = Class.forName(use.owner().replace('/', '.'), false, hadoop);
      if (!use.descriptor().startsWith("(")) {
        return owner.getField(use.name()).getType().descriptorString().equals(use.descriptor());
      }
      MethodType type = MethodType.fromMethodDescriptorString(use.descriptor(), hadoop);
      Executable found =
          use.name().equals("<init>")
              ? owner.getConstructor(type.parameterArray())
              : owner.getMethod(use.name(), type.parameterArray());
      return !(found instanceof Method method) || method.getReturnType() == type.returnType();
    } catch (ReflectiveOperationException | TypeNotPresentException absent) {
      return false;
    }
  }
}
