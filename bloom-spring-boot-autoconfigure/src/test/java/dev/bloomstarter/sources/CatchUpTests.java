package dev.bloomstarter.sources;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Consumer;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.IncrementalBloomFilterSource;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static dev.bloomstarter.scenario.Observations.eventually;
import static dev.bloomstarter.scenario.Observations.loggedWarnings;
import static dev.bloomstarter.scenario.Observations.warnings;
import static org.assertj.core.api.Assertions.assertThat;

/** Rows that were written while the filter was not there to see them. */
class CatchUpTests extends BackendScenario {

	private static final String ALL = "source.sql=select id from users";

	private static final String RECENT = "source.catch-up-sql=select id from users where changed_at >= :since";

	private static final String INSERT_NEW = "insert into users values ('new', current_timestamp)";

	private static final List<String> BOTH = List.of("old", "new");

	@ParameterizedTest
	@EnumSource(names = { "POSTGRESQL", "MARIADB" })
	void aQueryCatchesUpAfterACleanStop(Engine engine) {
		Database database = withOldRow(engine.newDatabase(), "timestamp");
		ApplicationContextRunner runner = connected(savedOn(Backend.MEMORY, ALL, RECENT), database);
		runner.run(FilterContexts::ready);
		database.execute(INSERT_NEW);
		runner.run(CatchUpTests::assertCaughtUpWithoutAFullScan);
	}

	@Test
	void aRunWithAReadOnlySnapshotLeavesNoGap() {
		Database database = withOldRow(Engine.POSTGRESQL.newDatabase(), "timestamptz");
		ApplicationContextRunner runner = connected(savedOn(Backend.MEMORY, ALL, RECENT), database);
		runner.run(FilterContexts::ready);
		with(runner, "snapshot.read-only=true").run((context) -> {
			ready(context).add("new");
			database.execute(INSERT_NEW);
		});
		runner.run(CatchUpTests::assertCaughtUpWithoutAFullScan);
	}

	@ParameterizedTest
	@ValueSource(classes = { DeclaredAsIncremental.class, DeclaredAsPlain.class })
	void aBeanCatchesUpAfterACleanStopAndNothingIsAbsentBefore(Class<?> declaration) {
		TableSource recent = new TableSource(List.of());
		ApplicationContextRunner runner = savedOn(Backend.MEMORY)
			.withBean(Tables.class, () -> new Tables(table, recent))
			.withUserConfiguration(declaration)
			.withBean(EarlyLookup.class);
		runner.run(FilterContexts::ready);
		recent.hold().rows.add("new");
		runner.run((context) -> {
			assertThat(context.getBean(EarlyLookup.class).found).as("found while beans are created").isTrue();
			recent.awaitScanPassed();
			assertThat(filter(context).isCertainlyAbsent("not read yet")).isFalse();
			recent.release();
			assertHolds(ready(context), List.of("row 0", "new"));
			assertThat(table.scans).as("full scans").hasValue(1);
		});
	}

