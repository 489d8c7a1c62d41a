<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.icewake</groupId>
    <artifactId>icewake-hook</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>icewake-hook-java8</artifactId>
  <packaging>pom</packaging>
  <description>
    The parent of the jars for Java 8. It lowers the packaged jar, proves that the result links
    against Java 8's library, and runs the hook's tests on that jar and a real Java 8.
  </description>

  <properties>
    <jvmdowngrader.version>2.0.1</jvmdowngrader.version>
    <jvmdowngrader>${quick.jvm.options} -jar "${settings.localRepository}/xyz/wagyourtail/jvmdowngrader/jvmdowngrader/${jvmdowngrader.version}/jvmdowngrader-${jvmdowngrader.version}-all.jar"</jvmdowngrader>
    <shaded.artifacts>io.icewake:icewake-bundle</shaded.artifacts>
    <jar>${project.build.directory}/${project.build.finalName}.jar</jar>
    <kafka.jar>${settings.localRepository}/org/apache/kafka/kafka-clients/${kafka.version}/kafka-clients-${kafka.version}.jar</kafka.jar>
    <lowered.classes>${project.build.directory}/classes-java8</lowered.classes>
    <lowered.tests>${project.build.directory}/test-classes-java8</lowered.tests>
    <maven.test.skip>${skip.other.lines}</maven.test.skip>
  </properties>

  <dependencies>
    <!-- Iceberg needs it, and only later Sparks bring it. -->
    <dependency>
      <groupId>org.scala-lang.modules</groupId>
      <artifactId>scala-collection-compat_2.12</artifactId>
      <version>2.7.0</version>
      <scope>provided</scope>
    </dependency>
    <!-- Its stand-ins for newer library calls need two classes that it does not copy itself. -->
    <dependency>
      <groupId>xyz.wagyourtail.jvmdowngrader</groupId>
      <artifactId>jvmdowngrader</artifactId>
      <version>${jvmdowngrader.version}</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <executions>
            <execution>
              <configuration>
                <artifactSet>
                  <includes combine.self="override">
                    <include>${shaded.artifacts}</include>
                    <include>xyz.wagyourtail.jvmdowngrader:jvmdowngrader</include>
                  </includes>
                </artifactSet>
                <filters combine.children="append">
                  <filter>
                    <artifact>xyz.wagyourtail.jvmdowngrader:jvmdowngrader</artifact>
                    <includes>
                      <include>xyz/wagyourtail/jvmdg/exc/**</include>
                    </includes>
                  </filter>
                </filters>
                <transformers>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                    <resource>META-INF/LICENSE-jvmdowngrader</resource>
                    <file>${project.basedir}/../java8/LICENSE-jvmdowngrader</file>
                  </transformer>
                </transformers>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <executions>
            <execution>
              <id>remove-unpacked</id>
              <phase>prepare-package</phase>
              <goals>
                <goal>clean</goal>
              </goals>
              <configuration>
                <excludeDefaultDirectories>true</excludeDefaultDirectories>
                <filesets>
                  <fileset>
                    <directory>${lowered.classes}</directory>
                  </fileset>
                  <fileset>
                    <directory>${lowered.tests}</directory>
                  </fileset>
                </filesets>
              </configuration>
            </execution>
            <!-- OpenLineage's client itself needs Java 9 for JWT tokens, as docs/environments.md says. -->
            <execution>
              <id>leave-unchecked</id>
              <phase>package</phase>
              <goals>
                <goal>clean</goal>
              </goals>
              <configuration>
                <excludeDefaultDirectories>true</excludeDefaultDirectories>
                <filesets>
                  <fileset>
                    <directory>${lowered.classes}</directory>
                    <includes>
                      <include>**/JwtTokenProvider.class</include>
                    </includes>
                  </fileset>
                </filesets>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <dependencies>
            <dependency>
              <groupId>xyz.wagyourtail.jvmdowngrader</groupId>
              <artifactId>jvmdowngrader</artifactId>
              <version>${jvmdowngrader.version}</version>
              <classifier>all</classifier>
            </dependency>
          </dependencies>
          <configuration>
            <executable>${java.home}/bin/java</executable>
            <!-- The tool keeps files in its working folder, which modules built at once must not share. -->
            <workingDirectory>${project.build.directory}</workingDirectory>
          </configuration>
          <executions>
            <execution>
              <id>lower-jar</id>
              <phase>package</phase>
              <goals>
                <goal>exec</goal>
              </goals>
              <configuration>
                <commandlineArgs>${jvmdowngrader} --classVersion 52 downgrade --target "${jar}" - --classpath "${kafka.jar}${path.separator}${spark.classpath}" shade --prefix io/icewake/shaded/java8/ --target - "${jar}"</commandlineArgs>
              </configuration>
            </execution>
            <!-- The check of linkage reads only folders. -->
            <execution>
              <id>unpack-jar</id>
              <phase>package</phase>
              <goals>
                <goal>exec</goal>
              </goals>
              <configuration>
                <executable>${java.home}/bin/jar</executable>
                <workingDirectory>${lowered.classes}</workingDirectory>
                <commandlineArgs>xf "${jar}" io xyz</commandlineArgs>
              </configuration>
            </execution>
            <execution>
              <id>lower-tests</id>
              <phase>pre-integration-test</phase>
              <goals>
                <goal>exec</goal>
              </goals>
              <configuration>
                <skip>${maven.test.skip}</skip>
                <commandlineArgs>${jvmdowngrader} --logLevel FATAL --classVersion 52 downgrade --target "${project.build.testOutputDirectory}" - --classpath "${jar}${path.separator}${spark.classpath}" shade --prefix io/icewake/shaded/tests/ --target - "${lowered.tests}"</commandlineArgs>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>animal-sniffer-maven-plugin</artifactId>
          <version>1.24</version>
          <executions>
            <execution>
              <phase>package</phase>
              <goals>
                <goal>check</goal>
              </goals>
              <configuration>
                <outputDirectory>${lowered.classes}</outputDirectory>
                <signature>
                  <groupId>org.codehaus.mojo.signature</groupId>
                  <artifactId>java18</artifactId>
                  <version>1.0</version>
                </signature>
                <excludeDependencies>
                  <excludeDependency>xyz.wagyourtail.jvmdowngrader:*</excludeDependency>
                </excludeDependencies>
                <ignores>
                  <!-- Only the lowering tool's error messages use it. -->
                  <ignore>org.objectweb.asm.Type</ignore>
                  <!-- Kafka's client lies in the jar under other file names, and is built for Java 8. -->
                  <ignore>org.apache.kafka.*</ignore>
                  <!-- The bundled libraries use these only where they find them. -->
                  <ignore>com.aayushatharva.brotli4j.*</ignore>
                  <ignore>io.micrometer.*</ignore>
                  <ignore>org.conscrypt.*</ignore>
                  <!-- Java 8 has these since its update 272, and the check knows its first release. -->
                  <ignore>javax.net.ssl.SSLEngine</ignore>
                  <ignore>javax.net.ssl.SSLParameters</ignore>
                  <ignore>jdk.net.*</ignore>
                  <!-- Its methods take any arguments, which the check does not know. -->
                  <ignore>java.lang.invoke.MethodHandle</ignore>
                </ignores>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <configuration>
            <jvm>${java8.home}/bin/java</jvm>
            <argLine>${quick.jvm.options} -Xss4m</argLine>
            <classesDirectory>${jar}</classesDirectory>
            <testClassesDirectory>${lowered.tests}</testClassesDirectory>
            <classpathDependencyExcludes>io.icewake:*</classpathDependencyExcludes>
          </configuration>
          <executions>
            <execution>
              <id>default-test</id>
              <phase>integration-test</phase>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
