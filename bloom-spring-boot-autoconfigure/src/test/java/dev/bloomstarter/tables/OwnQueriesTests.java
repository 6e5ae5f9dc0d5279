package dev.bloomstarter.tables;

import java.sql.Connection;
import java.time.ZoneOffset;
import java.util.List;
import java.util.TimeZone;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Table sources with the user's own queries, and the times and numbers that those
 * compare.
 */
class OwnQueriesTests extends TableScenario {

	private static final String[] QUERIES = { "source.sql=select email from users",
			"source.catch-up-sql=select email from users where changed >= :since", "source.follow=1h",
			"max-staleness=0" };

	private final TimeZone zone = TimeZone.getDefault();

	@AfterEach
	void restoreZone() {
		TimeZone.setDefault(zone);
	}

	@Test
	void aQueryAloneIsFollowedAndReadAfterACleanStop() {
		UsersTable users = UsersTable.on(Engine.POSTGRESQL);
		for (String trust : List.of("false", "true")) {
			ApplicationContextRunner runner = connected(
					savedOn(Backend.MEMORY, "source.sql=select email from users", "trust-adds=" + trust),
					users.database());
			runner.run(BackendScenario::loadAndSave);
			users.insert("while down " + trust);
			runner.run((context) -> {
				assertHolds(ready(context), List.of("while down " + trust));
				users.insert("beside " + trust);
				assertThat(status(context).staleness() == null).as("not followed").hasToString(trust);
				until(() -> trust.equals("true") || filter(context).mightContain("beside false"));
			});
		}
	}

	@Test
	void aNumberIsUsedOnlyOnceTheOverlapHasPassed() throws Exception {
		UsersTable users = new UsersTable(
				Engine.POSTGRESQL.newDatabase().execute("create table users (changed serial, email text)"),
				Engine.POSTGRESQL);
		users.insertMany("users", "old ", 50);
		try (Connection beforeStart = users.beginInsert("first late")) {
			users.insert("first early");
			connected(with(on(Backend.MEMORY, QUERIES), "source.cursor-sql=select max(changed) from users",
					"source.overlap=2s"), users.database())
				.run((context) -> {
					BloomFilter filter = ready(context);
					beforeStart.commit();
					assertHolds(filter, List.of("first late"));
					until(() -> rowsReadBy(context, () -> filter.mightContain("missing")) < 10);
					try (Connection open = users.beginInsert("late")) {
						users.insert("early");
						assertHolds(filter, List.of("early"));
						open.commit();
					}
					assertHolds(filter, List.of("late"));
				});
		}
	}

	@Test
	void theUsersCatchUpComesBeforeANamedTablesMarker() {
		UsersTable users = UsersTable.on(Engine.POSTGRESQL).marked();
		users.copyAs("next");
		users.insertMany("next", "next ", 3);
		exact(users, "source.catch-up-sql=select 'recent' where now() >= :since").run((context) -> {
			assertHolds(ready(context), List.of("old", "recent"));
			users.swapIn("next");
			assertSafeThenUseful(context, keys("next ", 3));
		});
	}

	@Test
	void rowsInTheZoneOfAPostgresServerAreFound() throws Exception {
		TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
		try (DatabaseServer server = Engine.POSTGRESQL.start("--timezone=America/New_York",
				"--log_timezone=America/New_York")) {
			Database database = server.newDatabase()
				.execute("create table users (email text, changed timestamp default now())");
			connected(on(Backend.MEMORY, QUERIES), database).run((context) -> {
				ready(context);
				// As psql has it.
				database.execute("set time zone 'America/New_York'; insert into users values ('server')");
				assertHolds(filter(context), List.of("server"));
				database.execute("alter role postgres set timezone = 'Pacific/Honolulu'",
						"set time zone 'Pacific/Honolulu'; insert into users values ('role')");
				assertHolds(filter(context), List.of("role"));
			});
		}
	}

	@ParameterizedTest
	@CsvSource({ "MARIADB, -07:00, &timezone=UTC", "MYSQL, +08:00, &serverTimezone=Asia/Shanghai",
			"MYSQL, -07:00, &connectionTimeZone=UTC&forceConnectionTimeZoneToSession=true" })
	void rowsInTheZoneOfAMySqlServerAreFound(Engine engine, ZoneOffset serverZone, String options) {
		TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
		try (DatabaseServer server = engine.start(serverZone)) {
			Database database = server.newDatabase()
				.execute("create table users (email varchar(20), changed datetime)");
			connected(on(Backend.MEMORY, QUERIES), new Database(database.url() + options)).run((context) -> {
				ready(context);
				database.execute(
						"insert into users values ('server', convert_tz(utc_timestamp(), '+00:00', @@global.time_zone)), ('utc', utc_timestamp())");
				assertHolds(filter(context), List.of("server", "utc"));
			});
		}
	}

	@ParameterizedTest
	@ValueSource(strings = { "UTC", "Asia/Tokyo", "America/Denver" })
	void aZonedColumnGivesTheSameRowsInAnyZone(String jvmZone) {
		TimeZone.setDefault(TimeZone.getTimeZone(jvmZone));
		Database database = Engine.POSTGRESQL.newDatabase()
			.execute(
					"create table users as select 'row ' || n as email, now() - n * interval '2 minutes' as changed from generate_series(0, 1000) n");
		connected(on(Backend.MEMORY, QUERIES), database).run((context) -> {
			BloomFilter filter = ready(context);
			assertThat(rowsReadBy(context, () -> filter.mightContain("missing"))).isEqualTo(3);
		});
	}

}
