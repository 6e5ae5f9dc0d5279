<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
		xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
	<modelVersion>4.0.0</modelVersion>

	<parent>
		<groupId>org.springframework.boot</groupId>
		<artifactId>spring-boot-starter-parent</artifactId>
		<version>4.2.0</version>
		<relativePath/>
	</parent>

	<groupId>dev.bloomstarter</groupId>
	<artifactId>bloom-parent</artifactId>
	<version>0.2.0</version>
	<packaging>pom</packaging>
	<name>Bloom filter starter</name>
	<description>Bloom filters for Spring Boot that survive restarts</description>

	<!-- Empty, so that Spring Boot's own details are not inherited. -->
	<url/>
	<licenses><license/></licenses>
	<developers><developer/></developers>
	<scm><url/></scm>

	<modules>
		<module>bloom-spring-boot-autoconfigure</module>
		<module>bloom-spring-boot-starter</module>
		<module>sample-app</module>
	</modules>

	<properties>
		<java.version>17</java.version>
		<maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
		<!-- The last Error Prone that runs on JDK 17. -->
		<error-prone.version>2.42.0</error-prone.version>
		<nullaway.version>0.14.4</nullaway.version>
		<spring-javaformat.version>0.0.48</spring-javaformat.version>
		<error-prone.options>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/target/.*</error-prone.options>
		<!-- Run them with -Dgroups=slow -DexcludedGroups= -->
		<excludedGroups>slow</excludedGroups>
	</properties>

	<build>
		<plugins>
			<plugin>
				<groupId>io.spring.javaformat</groupId>
				<artifactId>spring-javaformat-maven-plugin</artifactId>
				<version>${spring-javaformat.version}</version>
				<executions>
					<execution>
						<phase>verify</phase>
						<goals>
							<goal>validate</goal>
						</goals>
					</execution>
				</executions>
			</plugin>
			<plugin>
				<artifactId>maven-compiler-plugin</artifactId>
				<configuration>
					<showWarnings>true</showWarnings>
					<compilerArgs>
						<arg>-XDcompilePolicy=simple</arg>
						<arg>--should-stop=ifError=FLOW</arg>
					</compilerArgs>
					<annotationProcessorPaths>
						<path>
							<groupId>com.google.errorprone</groupId>
							<artifactId>error_prone_core</artifactId>
							<version>${error-prone.version}</version>
						</path>
						<path>
							<groupId>com.uber.nullaway</groupId>
							<artifactId>nullaway</artifactId>
							<version>${nullaway.version}</version>
						</path>
					</annotationProcessorPaths>
				</configuration>
				<executions>
					<execution>
						<id>default-compile</id>
						<configuration>
							<compilerArgs combine.children="append">
								<arg>${error-prone.options} -Xep:NullAway:ERROR -Xep:RequireExplicitNullMarking:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:CustomContractAnnotations=org.springframework.lang.Contract</arg>
							</compilerArgs>
						</configuration>
					</execution>
					<execution>
						<id>default-testCompile</id>
						<configuration>
							<compilerArgs combine.children="append">
								<arg>${error-prone.options} -Xep:NullAway:OFF -Xep:RequireExplicitNullMarking:OFF -XepOpt:NullAway:OnlyNullMarked=true</arg>
							</compilerArgs>
						</configuration>
					</execution>
				</executions>
			</plugin>
		</plugins>
	</build>

	<profiles>
		<!-- Passes the flag to tests by another name: the starter refuses any bloom.* property that is no setting. -->
		<profile>
			<id>require-servers</id>
			<activation>
				<property>
					<name>bloom.test.require-servers</name>
				</property>
			</activation>
			<build>
				<pluginManagement>
					<plugins>
						<plugin>
							<artifactId>maven-surefire-plugin</artifactId>
							<configuration>
								<promoteUserPropertiesToSystemProperties>false</promoteUserPropertiesToSystemProperties>
								<systemPropertyVariables>
									<servers.required>${bloom.test.require-servers}</servers.required>
								</systemPropertyVariables>
							</configuration>
						</plugin>
						<plugin>
							<artifactId>maven-failsafe-plugin</artifactId>
							<configuration>
								<promoteUserPropertiesToSystemProperties>false</promoteUserPropertiesToSystemProperties>
								<systemPropertyVariables>
									<servers.required>${bloom.test.require-servers}</servers.required>
								</systemPropertyVariables>
							</configuration>
						</plugin>
					</plugins>
				</pluginManagement>
			</build>
		</profile>
		<!-- Run by .ci/release-check, which names that jar. -->
		<profile>
			<id>release-check</id>
			<activation>
				<property>
					<name>released.jar</name>
				</property>
			</activation>
			<build>
				<plugins>
					<plugin>
						<groupId>com.github.siom79.japicmp</groupId>
						<artifactId>japicmp-maven-plugin</artifactId>
						<version>0.27.0</version>
						<configuration>
							<oldVersion>
								<file>
									<path>${released.jar}</path>
								</file>
							</oldVersion>
							<parameter>
								<excludes>
									<exclude>dev.bloomstarter.internal</exclude>
								</excludes>
								<onlyModified>true</onlyModified>
								<breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
								<breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
								<!-- japicmp reports a new annotation attribute this way even if it has a default, so
									ReleasedAnnotationsTests judges those. The release has no public abstract class. -->
								<overrideCompatibilityChangeParameters>
									<overrideCompatibilityChangeParameter>
										<compatibilityChange>METHOD_ABSTRACT_ADDED_TO_CLASS</compatibilityChange>
										<binaryCompatible>true</binaryCompatible>
										<sourceCompatible>true</sourceCompatible>
										<semanticVersionLevel>MINOR</semanticVersionLevel>
									</overrideCompatibilityChangeParameter>
								</overrideCompatibilityChangeParameters>
							</parameter>
						</configuration>
						<executions>
							<execution>
								<phase>package</phase>
								<goals>
									<goal>cmp</goal>
								</goals>
							</execution>
						</executions>
					</plugin>
				</plugins>
			</build>
		</profile>
	</profiles>
</project>
