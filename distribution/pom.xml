<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>jshmem</artifactId>
  <description>OpenSHMEM 1.6 in pure Java: the API, the runtime, the transports and the tools as one module</description>

  <properties>
    <launcher.target>${project.basedir}/../oshrun/target</launcher.target>
    <api>${project.basedir}/../shmem-api</api>
  </properties>

  <!-- What the merged modules need from elsewhere. Users do not get oshrun: it is here to be built first. -->
  <dependencies>
    <!-- JShmem does not use it, but programs may rely on getting it from here. -->
    <dependency><groupId>org.agrona</groupId><artifactId>agrona</artifactId></dependency>
    <dependency><groupId>org.jctools</groupId><artifactId>jctools-core</artifactId></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>oshrun</artifactId><version>${project.version}</version><scope>provided</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The jar is also the checker's agent. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Premain-Class>dev.jshmem.tools.check.agent.CheckAgent</Premain-Class>
              <Can-Retransform-Classes>true</Can-Retransform-Classes>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution><id>specialize</id><phase>none</phase></execution>
          <execution>
            <id>merge-modules</id>
            <phase>prepare-package</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>--class-path=${build.tools}</argument>
                <argument>dev.jshmem.buildtools.MergedModule</argument>
                <argument>${project.basedir}/..</argument>
                <argument>${launcher.target}/lib</argument>
                <argument>${project.build.directory}</argument>
                <argument>${project.version}</argument>
              </arguments>
            </configuration>
          </execution>
          <!-- An archive with the library's classes is bound to the jars' paths. This one has only the JDK's, so it can move. -->
          <execution>
            <id>movable-archive</id>
            <phase>prepare-package</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <outputFile>${project.build.directory}/class-data.log</outputFile>
              <arguments>
                <argument>-Xshare:dump</argument>
                <argument>--enable-native-access=ALL-UNNAMED</argument>
                <argument>--class-path=</argument>
                <argument>-XX:SharedClassListFile=${launcher.target}/class-data/all</argument>
                <argument>-XX:SharedArchiveFile=${project.build.directory}/jdk-${java.version}.jsa</argument>
              </arguments>
            </configuration>
          </execution>
          <!-- Module shmem-api checks the comments. Only a release needs the pages. -->
          <execution>
            <id>javadoc</id>
            <phase>prepare-package</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>${java.home}/bin/javadoc</executable>
              <arguments>
                <argument>-J-XX:TieredStopAtLevel=1</argument>
                <argument>-J-XX:+UseSerialGC</argument>
                <argument>-quiet</argument>
                <argument>-Xdoclint:none</argument>
                <argument>--no-fonts</argument>
                <argument>-windowtitle</argument>
                <argument>JShmem ${project.version}</argument>
                <argument>--module-path=${launcher.target}/lib</argument>
                <argument>--source-path=${api}/src/main/java:${api}/target/generated-sources/specialized</argument>
                <argument>--module=dev.jshmem</argument>
                <argument>-d</argument>
                <argument>${project.build.directory}/javadoc</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <id>sources-and-javadoc</id>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <descriptors><descriptor>sources.xml</descriptor><descriptor>javadoc.xml</descriptor></descriptors>
            </configuration>
          </execution>
          <execution>
            <id>tarball</id>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <descriptors><descriptor>tarball.xml</descriptor></descriptors>
              <outputDirectory>${launcher.target}</outputDirectory>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
