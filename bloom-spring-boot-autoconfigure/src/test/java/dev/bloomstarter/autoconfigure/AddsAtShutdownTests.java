package dev.bloomstarter.autoconfigure;

import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.annotation.BloomAdd;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.LastWriter;
import dev.bloomstarter.scenario.RedisScenario;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static org.assertj.core.api.Assertions.assertThat;

/** A bean that flushes its last rows while the application closes. */
class AddsAtShutdownTests extends BackendScenario {

	@ParameterizedTest
	@CsvSource({ "true, true", "true, false", "false, true", "false, false" })
	void theRowIsWrittenAndTheNextStartHasItsKey(boolean hasSource, boolean registryFirst) {
		ApplicationContextRunner plain = savedOn(Backend.MEMORY);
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

	// Spring has stopped the connection factory by then.
	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void anAddToRedisFailsAndItsRowIsNotWritten(boolean hasSource) {
		ApplicationContextRunner plain = on(Backend.REDIS).withPropertyValues(RedisScenario.CREATE);
		ApplicationContextRunner runner = hasSource ? sourced(plain, table) : plain;
		runner.withConfiguration(AutoConfigurations.of(BloomAnnotationAutoConfiguration.class))
			.withBean(Accounts.class, () -> new Accounts(table.rows))
			.withBean("buffer", Buffer.class)
			.run((context) -> {
				ready(context);
				context.getBean(Accounts.class).insert("early");
				context.getSourceApplicationContext()
					.getBeanFactory()
					.registerSingleton("last", new LastWriter(() -> context.getBean(Accounts.class).insert("last")));
			});
		assertThat(table.rows).contains("last").doesNotContain("flushed");
		runner.run((context) -> assertHolds(ready(context), List.of("early", "last")));
	}

	@ParameterizedTest
	@CsvSource({ "none, if-unclean", "file, never" })
	void anAddAfterTheLastSaveSucceedsAndTheNextStartReadsTheSource(String journal, String onRestore) {
		ApplicationContextRunner runner = sourced(
				savedOn(Backend.MEMORY, "journal.store=" + journal, "source.on-restore=" + onRestore), table);
		AtomicReference<BloomFilter> closed = new AtomicReference<>();
		runner.run((context) -> closed.set(ready(context)));
		assertThat(closed.get().add("late")).isTrue();
		table.rows.add("late");
		runner.run((context) -> {
			assertThat(status(context).snapshot().restore()).isEqualTo(SnapshotStatus.Restore.UNCLEAN);
			assertHolds(ready(context), table.rows);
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
