package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.autoconfigure.FilterProperties.JournalStore;
import dev.bloomstarter.internal.settings.TestSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.TemplateContexts.files;
import static dev.bloomstarter.scenario.TemplateContexts.template;
import static org.assertj.core.api.Assertions.assertThat;

/** Neither a template nor a user's test gets a journal, whatever its store. */
class NoJournalTests {

	@TempDir
	Path directory;

	@Test
	void aTemplateRefusesOneInRedis() {
		assertThat(failure(template(directory, "journal.store=redis"), InvalidSettingException.class))
			.hasMessageContainingAll("bloom.filters.keys.journal.store", "cannot keep a journal");
	}

	@ParameterizedTest
	@EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
	void aTestIgnoresIt(JournalStore store) throws IOException {
		inMemory("journal.store=" + store, "max-staleness=0", "snapshot.location=" + directory.resolve("keys.bloom"))
			.withBean(TestSettings.class, () -> new TestSettings(false, true))
			.run((context) -> {
				filter(context).add("key");
				assertHolds(filter(context), List.of("key"));
			});
		assertThat(files(directory)).isEmpty();
	}

}
