<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>oshrun</artifactId>
  <description>The launcher, and the lib directory that the scripts in bin run from</description>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-api</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>shmem-runtime</artifactId><version>${project.version}</version><scope>runtime</scope></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>bootstrap</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>linux</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>mca</artifactId><version>${project.version}</version></dependency>
    <!-- JShmem does not use it, but programs may rely on getting it from here. -->
    <dependency><groupId>org.agrona</groupId><artifactId>agrona</artifactId><scope>runtime</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution><id>specialize</id><phase>none</phase></execution>
          <!-- Before the tests, so that they run jobs just as users do. -->
          <execution>
            <id>assemble-lib</id>
            <phase>process-classes</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-XX:-UsePerfData</argument>
                <argument>--class-path</argument>
                <argument>${build.tools}</argument>
                <argument>dev.jshmem.buildtools.LibDirectory</argument>
                <argument>${project.basedir}/..</argument>
                <argument>${project.build.directory}/lib</argument>
                <argument>${project.version}</argument>
                <classpath/>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
