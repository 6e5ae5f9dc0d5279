package dev.bloomstarter.sources;

import java.nio.file.Path;
import java.sql.Wrapper;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.RedisScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.eventually;
import static dev.bloomstarter.scenario.Observations.loggedWarnings;
import static dev.bloomstarter.scenario.Observations.meter;
import static dev.bloomstarter.scenario.Observations.throughout;
import static dev.bloomstarter.scenario.Observations.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** Sources that fail, shrink or give odd keys, and how an operator hears of it. */
class SourceTroubleTests extends BackendScenario {

	private static final String FAILING = "bloom.filter.source.failing";

	private static final String NULLS = "bloom.filter.source.nulls";

	private static final String UNREADY_ADDS = "bloom.filter.adds.unready";

	private static final String EVERY_SECOND = "rebuild.cron=* * * * * *";

	private volatile List<String> rows = ROWS;

	@ParameterizedTest
	@CsvSource({ "MEMORY, 0", "MEMORY, 15", "REDIS, 0", "REDIS, 15" })
	void aScheduledRebuildThatFindsUnderATenthKeepsTheOldFilter(Backend backend, int left) {
		sourced(on(backend, EVERY_SECOND), (sink) -> rows.forEach(sink)).run((context) -> {
			ready(context);
			rows = ROWS.subList(0, left);
			eventually(() -> assertThat(status(context).source().lastError()).contains("a tenth"));
			assertHolds(ready(context), ROWS);
			assertDegraded(context, "a tenth");
			rebuild(context);
			assertHolds(filter(context), rows);
			assertAbsent(filter(context), ROWS.subList(left, ROWS.size()));
			eventually(() -> assertUp(context));
		});
	}

	@ParameterizedTest
	@EnumSource
	void aScheduledRebuildThatFindsAFifthGoesThrough(Backend backend) {
		sourced(on(backend, EVERY_SECOND), (sink) -> rows.forEach(sink)).run((context) -> {
			ready(context);
			rows = ROWS.subList(0, 40);
			eventually(() -> assertAbsent(filter(context), ROWS.subList(40, ROWS.size())));
			assertHolds(filter(context), rows);
			assertUp(context);
		});
	}

	@ParameterizedTest
	@EnumSource
	void aFailedRebuildShowsUntilOneWorks(Backend backend, CapturedOutput output) {
		sourced(on(backend), table).run((context) -> {
			ready(context);
			table.failing = true;
			assertThatThrownBy(() -> rebuild(context)).hasMessageContaining("the table is offline");
			eventually(() -> {
				assertThat(loggedWarnings(output)).contains("the table is offline");
				assertDegraded(context, "the table is offline");
				assertThat(warnings(context)).contains("the table is offline");
				assertThat(meter(context, FAILING)).isEqualTo(1);
			});
			// Redis's polls find the shards whole, which is no cure.
			throughout(Duration.ofMillis(200), () -> assertDegraded(context, "the table is offline"));
			assertHolds(ready(context), ROWS);
			table.failing = false;
			rebuild(context);
			eventually(() -> {
				assertUp(context);
				assertThat(warnings(context)).isEmpty();
				assertThat(meter(context, FAILING)).isZero();
			});
		});
	}

	@Test
	void aFailingSourceHasAnAlertRule() {
		assertThat(Path.of("../docs/prometheus-rules.yml")).content()
			.containsSubsequence("alert: BloomFilterSourceFailing", FAILING.replace('.', '_'));
	}

	@ParameterizedTest
	@EnumSource
	void aSourceThatGivesOnlyNullShows(Backend backend, CapturedOutput output) {
		Database database = Engine.POSTGRESQL.newDatabase()
			.execute("create table users as select generate_series(1, 7) as id, null::text as email");
		connected(on(backend, "source.sql=select email from users"), database).run((context) -> {
			eventually(() -> {
				assertThat(warnings(context)).contains("NULL");
				assertThat(loggedWarnings(output)).contains("NULL");
				assertThat(meter(context, NULLS)).isEqualTo(7);
			});
			database.execute("update users set email = 'user ' || id where id > 2");
			rebuild(context);
			assertThat(meter(context, NULLS)).isEqualTo(2);
			database.execute("update users set email = 'user ' || id");
			rebuild(context);
			assertThat(meter(context, NULLS)).isZero();
			assertThat(warnings(context)).isEmpty();
			assertHolds(filter(context), List.of("user 1", "user 7"));
		});
	}

