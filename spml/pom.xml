<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>spml</artifactId>
  <description>Bytes between PEs: the symmetric heap, regions, protocols, ordering and progress</description>

  <properties>
    <!-- A test fills an eighth of the heap, which would otherwise grow with the machine. -->
    <test.heap>-Xmx1g</test.heap>
  </properties>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-api</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>bootstrap</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.jctools</groupId><artifactId>jctools-core</artifactId></dependency>
  </dependencies>
</project>
