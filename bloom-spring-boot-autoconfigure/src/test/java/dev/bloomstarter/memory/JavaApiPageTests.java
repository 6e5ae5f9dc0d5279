package dev.bloomstarter.memory;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;

/** Runs the examples of {@code docs/java-api.md}, and checks the results they state. */
class JavaApiPageTests {

	private static final Pattern EXAMPLE = Pattern.compile("(?s)```java\\R(.*?)```");

	private static final Pattern STATED_RESULT = Pattern.compile("(?m)^(.+); +// (true|false|\\d+)\\b.*$");

	private static final String PROGRAM = """
			import java.io.*;
			import java.math.*;
			import java.nio.file.*;
			import java.util.*;
			import dev.bloomstarter.*;
			import dev.bloomstarter.memory.*;
			class Examples {
			public static void main(String[] args) throws Exception {
			EXAMPLES
			}
			}
			""";

	@Test
	void examplesGiveTheStatedResults(@TempDir Path directory) throws Exception {
		String examples = EXAMPLE.matcher(Files.readString(Path.of("../docs/java-api.md")))
			.results()
			.map((example) -> example.group(1).replace("ß", "\\u00DF"))
			.collect(Collectors.joining());
		List<String> stated = STATED_RESULT.matcher(examples).results().map((line) -> line.group(2)).toList();
		Path program = Files.writeString(directory.resolve("Examples.java"),
				PROGRAM.replace("EXAMPLES", STATED_RESULT.matcher(examples).replaceAll("System.out.println($1);")));
		assertThat(ChildJvm.run(directory, program.toString()).lines()).isNotEmpty().containsExactlyElementsOf(stated);
	}

}
