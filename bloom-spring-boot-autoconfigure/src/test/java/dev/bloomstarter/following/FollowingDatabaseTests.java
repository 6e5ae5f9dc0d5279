package dev.bloomstarter.following;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.FilterContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

/** Following on real databases, by a change marker and by cursors of the user. */
class FollowingDatabaseTests extends BackendScenario {

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			POSTGRESQL | timestamptz | current_timestamp    |
			POSTGRESQL | timestamptz | current_timestamp    | select now() - interval '1 minute'
			POSTGRESQL | timestamp   | localtimestamp       | select localtimestamp - interval '1 minute'
			POSTGRESQL | bigint      | txid_current()       | select txid_snapshot_xmin(txid_current_snapshot())
			POSTGRESQL | numeric     | extract(epoch from now()) | select extract(epoch from now()) - 60
			MARIADB    | datetime    | current_timestamp    |
			MARIADB    | datetime(6) | utc_timestamp(6)     | select utc_timestamp(6) - interval 1 minute
			MARIADB    | bigint      | unix_timestamp()     | select unix_timestamp() - 60
			MARIADB    | varchar(30) | concat(now(), ' é')  | select concat(now() - interval 1 minute, ' é''; --')
			""")
	void aCursorOfEachKindOutlastsARestart(Engine engine, String type, String now, String cursor) {
		Database database = engine.newDatabase()
			.execute("create table users (email varchar(20), changed " + type + ")",
					"insert into users values ('old', null)");
		ApplicationContextRunner runner = connected(savedOn(Backend.MEMORY, "source.sql=select email from users",
				"source.catch-up-sql=select email from users where changed >= :since",
				"source.cursor-sql=" + Objects.toString(cursor, ""), "source.follow=1s", "max-staleness=0",
				"source.overlap=" + ((cursor != null) ? "0s" : "5m")), database);
		// A number is used from its second read on.
		runner.run((context) -> {
			assertHolds(ready(context), List.of("old"));
			filter(context).add("so that it is saved");
		});
		database.execute("insert into users values ('while down', " + now + ")");
		runner.run((context) -> {
			BloomFilter filter = ready(context);
			assertThat(status(context).source().keys()).as("keys of the catch-up").isEqualTo(1);
			database.execute("insert into users values ('new', " + now + ")");
			assertHolds(filter, List.of("old", "while down", "new"));
		});
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void aCursorThatGoesBackwardsForcesAFullScan(boolean whileRunning) {
		Database database = Engine.POSTGRESQL.newDatabase()
			.execute("create table users (email text, n int)", "insert into users values ('old', 10)");
		ApplicationContextRunner runner = connected(savedOn(Backend.MEMORY, "source.sql=select email from users",
				"source.catch-up-sql=select email from users where n > :since::int",
				"source.cursor-sql=select max(n)::text from users"), database);
		String restore = "delete from users; insert into users values ('restored', 9)";
		if (whileRunning) {
			with(runner, "source.follow=1s", "max-staleness=0").run((context) -> {
				BloomFilter filter = ready(context);
				database.execute(restore);
				assertThat(filter.mightContain("restored")).isTrue();
				assertHolds(ready(context), List.of("restored"));
			});
		}
		else {
			runner.run(FilterContexts::ready);
			database.execute("insert into users values ('new', 11)");
			runner.run((context) -> {
				assertHolds(ready(context), List.of("old", "new"));
				assertThat(status(context).source().keys()).as("keys of the catch-up").isEqualTo(1);
			});
			database.execute(restore);
			runner.run((context) -> assertHolds(ready(context), List.of("restored")));
		}
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			source.cursor-sql=select max(email) from users where false | not NULL
			source.cursor-sql=select 1, 2                                 | one value
			source.cursor-sql=select true                                 | Cast it
			source.cursor-sql=select repeat('x', 201)                     | 200 bytes
			source.catch-up-sql=select email from users where typo > :since | typo
			""")
	void aBadQueryKeepsItUnreadyAndSaysWhy(String setting, String reason) {
		exact(UsersTable.on(Engine.POSTGRESQL), "source.catch-up-sql=select email from users where now() >= :since",
				setting)
			.run((context) -> {
				until(() -> String.valueOf(status(context).reason()).contains(reason));
				assertThat(FilterContexts.filter(context).mightContain("missing")).isTrue();
			});
	}

	@ParameterizedTest
	@EnumSource(names = { "POSTGRESQL", "MARIADB" })
	void lookupsWorkWhileCallersHoldThePool(Engine engine) throws Exception {
		UsersTable users = UsersTable.in(engine.newDatabase(), engine).marked();
		exact(users).run((context) -> {
			BloomFilter filter = ready(context);
			HikariDataSource pool = context.getBean(HikariDataSource.class);
			for (int i = 1; i < pool.getMaximumPoolSize(); i++) {
				pool.getConnection();
			}
			assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isEqualTo(pool.getMaximumPoolSize());
			users.insert("new");
			assertHolds(filter, List.of("old", "new"));
			context.stop();
			assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isEqualTo(pool.getMaximumPoolSize() - 1);
		});
	}

	@ParameterizedTest
	@EnumSource(names = { "POSTGRESQL", "MARIADB" })
	void aDatabaseThatFreezesOrCrashesMakesItUnreadyForThatTime(Engine engine) throws Exception {
		try (DatabaseServer server = engine.start()) {
			UsersTable users = UsersTable.in(server.newDatabase(), engine).marked();
			exact(users, "source.follow=100ms", "max-staleness=1s").run((context) -> {
				BloomFilter filter = ready(context);
				server.freeze();
				until(() -> filter.mightContain("missing"));
				server.thaw();
				until(() -> !filter.mightContain("missing"));
				server.kill();
				until(() -> filter.mightContain("missing"));
				server.start();
				users.insert("new");

				until(() -> Arrays.equals(filter.mightContainEach(List.of("old", "new", "missing")),
						new boolean[] { true, true, false }));
			});
		}
	}

	@Test
	void aReplicaIsRefusedAndTheNamedPrimaryFollowed() throws Exception {
		UsersTable users = UsersTable.in(Engine.MARIADB.newDatabase(), Engine.MARIADB).marked();
		try (DatabaseServer replica = Engine.MARIADB.start("--read-only")) {
			Database copy = UsersTable.in(replica.newDatabase(), Engine.MARIADB).database();
			ApplicationContextRunner runner = on(Backend.MEMORY, users.settings("max-staleness=0"))
				.withBean("writes", HikariDataSource.class, users.database()::pool)
				.withBean("reads", HikariDataSource.class, copy::pool);
			assertThat(failure(runner, InvalidSettingException.class)).hasMessageContainingAll("source.data-source",
					"writes", "reads");
			assertThat(failure(with(runner, "source.data-source=typo"), InvalidSettingException.class))
				.hasMessageContainingAll("typo", "writes");
			with(runner, "source.data-source=reads")
				.run((context) -> until(() -> String.valueOf(status(context).reason()).contains("replica")));
			with(runner, "source.data-source=writes").run((context) -> {
				BloomFilter filter = ready(context);
				users.insert("new");
				assertHolds(filter, List.of("old", "new"));
			});
		}
	}

	private ApplicationContextRunner exact(UsersTable users, String... settings) {
		return with(connected(on(Backend.MEMORY, users.settings("max-staleness=0")), users.database()), settings);
	}

}
