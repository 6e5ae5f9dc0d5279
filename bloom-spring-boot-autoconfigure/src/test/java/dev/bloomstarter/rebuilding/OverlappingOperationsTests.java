package dev.bloomstarter.rebuilding;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.LastWriter;
import dev.bloomstarter.scenario.Observations;
import dev.bloomstarter.store.SnapshotStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** Operations that begin before another has ended. */
class OverlappingOperationsTests extends BackendScenario {

	@ParameterizedTest
	@EnumSource
	void aResumeAtTheCommitLeavesALaterSuspensionAlone(Backend backend) {
		TransactionTemplate transaction = new TransactionTemplate(
				new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
		sourced(on(backend), table).run((context) -> {
			ready(context);
			registry(context).suspend(KEYS);
			List<CompletableFuture<Void>> resumed = new ArrayList<>();
			transaction.executeWithoutResult((open) -> {
				resumed.add(registry(context).resume(KEYS));
				registry(context).suspend(KEYS);
			});
			assertThat(resumed.get(0)).isCancelled();
			assertThat(status(context).state()).isEqualTo(BloomFilterState.SUSPENDED);
		});
	}

	@Test
	void aCallbackMayWaitForAnotherFiltersRebuild() {
		HikariDataSource pool = new Database("jdbc:h2:mem:").pool();
		pool.setMaximumPoolSize(5);
		on(Backend.MEMORY).withBean(HikariDataSource.class, () -> pool)
			.withPropertyValues("bloom.defaults.source.sql=select x from system_range(1, 5000)",
					"bloom.filters.other.expected-insertions=10000")
			.run((context) -> {
				Observations.allReady(context);
				registry(context).rebuild(KEYS)
					.thenRun(() -> registry(context).rebuild("other").join())
					.get(30, TimeUnit.SECONDS);
				assertHolds(filter(context), List.of(1, 5000));
			});
	}

	@Test
	void aBuildWaitsForAnAddThatAClosingInstanceMakes() {
		ApplicationContextRunner runner = sourced(on(Backend.REDIS), table)
			.withPropertyValues("bloom.defaults.rebuild.grace=1500ms");
		runner.run((staying) -> {
			ready(staying);
			AtomicReference<BloomFilter> closing = new AtomicReference<>();
			AtomicReference<CompletableFuture<Void>> rebuild = new AtomicReference<>();
			runner.withBean(LastWriter.class, () -> new LastWriter(() -> {
				closing.get().add("late");
				rebuild.set(registry(staying).rebuild(KEYS));
				await().during(Duration.ofMillis(300)).until(() -> table.scans.get() == 1);
				table.rows.add("late");
			})).run((leaving) -> closing.set(ready(leaving)));
			assertThat(table.rows).contains("late");
			rebuild.get().join();
			assertHolds(ready(staying), table.rows);
		});
	}

	@Test
	void anErrorInOneSaveAtShutdownDoesNotCostTheLast() {
		AtomicBoolean failing = new AtomicBoolean();
		ApplicationContextRunner runner = savedOn(Backend.MEMORY);
		runner.withBean(SnapshotStore.class, () -> storeThat(KEYS, (call) -> {
			if (call.getMethod().getName().equals("write") && failing.getAndSet(false)) {
				throw new OutOfMemoryError("once");
			}
			return call.proceed();
		})).run((context) -> failing.set(filter(context).add("key")));
		assertThat(failing).isFalse();
		runner.run((context) -> assertHolds(filter(context), List.of("key")));
	}

}
