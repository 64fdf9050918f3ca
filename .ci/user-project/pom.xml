<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project, with no tie to JShmem's build. .ci/check-install builds a copy of it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>ring</artifactId>
  <version>1.0</version>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency><groupId>dev.jshmem</groupId><artifactId>jshmem</artifactId><version>${jshmem.version}</version></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.14.5</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <finalName>ring</finalName>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration><compilerArgs><arg>-Xlint:all</arg></compilerArgs></configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions><execution><goals><goal>properties</goal></goals></execution></executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <argLine>--enable-native-access=dev.jshmem -javaagent:${dev.jshmem:jshmem:jar}</argLine>
              <systemPropertyVariables><expected.module>dev.jshmem</expected.module></systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>class-path</id>
            <goals><goal>test</goal></goals>
            <configuration>
              <useModulePath>false</useModulePath>
              <argLine>--enable-native-access=ALL-UNNAMED -javaagent:${dev.jshmem:jshmem:jar}</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration><archive><manifest><mainClass>com.example.Ring</mainClass></manifest></archive></configuration>
      </plugin>
    </plugins>
  </build>
</project>
