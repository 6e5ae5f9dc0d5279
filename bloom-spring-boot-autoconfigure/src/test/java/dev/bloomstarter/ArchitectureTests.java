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
	@CsvSource(delimiter = '|', textBlock = """
			~                 | java..
			~.internal.hash   | java.. ~ net.openhft.hashing
			~.internal.format | java.. ~
			~.memory          | java.. ~ ~.internal.hash ~.internal.format
			~.store           | java.. org.springframework.core..
			~.internal.runtime | LIBRARIES ~ ~.internal.format ~.memory ~.store
			~.internal.redis  | LIBRARIES ~ ~.internal.hash ~.internal.format ~.memory ~.internal.runtime
			~.annotation      | LIBRARIES ~
			~.actuate         | LIBRARIES ~
			""")
	void aPackageUsesOnly(String name, String allowed) {
		String packages = String.join(" ", name, "org.jspecify..", allowed);
		classes().that()
			.resideInAPackage(name.replace("~", ROOT))
			.should()
			.onlyDependOnClassesThat()
			.resideInAnyPackage(
					packages.replace("LIBRARIES", "java.. javax.. org.. io..").replace("~", ROOT).split(" ", -1))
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
