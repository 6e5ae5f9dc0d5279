package dev.bloomstarter;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

class ArchitectureTests {

	private static final String ROOT = "dev.bloomstarter";

	private static final JavaClasses CLASSES = new ClassFileImporter()
		.withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
		.importPackages(ROOT);

	@ParameterizedTest
	@CsvSource(delimiter = '|',
			textBlock = """
					~                 | java..
					~.internal.hash   | java.. ~ net.openhft.hashing
					~.internal.format | java.. ~ ~.internal.hash
					~.internal.core   | java.. ~ ~.internal.hash
					~.memory          | java.. CORE
					~.internal.http   | java.. ~ org.springframework.core.io org.springframework.util
					~.store           | java.. ~.internal.core ~.internal.http org.springframework.core.. org.springframework.util
					~.internal.support   | LIBRARIES com.sun.management ~
					~.internal.feed      | LIBRARIES BASE
					~.internal.source    | LIBRARIES ~ ~.internal.hash ~.internal.support ~.internal.feed
					~.internal.list      | LIBRARIES de.siegmar.fastcsv.reader ~ ~.store ~.internal.http ~.internal.support ~.internal.feed ~.internal.source
					~.internal.settings  | LIBRARIES CORE ~.memory ~.store ~.internal.source
					~.internal.snapshot  | LIBRARIES BASE ~.memory ~.store ~.internal.http ~.internal.feed ~.internal.source
					~.internal.load      | LIBRARIES BASE ~.internal.feed ~.internal.source ~.internal.tx
					~.internal.journal   | LIBRARIES BASE
					~.internal.engine    | LIBRARIES BASE ENGINE_PARTS ~.internal.journal
					~.internal.redis     | LIBRARIES BASE
					~.internal.stream    | LIBRARIES BASE ENGINE_PARTS ~.internal.engine ~.internal.redis ~.memory
					~.internal.shard     | LIBRARIES BASE ENGINE_PARTS ~.internal.engine ~.internal.redis
					~.internal.bean      | LIBRARIES BASE ENGINE_PARTS ~.memory ~.internal.engine ~.internal.health
					~.internal.jpa       | LIBRARIES jakarta.persistence ~ ~.jpa ~.internal.hash ~.internal.source ~.internal.support
					~.internal.health    | java.. ~
					~.jpa             | java..
					~.cli             | java.. picocli org.springframework.core.io org.springframework.util.. CORE ~.memory ~.store ~.internal.http ~.internal.support ~.internal.list
					~.annotation      | java..
					~.internal.tx     | LIBRARIES jakarta.. reactor.. ~.internal.core ~.internal.hash
					~.internal.advice | LIBRARIES jakarta.jms reactor.. ~ ~.annotation ~.internal.core ~.internal.hash ~.internal.support ~.internal.bean ~.internal.tx
					~.actuate         | LIBRARIES ~ ~.internal.health
					~.test            | LIBRARIES ~ ~.internal.settings ~.internal.bean
					""")
	void aPackageUsesOnly(String name, String allowed) {
		String packages = String.join(" ", name, "org.jspecify..", allowed);
		classes().that()
			.resideInAPackage(name.replace("~", ROOT))
			.should()
			.onlyDependOnClassesThat()
			.resideInAnyPackage(packages.replace("LIBRARIES", "java.. javax.. org.. io..")
				.replace("ENGINE_PARTS",
						"~.internal.feed ~.internal.source ~.internal.load ~.internal.snapshot ~.internal.tx")
				.replace("BASE", "CORE ~.internal.support ~.internal.settings")
				.replace("CORE", "~ ~.internal.hash ~.internal.format ~.internal.core")
				.replace("~", ROOT)
				.split(" ", -1))
			.allowEmptyShould(true)
			.check(CLASSES);
	}

	@Test
	void oneClassUsesTheHashingLibrary() {
		noClasses().that()
			.haveNameNotMatching(".*\\.LibraryHashes(\\$.*)?")
			.should()
			.dependOnClassesThat()
			.resideInAPackage("net.openhft..")
			.check(CLASSES);
	}

}
