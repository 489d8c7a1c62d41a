<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.icewake</groupId>
    <artifactId>icewake-hook</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>icewake-spark-4.1_2.13</artifactId>
  <description>Icewake for Spark 4.1, with all its sinks</description>

  <properties>
    <spark.line>4.1</spark.line>
    <spark.version>4.1.4</spark.version>
    <scala.binary.version>2.13</scala.binary.version>
  </properties>

  <dependencies>
    <!-- For Spark's own files of SQL tests. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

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
          </sources>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <includes>
                <include>${spark41.tests}</include>
              </includes>
            </configuration>
          </execution>
          <!-- Each neighbour gets a JVM of its own, since their jars change how Spark behaves. -->
          <execution>
            <id>comet</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <skip>${skip.other.lines}</skip>
              <includes>
                <include>**/*NeighbourTest.java</include>
              </includes>
              <reportNameSuffix>comet</reportNameSuffix>
              <systemPropertyVariables>
                <neighbour>comet</neighbour>
              </systemPropertyVariables>
              <additionalClasspathDependencies>
                <additionalClasspathDependency>
                  <groupId>org.apache.datafusion</groupId>
                  <artifactId>comet-spark-spark4.1_2.13</artifactId>
                  <version>1.2.0</version>
                </additionalClasspathDependency>
              </additionalClasspathDependencies>
            </configuration>
          </execution>
        </executions>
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
