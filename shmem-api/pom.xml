<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>shmem-api</artifactId>
  <description>What programs compile against</description>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>build-tools</artifactId><version>${project.version}</version><scope>provided</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin><groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId></plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>checks</id>
      <activation><property><name>!quick</name></property></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <doclint>all,-missing</doclint>
              <failOnWarnings>true</failOnWarnings>
              <!-- The plugin takes its output for current even after a source has changed. -->
              <staleDataPath>${project.build.directory}/javadoc-runs/${maven.build.timestamp}</staleDataPath>
              <quiet>true</quiet>
              <detectOfflineLinks>false</detectOfflineLinks>
            </configuration>
            <executions><execution><phase>verify</phase><goals><goal>javadoc-no-fork</goal></goals></execution></executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
