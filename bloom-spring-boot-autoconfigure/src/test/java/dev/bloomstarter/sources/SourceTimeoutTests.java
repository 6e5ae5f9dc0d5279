package dev.bloomstarter.sources;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.Observations.allReady;
import static dev.bloomstarter.scenario.Observations.eventually;
import static dev.bloomstarter.scenario.Observations.loggedWarnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** Sources that are slow or silent, and the connections that they hold. */
class SourceTimeoutTests extends BackendScenario {

	private static final String TIMEOUT = "source.timeout";

	@ParameterizedTest
	@CsvSource({ "MEMORY, POSTGRESQL", "MEMORY, MARIADB", "REDIS, POSTGRESQL", "REDIS, MARIADB" })
	void aLockedTableEndsTheLoadAndFreesItsConnection(Backend backend, Engine engine) throws SQLException {
		Database database = engine.newDatabase().execute("create table users (id int)", "insert into users values (7)");
		try (Connection locker = database.dataSource().getConnection(); Statement lock = locker.createStatement()) {
			locker.setAutoCommit(false);
			lock.execute((engine == Engine.MARIADB) ? "lock tables users write" : "lock table users");
			connected(on(backend, "source.sql=select id from users", TIMEOUT + "=400ms", "trust-adds=true"), database)
				.run((context) -> {
					assertTimesOutUnready(context);
					eventually(() -> assertThat(
							context.getBean(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections())
						.as("connections in use")
						.isZero());
					lock.execute((engine == Engine.MARIADB) ? "unlock tables" : "rollback");
					assertRecoversWith(context, List.of(7));
				});
		}
	}

	@ParameterizedTest
	@CsvSource({ "MEMORY, true", "MEMORY, false", "REDIS, true", "REDIS, false" })
	void aBeanThatHangsEndsTheLoad(Backend backend, boolean heedsInterrupts) {
		CompletableFuture<Void> recovery = new CompletableFuture<>();
		sourced(on(backend, TIMEOUT + "=300ms"), (sink) -> {
			sink.accept("first");
			if (heedsInterrupts) {
				recovery.get();
			}
			recovery.join();
			sink.accept("second");
		}).run((context) -> {
			try {
				assertTimesOutUnready(context);
			}
			finally {
				recovery.complete(null);
			}
			assertRecoversWith(context, List.of("first", "second"));
		});
	}

	@ParameterizedTest
	@EnumSource
	void aRebuildThatHangsFailsAndTheOldFilterServes(Backend backend) {
		sourced(on(backend, TIMEOUT + "=300ms"), table).run((context) -> {
			ready(context);
			table.hold();
			assertThatThrownBy(() -> rebuild(context)).hasMessageContaining(TIMEOUT);
			assertHolds(ready(context), ROWS);
			table.rows.add("later");
			table.release();
			rebuild(context);
			assertRecoversWith(context, List.of("row 0", "later"));
		});
	}

	@ParameterizedTest
	@EnumSource
	void aSlowSourceThatKeepsGivingKeysIsNotEnded(Backend backend, CapturedOutput output) {
		List<String> rows = keys("row ", 30);
		sourced(on(backend, TIMEOUT + "=700ms"), (sink) -> rows.forEach((row) -> {
			LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
			sink.accept(row);
		})).run((context) -> assertHolds(ready(context), rows));
		assertThat(loggedWarnings(output)).doesNotContain(TIMEOUT);
	}

	@ParameterizedTest
	@EnumSource
	void scansTakeTwoConnectionsOfTenAtMost(Backend backend) {
		assertThat(mostConnectionsOfTenScans(on(backend), 0.15)).isBetween(1, 2);
	}

	@ParameterizedTest
	@EnumSource
	void waitingForATurnDoesNotCountAsSilence(Backend backend, CapturedOutput output) {
		// The last two wait for four others each, which is longer than the time-out.
		ApplicationContextRunner runner = on(backend).withPropertyValues("bloom.defaults." + TIMEOUT + "=1200ms");
		assertThat(mostConnectionsOfTenScans(runner, 0.35)).isBetween(1, 2);
		assertThat(loggedWarnings(output)).doesNotContain(TIMEOUT);
	}

	private static int mostConnectionsOfTenScans(ApplicationContextRunner runner, double secondsEach) {
		WatchedPool pool = new WatchedPool();
		pool.setJdbcUrl(Engine.POSTGRESQL.newDatabase().url());
		runner.withBean(HikariDataSource.class, () -> pool)
			.withPropertyValues("bloom.defaults.trust-adds=true",
					"bloom.defaults.source.sql=select 'row' from pg_sleep(" + secondsEach + ")")
			.withPropertyValues(keys("other", 9).stream()
				.map((name) -> "bloom.filters." + name + ".expected-insertions=10000")
				.toArray(String[]::new))
			.run((context) -> {
				allReady(context);
				assertThat(registry(context).names()).hasSize(10)
					.allSatisfy((name) -> assertHolds(registry(context).get(name), List.of("row")));
			});
		return pool.most.get();
	}

	private static void assertTimesOutUnready(ApplicationContext context) {
		eventually(() -> {
			assertThat(status(context).source().lastError()).contains(TIMEOUT);
			assertThat(status(context).reason()).contains(TIMEOUT);
		});
		assertThat(filter(context).isCertainlyAbsent("not read yet")).isFalse();
	}

	private static void assertRecoversWith(ApplicationContext context, List<?> keys) {
		assertHolds(ready(context), keys);
		eventually(() -> assertThat(status(context).source().lastError()).isNull());
	}

	private static final class WatchedPool extends HikariDataSource {

		final AtomicInteger most = new AtomicInteger();

		@Override
		public Connection getConnection() throws SQLException {
			Connection connection = super.getConnection();
			most.accumulateAndGet(getHikariPoolMXBean().getActiveConnections(), Math::max);
			return connection;
		}

	}

}
