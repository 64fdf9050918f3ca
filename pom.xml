<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.jshmem</groupId>
  <artifactId>jshmem-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <name>JShmem</name>
  <description>OpenSHMEM 1.6 in pure Java</description>

  <modules>
    <module>test-support</module>
    <module>build-tools</module>
    <module>shmem-api</module>
    <module>linux</module>
    <module>mca</module>
    <module>bootstrap</module>
    <module>knem-bridge</module>
    <module>btl-api</module>
    <module>btl-shm</module>
    <module>btl-tcp</module>
    <module>btl-verbs</module>
    <module>btl-ofi</module>
    <module>spml</module>
    <module>shmem-runtime</module>
    <module>shmem-tools</module>
    <module>benchmarks</module>
    <module>oshrun</module>
    <module>released</module>
    <module>examples</module>
    <module>test-suite</module>
    <module>distribution</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <jqwik.version>1.9.3</jqwik.version>
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-.*</errorprone>
    <nullaway>-Xep:NullAway:ERROR -Xep:RequireExplicitNullMarking:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:JSpecifyMode=true</nullaway>
    <build.tools>${project.basedir}/../build-tools/target/classes</build.tools>
    <specialized>${project.build.directory}/generated-sources/specialized</specialized>
    <test.heap/>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>org.junit</groupId><artifactId>junit-bom</artifactId><version>5.14.5</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.agrona</groupId><artifactId>agrona</artifactId><version>2.6.0</version></dependency>
      <dependency><groupId>org.jctools</groupId><artifactId>jctools-core</artifactId><version>4.0.7</version></dependency>
      <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.1</version></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>org.jspecify</groupId><artifactId>jspecify</artifactId><version>1.0.1</version></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>test</scope></dependency>
    <dependency><groupId>net.jqwik</groupId><artifactId>jqwik</artifactId><version>${jqwik.version}</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
        <plugin><artifactId>maven-install-plugin</artifactId><version>3.1.4</version></plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <proc>none</proc>
            <!-- Linking a string concatenation at run time would cost each PE's start tens of milliseconds. -->
            <compilerArgs><arg>-XDstringConcat=inline</arg></compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <addMavenDescriptor>false</addMavenDescriptor>
              <manifest><addDefaultImplementationEntries>true</addDefaultImplementationEntries></manifest>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <forkCount>2</forkCount>
            <useModulePath>false</useModulePath>
            <includes><include>**/*Test.java</include><include>**/*Properties.java</include></includes>
            <!-- C2 would double the suite's CPU time. The tests that need it ask for it. -->
            <argLine>--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn128m ${test.heap}</argLine>
            <environmentVariables>
              <JSHMEM_JAVA_OPTIONS>-XX:TieredStopAtLevel=1</JSHMEM_JAVA_OPTIONS>
              <JSHMEM_PARAM_FILES>off</JSHMEM_PARAM_FILES>
              <JSHMEM_SOURCE_CACHE>off</JSHMEM_SOURCE_CACHE>
            </environmentVariables>
            <systemPropertyVariables>
              <jshmem.checkout>${maven.multiModuleProjectDirectory}</jshmem.checkout>
              <jqwik.database>${project.build.directory}/jqwik-database</jqwik.database>
              <jqwik.reporting.onlyfailures>true</jqwik.reporting.onlyfailures>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <!-- Writes the five other element types of each class whose name has "Longs" in it. -->
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.5.0</version>
          <executions>
            <execution>
              <id>specialize</id>
              <phase>generate-sources</phase>
              <goals><goal>exec</goal></goals>
              <configuration>
                <executable>${java.home}/bin/java</executable>
                <sourceRoot>${specialized}</sourceRoot>
                <arguments>
                  <argument>-XX:TieredStopAtLevel=1</argument>
                  <argument>--class-path</argument>
                  <argument>${build.tools}</argument>
                  <argument>dev.jshmem.buildtools.Specializer</argument>
                  <argument>${project.build.sourceDirectory}</argument>
                  <argument>${specialized}</argument>
                </arguments>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.7.0</version>
        <inherited>false</inherited>
        <executions>
          <execution>
            <goals><goal>enforce</goal></goals>
            <configuration>
              <rules>
                <requireJavaVersion>
                  <version>[25,)</version>
                  <message>JShmem builds on JDK 25 or newer. Run bin/mvn, which finds one.</message>
                </requireJavaVersion>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Every module with tests gets test-support, which seeds their properties. It has none, or it would need itself. -->
    <profile>
      <id>tested</id>
      <activation><file><exists>${basedir}/src/test</exists></file></activation>
      <dependencies>
        <dependency><groupId>dev.jshmem</groupId><artifactId>test-support</artifactId><version>${project.version}</version><scope>test</scope></dependency>
      </dependencies>
    </profile>
    <!-- The formatter, the linter and the null checker. -Dquick leaves them out, as bin/oshrun does. -->
    <profile>
      <id>checks</id>
      <activation><property><name>!quick</name></property></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <proc combine.self="override"/>
              <compilerArgs combine.children="append">
                <arg>-Xlint:all,-incubating,-processing,-requires-automatic,-requires-transitive-automatic</arg>
                <arg>-Werror</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path><groupId>com.google.errorprone</groupId><artifactId>error_prone_core</artifactId><version>2.53.0</version></path>
                <path><groupId>com.uber.nullaway</groupId><artifactId>nullaway</artifactId><version>0.14.4</version></path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration><compilerArgs combine.children="append"><arg>${errorprone} ${nullaway}</arg></compilerArgs></configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration><compilerArgs combine.children="append"><arg>${errorprone} -Xep:NullAway:OFF -Xep:RequireExplicitNullMarking:OFF -XepOpt:NullAway:OnlyNullMarked=true</arg></compilerArgs></configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java><palantirJavaFormat><version>2.103.0</version></palantirJavaFormat></java>
            </configuration>
            <executions><execution><goals><goal>check</goal></goals></execution></executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
