<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>btl-ofi</artifactId>
  <description>The transport over EFA, Slingshot and Omni-Path, through libfabric</description>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-api</artifactId><version>${project.version}</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The model of libfabric, for the conformance suite. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions><execution><goals><goal>test-jar</goal></goals></execution></executions>
      </plugin>
    </plugins>
  </build>
</project>
