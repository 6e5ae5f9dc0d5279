package dev.bloomstarter.autoconfigure;

import java.util.List;
import java.util.Set;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.annotation.BloomAdd;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.autoconfigure.FilterContexts.KEYS;
import static dev.bloomstarter.autoconfigure.FilterContexts.assertHolds;
import static dev.bloomstarter.autoconfigure.FilterContexts.filter;
import static dev.bloomstarter.autoconfigure.FilterContexts.ready;
import static dev.bloomstarter.autoconfigure.FilterContexts.sourced;
import static org.assertj.core.api.Assertions.assertThat;

/** A bean that flushes its last rows while the application closes. */
class AddsAtShutdownTests extends BackendScenario {

	@ParameterizedTest
	@CsvSource({ "MEMORY, true, true", "MEMORY, true, false", "MEMORY, false, true", "MEMORY, false, false",
			"REDIS, true, true", "REDIS, true, false", "REDIS, false, true", "REDIS, false, false" })
	void theRowIsWrittenAndTheNextStartHasItsKey(Backend backend, boolean hasSource, boolean registryFirst) {
		ApplicationContextRunner plain = savedOn(backend).withPropertyValues(RedisScenario.CREATE);
		ApplicationContextRunner runner = hasSource ? sourced(plain, table) : plain;
		(registryFirst ? runner.withBean(FilterUser.class) : runner)
			.withConfiguration(AutoConfigurations.of(BloomAnnotationAutoConfiguration.class))
			.withBean(Accounts.class, () -> new Accounts(table.rows))
			.withBean("buffer", Buffer.class)
			.run((context) -> {
				List<String> created = List.of(context.getBeanFactory().getSingletonNames());
				assertThat(created.indexOf(BloomAutoConfiguration.REGISTRY) < created.indexOf("buffer"))
					.isEqualTo(registryFirst);
				ready(context);
				context.getBean(Accounts.class).insert("early");
			});
		assertThat(table.rows.contains("flushed")).as("the row was written").isTrue();
		runner.run((context) -> {
			assertThat(filter(context).isCertainlyAbsent("flushed")).isFalse();
			assertHolds(ready(context), List.of("early", "flushed"));
		});
	}

	record FilterUser(BloomFilter keys) {
	}

	static class Accounts {

		private final Set<Object> rows;

		Accounts(Set<Object> rows) {
			this.rows = rows;
		}

		@BloomAdd(filter = KEYS)
		public void insert(String key) {
			rows.add(key);
		}

	}

	record Buffer(Accounts accounts) implements AutoCloseable {

		@Override
		public void close() {
			accounts.insert("flushed");
		}

	}

}
