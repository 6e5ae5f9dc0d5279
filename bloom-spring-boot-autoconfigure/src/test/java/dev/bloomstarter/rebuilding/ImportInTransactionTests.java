package dev.bloomstarter.rebuilding;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.Observations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionCallback;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

/** Resumes and rebuilds that are asked for before the rows are committed. */
class ImportInTransactionTests extends BackendScenario {

	private final Database database = Engine.POSTGRESQL.newDatabase()
		.execute("create table users (id text)", "insert into users values ('old')");

	private final DataSource dataSource = database.dataSource();

	private final JdbcTemplate jdbc = new JdbcTemplate(dataSource);

	private final TransactionTemplate transaction = new TransactionTemplate(
			new DataSourceTransactionManager(dataSource));

	private final AtomicInteger scans = new AtomicInteger();

	@ParameterizedTest
	@CsvSource({ "MEMORY, true", "MEMORY, false", "REDIS, true", "REDIS, false" })
	void theScanBeginsAfterTheTransaction(Backend backend, boolean commit) {
		application(backend).run((context) -> {
			importAndResume(context, commit);
			assertHolds(filter(context), commit ? List.of("old", "imported") : List.of("old"));
			assertThat(filter(context).mightContain("imported")).isEqualTo(commit);
		});
	}

	@Test
	void anotherInstanceDoesNotScanEarlierEither() {
		application(Backend.REDIS).run((other) -> application(Backend.REDIS).run((context) -> {
			ready(other);
			importAndResume(context, true);
			assertHolds(ready(other), List.of("old", "imported"));
		}));
	}

	@ParameterizedTest
	@EnumSource
	void waitingForAResumeInsideTheTransactionFailsWithTheCure(Backend backend) {
		application(backend).run((context) -> {
			ready(context);
			assertCannotBeAwaitedInside((status) -> {
				registry(context).suspend(KEYS);
				jdbc.execute("insert into users values ('imported')");
				return registry(context).resume(KEYS);
			});
			assertHolds(filter(context), List.of("old", "imported"));
		});
	}

	@Test
	void aRebuildInRedisWaitsForNoTransactionAndLosesNoneOfItsKeys() {
		with(application(Backend.REDIS), "expected-insertions=100000").run((context) -> {
			BloomFilter filter = ready(context);
			transaction.executeWithoutResult((status) -> {
				filter.addAll(LongStream.rangeClosed(1, 20_000).toArray());
				jdbc.execute("insert into users select generate_series(1, 20000)");
				registry(context).rebuild(KEYS).join();
				assertThat(filter.mightContainEach(List.of(1, 20_000))).containsOnly(true);
			});
			assertHolds(filter, List.of("old", 1, 10_000, 20_000));
		});
	}

	@Test
	void waitingForARebuildThatWaitsForTheTransactionFailsWithTheCure() {
		with(application(Backend.MEMORY), "expected-insertions=1000000", "false-positive-probability=0.01")
			.run((context) -> {
				BloomFilter filter = ready(context);
				assertCannotBeAwaitedInside((status) -> {
					filter.addAll(LongStream.rangeClosed(1, 131_073).toArray());
					jdbc.execute("insert into users select generate_series(1, 131073)");
					return registry(context).rebuild(KEYS);
				});
				assertHolds(filter, List.of("old", 1, 65_536, 131_073));
			});
	}

	private ApplicationContextRunner application(Backend backend) {
		return sourced(on(backend), (sink) -> {
			scans.incrementAndGet();
			jdbc.queryForList("select id from users", String.class).forEach(sink);
		});
	}

	private void importAndResume(ApplicationContext context, boolean commit) throws Exception {
		ready(context);
		int before = scans.get();
		transaction.execute((status) -> {
			registry(context).suspend(KEYS);
			jdbc.execute("insert into users values ('imported')");
			CompletableFuture<Void> resumed = registry(context).resume(KEYS);
			throughout(Duration.ofMillis(400), () -> {
				assertThat(scans).as("scans").hasValue(before);
				assertThat(filter(context).isCertainlyAbsent("imported")).isFalse();
			});
			if (!commit) {
				status.setRollbackOnly();
			}
			return resumed;
		}).get(30, TimeUnit.SECONDS);
	}

	private void assertCannotBeAwaitedInside(TransactionCallback<CompletableFuture<Void>> work) {
		assertTimeoutPreemptively(Observations.PATIENCE, () -> transaction.execute((status) -> {
			CompletableFuture<Void> load = work.doInTransaction(status);
			assertThatIllegalStateException().isThrownBy(load::join).withMessageContaining("after the transaction");
			assertThatIllegalStateException().isThrownBy(load::get).withMessageContaining("after the transaction");
			return load;
		}).join());
	}

}
