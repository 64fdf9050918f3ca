<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>shmem-runtime</artifactId>
  <description>The implementation of the API</description>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>spml</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-shm</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-tcp</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-verbs</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-ofi</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>build-tools</artifactId><version>${project.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>shmem-tools</artifactId><version>${project.version}</version><scope>runtime</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin><groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId></plugin>
      <!-- The tests count allocations through jdk.management, which the module does not read. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions><execution><id>default-testCompile</id><configuration><useModulePath>false</useModulePath></configuration></execution></executions>
      </plugin>
    </plugins>
  </build>
</project>
