<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>examples</artifactId>
  <description>Programs to read and to run with oshrun, compiled here so that they stay right</description>

  <properties>
    <!-- An example is one file with no package, as a user's first program is. -->
    <nullaway>-Xep:DefaultPackage:OFF -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages= -Xep:RequireExplicitNullMarking:OFF</nullaway>
  </properties>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>shmem-api</artifactId><version>${project.version}</version></dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.basedir}</sourceDirectory>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <configuration>
            <includes><include>*.java</include></includes>
            <compilerArgs combine.children="append"><arg>--add-modules=jdk.incubator.vector</arg></compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration><java><includes><include>*.java</include></includes></java></configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
