package dev.bloomstarter.tables;

import java.sql.Connection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** What only PostgreSQL can do to a table, and what only its marker can do. */
class PostgresTableTests extends TableScenario {

	private final UsersTable users = UsersTable.on(Engine.POSTGRESQL);

	@Test
	void eachRowIsReadOnceBesideAnOpenTransaction() throws Exception {
		exact(users.marked()).run((context) -> {
			BloomFilter filter = ready(context);
			try (Connection open = users
				.begin("savepoint inner_work; insert into users values ('late'); release inner_work")) {
				assertThat(rowsReadBy(context, () -> keys("row ", 20).forEach((key) -> {
					users.insert(key);
					assertHolds(filter, List.of(key));
				}))).isEqualTo(20);
				assertAbsent(filter, List.of("late"));
				open.commit();
			}
			assertThat(rowsReadBy(context, () -> assertHolds(filter, List.of("late")))).isOne();
		});
	}

	@Test
	void anIdleReadIsOneStatementAndAShortBoundIsKeptOnDemand() throws Exception {
		try (DatabaseServer server = Engine.POSTGRESQL.start("--autovacuum=off",
				"--shared_preload_libraries=pg_stat_statements")) {
			UsersTable idle = UsersTable
				.in(server.newDatabase().execute("create extension pg_stat_statements"), Engine.POSTGRESQL)
				.marked();
			JdbcTemplate jdbc = idle.database().jdbc();
			String statements = "select sum(calls) from pg_stat_statements where query !~* 'pg_stat_statements|^set (application_name|extra_float)'";
			exact(idle).run((context) -> {
				assertAbsent(ready(context), List.of("missing"));
				until(() -> context.getBean(HikariDataSource.class).getHikariPoolMXBean().getTotalConnections() == 10);
				long before = jdbc.queryForObject(statements, Long.class);
				assertAbsent(filter(context), keys("missing ", 100));
				assertThat(jdbc.queryForObject(statements, Long.class) - before).isEqualTo(100);
			});
			exact(idle, "max-staleness=50ms").run((context) -> {
				BloomFilter filter = ready(context);
				long before = status(context).source().reads();
				long start = System.nanoTime();
				IntStream.range(0, 4).parallel().forEach((caller) -> {
					while (System.nanoTime() - start < 500_000_000) {
						assertThat(filter.mightContain("missing")).isFalse();
					}
				});
				assertThat(status(context).source().reads() - before).isBetween(1L,
						(System.nanoTime() - start) / 50_000_000 + 3);
				idle.insert("new");
				long committed = System.nanoTime();
				until(() -> System.nanoTime() - committed > 50_000_000);
				assertHolds(filter, List.of("new"));
			});
		}
	}

	@ParameterizedTest
	@ValueSource(strings = { "alter table users disable trigger user; insert into users values ('unmarked')",
			"alter table users disable trigger user; insert into users values ('unmarked'); alter table users enable always trigger bloom_changed_email",
			"set session_replication_role = replica; insert into users values ('unmarked')",
			"alter table users enable trigger bloom_changed_email; set session_replication_role = replica; insert into users values ('unmarked')",
			"alter table users alter email type text using 'unmarked'",
			"create table child () inherits (users); insert into child values ('unmarked')" })
	void rowsThatGoRoundTheTriggerAreFound(String statements) {
		exact(users.marked()).run((context) -> {
			ready(context);
			users.database()
				.execute(statements.replace("alter table users alter",
						"drop trigger bloom_changed_email on users; alter table users alter"));
			assertSafeThenUseful(context, List.of("unmarked"));
		});
	}

	@Test
	void aKeyThatAnotherTriggerSetsGetsAMarkerForAllColumns() {
		users.marked()
			.database()
			.execute("alter table users add name text",
					"create function derive() returns trigger language plpgsql as 'begin new.email = new.name; return new; end'",
					"create trigger derive before update on users for each row execute function derive()");
		exact(users).run((context) -> {
			ready(context);
			users.database().execute("update users set name = 'before'");
			assertHolds(filter(context), List.of("before"));
			users.migrate(context);
			assertSafeThenUseful(context, List.of("before"));
			users.database().execute("update users set name = 'after'");
			assertHolds(filter(context), List.of("after"));
			assertThat(status(context).source().migration()).isNull();
		});
	}

	@ParameterizedTest
	@ValueSource(strings = { "source.table=users,source.column=email", "source.sql=select email from users",
			"source.sql=select email from users,trust-adds=true" })
	void rowsThatAPolicyHidesKeepItUnready(String settings) {
		String role = "reader_" + UUID.randomUUID().toString().replace("-", "");
		users.database()
			.execute("create role " + role + " login", "grant select on users to " + role,
					"alter table users enable row level security");
		connected(on(Backend.MEMORY, settings.split(",", -1)),
				new Database(users.database().url().replace("user=postgres", "user=" + role)))
			.run((context) -> {
				assertUnavailable(context, "row-level security", "BYPASSRLS");
				users.database().execute("alter role " + role + " bypassrls");
				assertSafeThenUseful(context, List.of("old"));
			});
	}

