<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.icewake</groupId>
    <artifactId>icewake-hook</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>icewake-spark-4.0_2.13</artifactId>
  <description>Icewake for Spark 4.0, with all its sinks</description>

  <properties>
    <spark.line>4.0</spark.line>
    <spark.version>4.0.5</spark.version>
    <scala.binary.version>2.13</scala.binary.version>
    <maven.test.skip>${skip.other.lines}</maven.test.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <configuration>
          <sources>
            <source>../src/since-3.4/java</source>
            <source>../src/since-3.5/java</source>
            <source>../src/since-4.0/java</source>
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
    </plugins>
  </build>
</project>
