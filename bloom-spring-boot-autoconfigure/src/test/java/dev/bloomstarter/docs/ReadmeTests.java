package dev.bloomstarter.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

import dev.bloomstarter.scenario.Observations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.test.util.ReflectionTestUtils;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs the README's Java and YAML. {@code .ci/install-check} runs its XML and commands.
 */
class ReadmeTests {

	@TempDir
	Path directory;

	@Test
	void hasNoSnippetThatNothingRuns() throws IOException {
		assertThat(DocPage.read("README.md").languages()).containsExactly("xml", "yaml", "java", "sh");
	}

	@Test
	void theServiceKnowsWhatItAddedAndWhatTheTableHas() throws Exception {
		Path schema = Files.writeString(directory.resolve("schema.sql"),
				"create table users as select 'old@example.com' as email, current_timestamp as changed_at");
		ApplicationContextRunner runner = DocPage.read("README.md")
			.application(directory, "SignUps")
			.withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class,
					DataSourceInitializationAutoConfiguration.class))
			.withPropertyValues("spring.sql.init.schema-locations=" + schema.toUri());
		// The second run restores the snapshot and uses the catch-up query.
		for (boolean first : new boolean[] { true, false }) {
			runner.run((context) -> {
				Object signUps = context.getBean("SignUps");
				Observations.allReady(context);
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
