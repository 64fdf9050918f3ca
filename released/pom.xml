<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.jshmem</groupId><artifactId>jshmem-parent</artifactId><version>0.1.0</version></parent>
  <artifactId>released</artifactId>
  <description>Compiles the record of the released API, and fails if today's API breaks it</description>

  <properties><spotless.check.skip>true</spotless.check.skip></properties>

  <!-- Only so that they are built first. -->
  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>shmem-api</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>dev.jshmem</groupId><artifactId>oshrun</artifactId><version>${project.version}</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <sourceDirectory>api</sourceDirectory>
    <plugins>
      <plugin><artifactId>maven-install-plugin</artifactId><configuration><skip>true</skip></configuration></plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>checks</id>
      <activation><property><name>!quick</name></property></activation>
      <build>
        <plugins>
          <!-- The stubs are a record and not code, so the linters leave them alone. -->
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration><proc>none</proc><compilerArgs combine.self="override"/></configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.github.siom79.japicmp</groupId>
            <artifactId>japicmp-maven-plugin</artifactId>
            <version>0.27.0</version>
            <configuration>
              <oldVersions>
                <dependency><groupId>dev.jshmem</groupId><artifactId>released</artifactId><version>${project.version}</version></dependency>
              </oldVersions>
              <newVersions>
                <dependency><groupId>dev.jshmem</groupId><artifactId>shmem-api</artifactId><version>${project.version}</version></dependency>
                <dependency><groupId>dev.jshmem</groupId><artifactId>oshrun</artifactId><version>${project.version}</version></dependency>
              </newVersions>
              <parameter>
                <onlyModified>true</onlyModified>
                <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
                <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
                <ignoreMissingOldVersion>false</ignoreMissingOldVersion>
                <skipHtmlReport>true</skipHtmlReport>
                <skipXmlReport>true</skipXmlReport>
                <skipMarkdownReport>true</skipMarkdownReport>
              </parameter>
            </configuration>
            <executions>
              <!-- Programs only call most interfaces, so these may gain abstract methods. -->
              <execution>
                <id>what-programs-call</id>
                <goals><goal>cmp</goal></goals>
                <configuration>
                  <parameter>
                    <overrideCompatibilityChangeParameters>
                      <change><compatibilityChange>METHOD_ADDED_TO_INTERFACE</compatibilityChange><binaryCompatible>true</binaryCompatible><sourceCompatible>true</sourceCompatible></change>
                      <change><compatibilityChange>METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE</compatibilityChange><binaryCompatible>true</binaryCompatible><sourceCompatible>true</sourceCompatible></change>
                      <change><compatibilityChange>METHOD_ABSTRACT_NOW_DEFAULT</compatibilityChange><binaryCompatible>true</binaryCompatible><sourceCompatible>true</sourceCompatible></change>
                    </overrideCompatibilityChangeParameters>
                  </parameter>
                </configuration>
              </execution>
              <execution>
                <id>what-programs-implement</id>
                <goals><goal>cmp</goal></goals>
                <configuration>
                  <parameter>
                    <includes>
                      <include>dev.jshmem.Program</include>
                      <include>dev.jshmem.Mailbox$Handler</include>
                      <include>dev.jshmem.ValueMailbox$Handler</include>
                      <include>dev.jshmem.tool.Tool</include>
                      <include>dev.jshmem.tool.Listener</include>
                    </includes>
                  </parameter>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
