<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.etltrail</groupId>
    <artifactId>etltrail-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>logging-spring-boot-starter</artifactId>
  <description>The one dependency for a Spring Batch application on Spring Boot 3.5 or 4</description>

  <properties>
    <module.name>io.etltrail.boot</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.etltrail</groupId>
      <artifactId>logging-console</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.etltrail</groupId>
      <artifactId>logging-providers</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.etltrail</groupId>
      <artifactId>logging-springbatch</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.etltrail</groupId>
      <artifactId>logging-springbatch5</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.etltrail</groupId>
      <artifactId>logging-micrometer</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-autoconfigure</artifactId>
      <version>${boot.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Boot 3.5 and Boot 4 have their health indicators in different modules. -->
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-health</artifactId>
      <version>${boot.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-actuator</artifactId>
      <version>3.5.16</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-actuator-autoconfigure</artifactId>
      <version>${boot.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- The console is served only where the application has these. -->
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-webmvc</artifactId>
      <version>${spring.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.servlet</groupId>
      <artifactId>jakarta.servlet-api</artifactId>
      <version>6.0.0</version>
      <scope>provided</scope>
    </dependency>
    <!-- The health classes bear its annotations, which the compiler warns of if it cannot find them. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
      <version>2.21</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-configuration-metadata</artifactId>
      <version>${boot.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>${h2.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>${hikari.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Appended, so that the checks profile keeps Error Prone. -->
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.springframework.boot</groupId>
              <artifactId>spring-boot-configuration-processor</artifactId>
              <version>${boot.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
