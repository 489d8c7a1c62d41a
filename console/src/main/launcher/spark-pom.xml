<?xml version="1.0" encoding="UTF-8"?>
<!-- What the icewake script fetches where there is no built clone: -Pspark-LINE, and Iceberg alone
     with -Dspark.scope=provided. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.icewake</groupId>
  <artifactId>icewake-fetched-spark</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <spark.line>3.5</spark.line>
    <spark.version>3.5.10</spark.version>
    <scala.version>2.12</scala.version>
    <spark.scope>runtime</spark.scope>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.version}</artifactId>
      <version>${spark.version}</version>
      <scope>${spark.scope}</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_${scala.version}</artifactId>
      <version>${spark.version}</version>
      <scope>${spark.scope}</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-${spark.line}_${scala.version}</artifactId>
      <version>1.12.0</version>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>dependency:copy-dependencies</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <includeScope>runtime</includeScope>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>spark-3.5</id>
    </profile>
    <profile>
      <id>spark-4.0</id>
      <properties>
        <spark.line>4.0</spark.line>
        <spark.version>4.0.5</spark.version>
        <scala.version>2.13</scala.version>
      </properties>
    </profile>
    <profile>
      <id>spark-4.1</id>
      <properties>
        <spark.line>4.1</spark.line>
        <spark.version>4.1.4</spark.version>
        <scala.version>2.13</scala.version>
      </properties>
    </profile>
  </profiles>
</project>
