<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.icewake</groupId>
    <artifactId>icewake-hook-java8</artifactId>
    <version>0.3.0</version>
    <relativePath>../java8</relativePath>
  </parent>

  <artifactId>icewake-spark-3.3_2.12</artifactId>
  <description>Icewake for Spark 3.3, with all its sinks</description>

  <properties>
    <spark.line>3.3</spark.line>
    <spark.version>3.3.1</spark.version>
    <iceberg.version>1.6.1</iceberg.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <configuration>
          <sources>
            <source>../src/before-3.5/java</source>
            <source>../src/before-4.0/java</source>
            <source>../src/before-4.1/java</source>
          </sources>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>animal-sniffer-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <includes>
            <include>AccessTest</include>
            <include>AuditTest</include>
            <include>ConformanceTest</include>
            <include>DataFrameTest</include>
            <include>DiscretionTest</include>
            <include>StreamingTest</include>
            <include>UncertaintyTest</include>
          </includes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
