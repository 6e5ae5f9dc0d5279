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
	<version>0.3.0</version>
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
		<oldest-boot.version>3.5.0</oldest-boot.version>
		<!-- The last Error Prone that runs on JDK 17. -->
		<error-prone.version>2.42.0</error-prone.version>
		<nullaway.version>0.14.4</nullaway.version>
		<spring-javaformat.version>0.0.48</spring-javaformat.version>
		<error-prone.options>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/target/.*</error-prone.options>
		<!-- Run them with -Dgroups=slow -DexcludedGroups= -->
		<excludedGroups>slow</excludedGroups>
		<!-- On a few cores, the optimising compiler costs the tests' JVMs more time than it saves. -->
		<argLine>-XX:TieredStopAtLevel=1</argLine>
		<!-- The console gets the failures and the totals. Stack traces and output are in target/*-reports. -->
		<tests.quiet>true</tests.quiet>
	</properties>

	<build>
		<pluginManagement>
			<plugins>
				<!-- These two make the POM that is installed: no parent, no build, no optional dependency, and the oldest
				Spring Boot. Gradle would lift an application to any newer version that a POM names. -->
				<plugin>
					<groupId>org.codehaus.mojo</groupId>
					<artifactId>flatten-maven-plugin</artifactId>
					<version>1.8.0</version>
					<configuration>
						<outputDirectory>${project.build.directory}</outputDirectory>
						<flattenedPomFilename>installed-pom.xml</flattenedPomFilename>
						<pomElements>
							<description>keep</description>
							<profiles>remove</profiles>
						</pomElements>
					</configuration>
					<executions>
						<execution>
							<phase>verify</phase>
							<goals>
								<goal>flatten</goal>
							</goals>
						</execution>
					</executions>
				</plugin>
				<plugin>
					<artifactId>maven-antrun-plugin</artifactId>
					<executions>
						<execution>
							<phase>verify</phase>
							<goals>
								<goal>run</goal>
							</goals>
							<configuration>
								<target>
									<replaceregexp file="${project.build.directory}/installed-pom.xml" flags="gs" replace=""
											match="\s*&lt;dependency>((?!&lt;/dependency>).)*?&lt;optional>true.*?&lt;/dependency>"/>
									<replaceregexp file="${project.build.directory}/installed-pom.xml" replace=""
											match="\s*&lt;licenses>\s*&lt;license\s*/>\s*&lt;/licenses>"/>
									<replaceregexp file="${project.build.directory}/installed-pom.xml" flags="g" replace="\1${oldest-boot.version}"
											match="(&lt;artifactId>spring-boot[-a-z]*&lt;/artifactId>\s*&lt;version>)[^&lt;]*"/>
								</target>
							</configuration>
						</execution>
					</executions>
				</plugin>
				<plugin>
					<artifactId>maven-surefire-plugin</artifactId>
					<configuration>
						<redirectTestOutputToFile>${tests.quiet}</redirectTestOutputToFile>
						<statelessTestsetInfoReporter>
							<disable>${tests.quiet}</disable>
						</statelessTestsetInfoReporter>
					</configuration>
				</plugin>
				<plugin>
					<artifactId>maven-failsafe-plugin</artifactId>
					<configuration>
						<redirectTestOutputToFile>${tests.quiet}</redirectTestOutputToFile>
						<statelessTestsetInfoReporter>
							<disable>${tests.quiet}</disable>
						</statelessTestsetInfoReporter>
					</configuration>
				</plugin>
			</plugins>
		</pluginManagement>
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
		<!-- The slow tests measure, and print their figures. -->
		<profile>
			<id>slow-tests</id>
			<activation>
				<property>
					<name>groups</name>
					<value>slow</value>
				</property>
			</activation>
			<properties>
				<argLine/>
				<tests.quiet>false</tests.quiet>
			</properties>
		</profile>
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
		<!-- Run by .ci/release-check, which names that jar. It holds the types that the user docs show, and those
			that their methods take or return, each with its nested types. -->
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
								<onlyModified>true</onlyModified>
								<breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
								<breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
							</parameter>
						</configuration>
						<executions>
							<!-- Applications implement or extend these, so they may gain no abstract method. -->
							<execution>
								<id>implemented</id>
								<phase>package</phase>
								<goals>
									<goal>cmp</goal>
								</goals>
								<configuration>
									<parameter>
										<includes>
											<include>dev.bloomstarter.BloomFilterSource</include>
											<include>dev.bloomstarter.BloomGuardBypass</include>
											<include>dev.bloomstarter.IncrementalBloomFilterSource</include>
											<include>dev.bloomstarter.TemplateBloomFilterSource</include>
											<include>dev.bloomstarter.actuate.BloomFilterMetrics</include>
											<include>dev.bloomstarter.actuate.BloomFiltersEndpoint</include>
											<include>dev.bloomstarter.actuate.BloomHealthIndicator</include>
											<include>dev.bloomstarter.store.SnapshotSlot</include>
											<include>dev.bloomstarter.store.SnapshotStore</include>
										</includes>
									</parameter>
								</configuration>
							</execution>
							<!-- Applications only call these, so they may gain methods and lose default bodies. -->
							<execution>
								<id>called</id>
								<phase>package</phase>
								<goals>
									<goal>cmp</goal>
								</goals>
								<configuration>
									<parameter>
										<includes>
											<include>dev.bloomstarter.BloomFilter</include>
											<include>dev.bloomstarter.BloomFilterAudit</include>
											<include>dev.bloomstarter.BloomFilterRegistry</include>
											<include>dev.bloomstarter.BloomFilterState</include>
											<include>dev.bloomstarter.BloomFilterStats</include>
											<include>dev.bloomstarter.BloomFilterStatus</include>
											<include>dev.bloomstarter.BloomFilterType</include>
											<include>dev.bloomstarter.BloomFilterUnavailableException</include>
											<include>dev.bloomstarter.BloomGuardCounts</include>
											<include>dev.bloomstarter.CountingBloomFilter</include>
											<include>dev.bloomstarter.HashAlgorithm</include>
											<include>dev.bloomstarter.InvalidSettingException</include>
											<include>dev.bloomstarter.InvalidSnapshotException</include>
											<include>dev.bloomstarter.JournalStatus</include>
											<include>dev.bloomstarter.SavedSnapshot</include>
											<include>dev.bloomstarter.SnapshotStatus</include>
											<include>dev.bloomstarter.SourceStatus</include>
											<include>dev.bloomstarter.TemplateStatus</include>
											<include>dev.bloomstarter.WritePause</include>
											<include>dev.bloomstarter.annotation.BloomAdd</include>
											<include>dev.bloomstarter.annotation.BloomGuard</include>
											<include>dev.bloomstarter.annotation.BloomOnce</include>
											<include>dev.bloomstarter.annotation.BloomRemove</include>
											<include>dev.bloomstarter.jpa.BloomKey</include>
											<include>dev.bloomstarter.memory.BloomFilterBuilder</include>
											<include>dev.bloomstarter.memory.BloomFilterLoader</include>
											<include>dev.bloomstarter.memory.BloomFilters</include>
											<include>dev.bloomstarter.store.StoredSnapshot</include>
											<include>dev.bloomstarter.test.AutoConfigureBloomFilters</include>
										</includes>
										<!-- Members that no user doc shows. -->
										<excludes>
											<exclude>dev.bloomstarter.BloomFilterAudit#NONE</exclude>
											<exclude>dev.bloomstarter.BloomFilterRegistry#getCounting(java.lang.String)</exclude>
											<exclude>dev.bloomstarter.BloomFilterRegistry#identify(java.lang.String,java.lang.Object)</exclude>
											<exclude>dev.bloomstarter.BloomFilterRegistry#isProbablyPresent(java.lang.String,java.lang.Object)</exclude>
										</excludes>
										<!-- The first is a new annotation attribute, which ReleasedAnnotationsTests judges. -->
										<overrideCompatibilityChangeParameters>
											<overrideCompatibilityChangeParameter>
												<compatibilityChange>METHOD_ABSTRACT_ADDED_TO_CLASS</compatibilityChange>
												<binaryCompatible>true</binaryCompatible>
												<sourceCompatible>true</sourceCompatible>
												<semanticVersionLevel>MINOR</semanticVersionLevel>
											</overrideCompatibilityChangeParameter>
											<overrideCompatibilityChangeParameter>
												<compatibilityChange>METHOD_ADDED_TO_INTERFACE</compatibilityChange>
												<binaryCompatible>true</binaryCompatible>
												<sourceCompatible>true</sourceCompatible>
												<semanticVersionLevel>MINOR</semanticVersionLevel>
											</overrideCompatibilityChangeParameter>
											<overrideCompatibilityChangeParameter>
												<compatibilityChange>METHOD_NOW_ABSTRACT</compatibilityChange>
												<binaryCompatible>true</binaryCompatible>
												<sourceCompatible>true</sourceCompatible>
												<semanticVersionLevel>MINOR</semanticVersionLevel>
											</overrideCompatibilityChangeParameter>
										</overrideCompatibilityChangeParameters>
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