	@Test
	void theCrashOfOneBackendEndsTheCursor() throws Exception {
		try (DatabaseServer server = Engine.POSTGRESQL.start()) {
			UsersTable crashing = UsersTable.in(server.newDatabase(), Engine.POSTGRESQL).marked();
			ApplicationContextRunner runner = exact(crashing, "snapshot.location=" + directory.resolve("keys.bloom"));
			runner.run(BackendScenario::loadAndSave);
			runner.run(
					(context) -> assertThat(rowsReadBy(context, () -> ready(context)) + status(context).source().keys())
						.isZero());
			try (Connection victim = crashing.begin("select 1")) {
				server.killChild(victim.unwrap(PGConnection.class).getBackendPID());
			}
			await().ignoreExceptions()
				.until(() -> crashing.database()
					.jdbc()
					.queryForObject("select pg_stat_get_bgwriter_stat_reset_time() > pg_postmaster_start_time()",
							Boolean.class));
			runner.run((context) -> {
				ready(context);
				assertThat(status(context).source().keys()).as("keys of a full scan").isOne();
			});
		}
	}

	@Test
	void aHandWrittenCursorOfTransactionIdsEndsWithAFailover() throws Exception {
		try (DatabaseServer server = Engine.POSTGRESQL.start()) {
			Database database = server.newDatabase()
				.execute("create table users (email text, tx xid8 default pg_current_xact_id())");
			ApplicationContextRunner runner = connected(savedOn(Backend.MEMORY, "source.sql=select email from users",
					"source.catch-up-sql=select email from users where tx >= cast(:since as xid8)",
					"source.cursor-sql=select pg_snapshot_xmin(pg_current_snapshot())::text"), database);
			server.leaveStandbyBehind();
			keys("lost ", 10).forEach((key) -> database.jdbc().update("insert into users values (?)", key));
			runner.run(BackendScenario::loadAndSave);
			server.failOver();
			keys("new ", 20).forEach((key) -> database.jdbc().update("insert into users values (?)", key));
			runner.run((context) -> assertSafeThenUseful(context, keys("new ", 20)));
		}
	}

	@Test
	void aLogicalSubscriberIsFollowed() throws Exception {
		try (DatabaseServer server = Engine.POSTGRESQL.start("--wal_level=logical")) {
			UsersTable publisher = UsersTable.in(server.newDatabase(), Engine.POSTGRESQL);
			UsersTable subscriber = UsersTable.in(server.newDatabase(), Engine.POSTGRESQL).marked();
			publisher.database()
				.execute("create publication everything for table users",
						"select pg_create_logical_replication_slot('copy', 'pgoutput')");
			subscriber.database()
				.execute(
						"create subscription copy connection '" + publisher.database().url().substring("jdbc:".length())
								+ "' publication everything with (create_slot = false, copy_data = false)");
			exact(subscriber).run((context) -> {
				ready(context);
				publisher.database()
					.execute("insert into users values ('new'); update users set email = 'edited' where email = 'old'");
				until(() -> subscriber.database().jdbc().queryForObject("select count(*) from users", Long.class) == 2);
				assertHolds(filter(context), List.of("new", "edited"));
			});
		}
	}

	@Test
	void aRowThatKeepsGettingNewMarksIsFound() {
		exact(users.marked()).run((context) -> {
			BloomFilter filter = ready(context);
			JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
			for (String key : keys("hot ", 30)) {
				jdbc.update("insert into users values (?)", key);
				CompletableFuture<Void> updates = CompletableFuture.runAsync(() -> jdbc
					.execute("do $$ begin for i in 1..200 loop update users set email = email where email = '" + key
							+ "'; commit; end loop; end $$"));
				until(() -> jdbc.queryForObject("select xmax::text <> '0' from users where email = ?", Boolean.class,
						key) || updates.isDone());
				assertThat(filter.mightContain(key)).as(key).isTrue();
				updates.join();
			}
			assertSafeThenUseful(context, keys("hot ", 30));
		});
	}

	@Test
	void aResetOfTheStatisticsCostsOneScan() throws Exception {
		try (DatabaseServer server = Engine.POSTGRESQL.start()) {
			UsersTable reset = UsersTable.in(server.newDatabase(), Engine.POSTGRESQL).marked();
			exact(reset).run((context) -> {
				assertSafeThenUseful(context, List.of("old"));
				reset.database()
					.execute("select pg_stat_reset_shared('bgwriter')", "truncate users",
							"insert into users values ('new')");
				assertSafeThenUseful(context, List.of("new"));
				reset.insert("newer");
				assertSafeThenUseful(context, List.of("newer"));
			});
		}
	}

}
