package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.FileSystemResource;
import org.springframework.test.util.ReflectionTestUtils;

import dev.bloomstarter.BloomFilterState;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs the README's Java and YAML. {@code .ci/install-check} runs its XML and commands.
 */
class ReadmeTests {

	private static final String IMPORTS = """
			import dev.bloomstarter.BloomFilter;
			import org.springframework.beans.factory.annotation.Qualifier;
			import org.springframework.stereotype.Service;
			""";

	@TempDir
	Path directory;

	@Test
	void hasNoSnippetThatNothingRuns() throws IOException {
		assertThat(Pattern.compile("(?s)```(\\w*)\\R.*?```").matcher(readme()).results().map((block) -> block.group(1)))
			.containsExactly("xml", "yaml", "java", "sh", "yaml");
	}

	@Test
	void theServiceKnowsWhatItAddedAndWhatTheTableHas() throws Exception {
		Path source = Files.writeString(directory.resolve("SignUps.java"), IMPORTS + snippets("java"));
		assertThat(ToolProvider.getSystemJavaCompiler()
			.run(null, null, null, "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString()))
			.isZero();
		Path yaml = Files.writeString(directory.resolve("application.yml"), snippets("yaml"));
		var settings = new YamlPropertySourceLoader().load("readme", new FileSystemResource(yaml)).get(0);
		Path schema = Files.writeString(directory.resolve("schema.sql"),
				"create table users as select 'old@example.com' as email, current_timestamp as created_at");
		try (URLClassLoader classes = new URLClassLoader(new URL[] { directory.toUri().toURL() },
				getClass().getClassLoader())) {
			ApplicationContextRunner runner = FilterContexts.empty()
				.withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class,
						DataSourceInitializationAutoConfiguration.class))
				.withInitializer((context) -> context.getEnvironment().getPropertySources().addLast(settings))
				.withPropertyValues("spring.sql.init.schema-locations=" + schema.toUri(),
						"bloom.filters.emails.snapshot.location=" + directory.resolve("emails.bloom"),
						"bloom.filters.emails.source.on-restore=always")
				.withBean("signUps", classes.loadClass("SignUps"));
			// The second run restores the snapshot and uses the catch-up query.
			for (boolean first : new boolean[] { true, false }) {
				runner.run((context) -> {
					Object signUps = context.getBean("signUps");
					FilterContexts.until(
							() -> FilterContexts.registry(context).status("emails").state() == BloomFilterState.READY);
					if (first) {
						ReflectionTestUtils.invokeMethod(signUps, "register", "new@example.com");
					}
					assertThat(Stream.of("old@example.com", "new@example.com", "other@example.com")
						.map((email) -> ReflectionTestUtils.<Boolean>invokeMethod(signUps, "mayBeTaken", email)))
						.containsExactly(true, true, false);
				});
			}
		}
	}

	private static String snippets(String language) throws IOException {
		return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
			.matcher(readme())
			.results()
			.map((block) -> block.group(1))
			.collect(Collectors.joining());
	}

	private static String readme() throws IOException {
		return Files.readString(Path.of("../README.md"));
	}

}
