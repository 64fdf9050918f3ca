<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>shmem-tools</artifactId>
  <description>The checker, the profiler and the diagnosis</description>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>shmem-api</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>linux</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>spml</artifactId><version>${project.version}</version></dependency>
  </dependencies>
</project>
