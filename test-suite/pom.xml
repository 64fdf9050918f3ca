<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>test-suite</artifactId>
  <description>The conformance contract and whole jobs, on every transport</description>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>shmem-runtime</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>oshrun</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>knem-bridge</artifactId><version>${project.version}</version><type>test-jar</type><scope>test</scope></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-verbs</artifactId><version>${project.version}</version><type>test-jar</type><scope>test</scope></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>btl-ofi</artifactId><version>${project.version}</version><type>test-jar</type><scope>test</scope></dependency>
    <dependency><groupId>com.google.code.gson</groupId><artifactId>gson</artifactId><version>2.13.2</version><scope>test</scope></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin><artifactId>maven-jar-plugin</artifactId><configuration><skipIfEmpty>true</skipIfEmpty></configuration></plugin>
      <plugin><artifactId>maven-install-plugin</artifactId><configuration><skip>true</skip></configuration></plugin>
      <!-- Emulation is slow. .ci/long names this test with -Dtest, which overrides the exclusion. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration><excludes><exclude>**/Aarch64Test.java</exclude></excludes></configuration>
      </plugin>
      <!-- For check-rdma, which runs the contract outside Maven. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution><id>specialize</id><phase>none</phase></execution>
          <execution>
            <id>write-class-path</id>
            <phase>process-test-classes</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>echo</executable>
              <classpathScope>test</classpathScope>
              <arguments><classpath/></arguments>
              <outputFile>${project.build.directory}/class-path</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
