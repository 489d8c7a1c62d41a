<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.icewake</groupId>
    <artifactId>icewake</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>icewake-benchmarks</artifactId>
  <description>The programs behind docs/performance.md. The build compiles them and runs none.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.icewake</groupId>
      <artifactId>icewake-lineage-model</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.icewake</groupId>
      <artifactId>icewake-sink-file</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.icewake</groupId>
      <artifactId>icewake-sink-kafka</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.icewake</groupId>
      <artifactId>icewake-sink-openlineage</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.icewake</groupId>
      <artifactId>icewake-engines</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.icewake</groupId>
      <artifactId>icewake-test-servers</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
