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

  <artifactId>icewake-spark-3.5-java8_2.12</artifactId>
  <description>The jar for Spark 3.5, lowered for Java 8 and 11</description>

  <properties>
    <spark.line>3.5</spark.line>
    <spark.version>3.5.2</spark.version>
    <iceberg.version>1.6.1</iceberg.version>
    <shaded.artifacts>io.icewake:icewake-spark-3.5_2.12</shaded.artifacts>
    <maven.main.skip>true</maven.main.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.icewake</groupId>
      <artifactId>icewake-spark-3.5_2.12</artifactId>
      <version>${project.version}</version>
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
    <finalName>icewake-spark-3.5_2.12-${project.version}-java8</finalName>
    <plugins>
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
            <include>ConformanceTest</include>
          </includes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