	@ParameterizedTest
	@CsvSource({ "MEMORY, standard,", "MEMORY, windowed, 1h", "REDIS, standard," })
	void tenTimesTheCapacityIsLoggedUnasked(Backend backend, String type, String window, CapturedOutput output) {
		ApplicationContextRunner runner = on(backend, "type=" + type, "expected-insertions=1000",
				"false-positive-probability=0.01")
			.withPropertyValues(RedisScenario.CREATE);
		((window != null) ? with(runner, "window=" + window) : runner).run((context) -> {
			ready(context).addAll(keys("fits ", 900));
			assertThat(warnings(context)).isEmpty();
			filter(context).addAll(keys("too many ", 9100));
			eventually(() -> assertThat(loggedWarnings(output)).contains("over capacity"));
			eventually(() -> {
				assertThat(warnings(context)).contains("over capacity");
				assertThat(meter(context, "bloom.filter.capacity.used")).isGreaterThan(3);
			});
		});
	}

	@ParameterizedTest
	@CsvSource({ "MEMORY, maybe, 25", "MEMORY, best-effort, 0", "REDIS, maybe, 25", "REDIS, best-effort, 0" })
	void addsThatAnswerFalseOnlyForBeingUnreadyAreCounted(Backend backend, String policy, int count) {
		sourced(on(backend, "when-unready=" + policy), table.hold()).run((context) -> {
			table.awaitScanPassed();
			BloomFilter filter = filter(context);
			assertThat(filter.add("single")).isEqualTo(count == 0);
			filter.add(1L);
			filter.addAll(keys("all ", 10));
			filter.addEach(keys("each ", 10));
			filter.addAll(new long[] { 2, 3, 4 });
			assertThat(meter(context, UNREADY_ADDS)).isEqualTo(count);
			assertThat(filter.add("single")).isFalse();
			assertThat(meter(context, UNREADY_ADDS)).as("after a true repeat").isEqualTo(count);
			table.release();
			assertThat(ready(context).addEach(List.of("fresh", "fresh"))).containsExactly(true, false);
			assertThat(meter(context, UNREADY_ADDS)).as("once ready").isEqualTo(count);
		});
	}

	@ParameterizedTest
	@CsvSource({ "MEMORY, uniqueidentifier, true", "REDIS, uniqueidentifier, true", "MEMORY, char, false" })
	void aUniqueIdentifierInUpperCaseIsTheSameKeyAsItsUuid(Backend backend, String typeName, boolean same) {
		UUID id = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
		String text = id.toString().toUpperCase(Locale.ROOT);
		on(backend, "source.sql=select cast('" + text + "' as char(36))")
			.withBean(DataSource.class,
					() -> namingColumnTypes(DataSource.class, new DriverManagerDataSource("jdbc:h2:mem:"), typeName))
			.run((context) -> {
				assertHolds(ready(context), List.of(text));
				assertThat(filter(context).mightContain(id)).as("found by its UUID").isEqualTo(same);
			});
	}

	/**
	 * Wraps a JDBC object, and all that it leads to, as SQL Server's driver names types.
	 */
	private static <T> T namingColumnTypes(Class<T> type, Object target, String typeName) {
		return intercepted(type, target, (call) -> {
			Class<?> returned = call.getMethod().getReturnType();
			Object result = call.getMethod().getName().equals("getColumnTypeName") ? typeName : call.proceed();
			return (result != null && Wrapper.class.isAssignableFrom(returned))
					? namingColumnTypes(returned, result, typeName) : result;
		});
	}

}
