<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>test-support</artifactId>
  <description>What the tests of several modules share: the seed, the command that replays a failure, and the check of a binding</description>

  <dependencies>
    <dependency><groupId>net.jqwik</groupId><artifactId>jqwik-api</artifactId><version>${jqwik.version}</version><scope>provided</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin><artifactId>maven-install-plugin</artifactId><configuration><skip>true</skip></configuration></plugin>
    </plugins>
  </build>
</project>
