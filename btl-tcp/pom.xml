<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>btl-tcp</artifactId>
  <description>The transport over any IP network</description>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-api</artifactId><version>${project.version}</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The tests count allocations through jdk.management, which the module does not read. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions><execution><id>default-testCompile</id><configuration><useModulePath>false</useModulePath></configuration></execution></executions>
      </plugin>
    </plugins>
  </build>
</project>