	@ParameterizedTest
	@ValueSource(strings = { "if-unclean", "never" })
	void onRestoreStillSparesTheCatchUp(String onRestore) {
		Database database = withOldRow(Engine.POSTGRESQL.newDatabase(), "timestamptz");
		ApplicationContextRunner runner = connected(
				savedOn(Backend.MEMORY, ALL, RECENT, "source.on-restore=" + onRestore, "trust-adds=true"), database);
		runner.run(FilterContexts::ready);
		database.execute(INSERT_NEW);
		runner.run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertHolds(filter(context), List.of("old"));
			assertAbsent(filter(context), List.of("new"));
		});
	}

	@ParameterizedTest
	@CsvSource({ "MARIADB, -07:00, timestamp, current_timestamp", "MARIADB, -07:00, datetime, current_timestamp",
			"MARIADB, +09:00, timestamp, current_timestamp", "MARIADB, +09:00, datetime, current_timestamp",
			"MARIADB, +09:00, datetime, utc_timestamp", "POSTGRESQL, -07:00, timestamp, current_timestamp",
			"POSTGRESQL, -07:00, timestamptz, current_timestamp", "POSTGRESQL, +09:00, timestamp, current_timestamp",
			"POSTGRESQL, +09:00, timestamp, now() at time zone 'UTC'" })
	void aDatabaseInAnotherTimeZoneLosesNoRows(Engine engine, ZoneOffset zone, String columnType, String now) {
		TimeZone jvmZone = TimeZone.getDefault();
		TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
		try (DatabaseServer server = engine.start(zone)) {
			Database database = withOldRow(server.newDatabase(), columnType);
			ApplicationContextRunner runner = savedOn(Backend.MEMORY, ALL, RECENT).withBean(HikariDataSource.class,
					() -> poolIn(zone, engine, database));
			runner.run((context) -> {
				loadAndSave(context);
				String crashed = afterACrashNow();
				new JdbcTemplate(context.getBean(DataSource.class))
					.execute("insert into users values ('new', " + now + ")");
				with(runner, crashed).run(CatchUpTests::assertCaughtUpWithoutAFullScan);
			});
		}
		finally {
			TimeZone.setDefault(jvmZone);
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "POSTGRESQL", "MARIADB" })
	void aBrokenCatchUpQueryShowsAtTheFirstStart(Engine engine, CapturedOutput output) {
		withATypo(withOldRow(engine.newDatabase(), "timestamp")).run((context) -> {
			assertHolds(ready(context), List.of("old"));
			eventually(() -> {
				assertThat(warnings(context)).contains("catch-up-sql");
				assertThat(loggedWarnings(output)).contains("catch-up-sql");
			});
		});
	}

	@ParameterizedTest
	@EnumSource(names = { "POSTGRESQL", "MARIADB" })
	void aFullScanStandsInForABrokenCatchUpQuery(Engine engine) {
		Database database = withOldRow(engine.newDatabase(), "timestamp");
		withATypo(database).run((context) -> {
			loadAndSave(context);
			String crashed = afterACrashNow();
			database.execute(INSERT_NEW);
			with(withATypo(database), crashed).run((restarted) -> {
				eventually(() -> assertThat(status(restarted).state()).isEqualTo(BloomFilterState.READY));
				assertHolds(filter(restarted), BOTH);
				eventually(() -> assertThat(warnings(restarted)).contains("catch-up-sql"));
			});
		});
	}

	private ApplicationContextRunner withATypo(Database database) {
		return connected(savedOn(Backend.MEMORY, ALL, RECENT.replace("changed_at", "chnaged_at"), "trust-adds=true"),
				database);
	}

	private static Database withOldRow(Database database, String timeType) {
		return database.execute("create table users (id varchar(20), changed_at " + timeType + ")",
				"insert into users values ('old', current_timestamp - interval '2' day)");
	}

	// PostgreSQL's driver overrides the server's zone, so an application sets it again.
	private static HikariDataSource poolIn(ZoneOffset zone, Engine engine, Database database) {
		HikariDataSource pool = database.pool();
		if (engine == Engine.POSTGRESQL) {
			pool.setConnectionInitSql("set time zone interval '" + zone + "' hour to minute");
		}
		return pool;
	}

	private static void assertCaughtUpWithoutAFullScan(ApplicationContext context) {
		assertHolds(ready(context), BOTH);
		assertThat(status(context).source().keys()).as("keys read").isEqualTo(1);
	}

	record Tables(TableSource all, TableSource recent) {

		IncrementalBloomFilterSource source() {
			return new IncrementalBloomFilterSource() {

				@Override
				public void forEachKey(Consumer<Object> sink) throws Exception {
					all.forEachKey(sink);
				}

				@Override
				public void forEachKeySince(Instant since, Consumer<Object> sink) throws Exception {
					recent.forEachKey(sink);
				}

			};
		}

	}

	static class DeclaredAsIncremental {

		@Bean
		IncrementalBloomFilterSource keysSource(Tables tables) {
			return tables.source();
		}

	}

	static class DeclaredAsPlain {

		@Bean
		BloomFilterSource keysSource(Tables tables) {
			return tables.source();
		}

	}

	static class EarlyLookup {

		final boolean found;

		EarlyLookup(BloomFilter keys) {
			this.found = keys.mightContain("new");
		}

	}

}
