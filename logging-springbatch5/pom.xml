<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.etltrail</groupId>
    <artifactId>etltrail-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>logging-springbatch5</artifactId>
  <description>The listener for Spring Batch 5.2</description>

  <properties>
    <module.name>io.etltrail.batch5</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.batch</groupId>
      <artifactId>spring-batch-core</artifactId>
      <version>${batch5.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.etltrail</groupId>
      <artifactId>logging-springbatch</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
