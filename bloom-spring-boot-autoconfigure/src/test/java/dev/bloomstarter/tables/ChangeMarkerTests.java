package dev.bloomstarter.tables;

import java.sql.Connection;
import java.util.List;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.Step;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.jdbc.core.JdbcTemplate;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static org.assertj.core.api.Assertions.assertThat;

/** What every database's change marker has to do. */
class ChangeMarkerTests extends TableScenario {

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aTableIsFollowedBeforeItsMigrationAndMoreCheaplyAfterIt(Engine engine, CapturedOutput output) {
		UsersTable users = UsersTable.on(engine);
		users.insertMany("users", "row ", 500);
		connected(with(empty(), users.settings()), users.database()).run((context) -> {
			ready(context);
			users.insert("before");
			until(() -> filter(context).mightContain("before"));
			until(() -> output.getAll().contains(status(context).source().migration()));
			users.migrate(context);
			until(() -> status(context).source().keys() == 502);
			ready(context);
			assertThat(status(context).source().migration()).isNull();
			assertThat(rowsReadBy(context, () -> {
				users.insert("after");
				until(() -> filter(context).mightContain("after"));
			})).isLessThan(10);
			assertThat(filter(context).mightContainEach(keys("row ", 500))).containsOnly(true);
			assertThat(filter(context).mightContain("missing")).isFalse();
			assertThat(status(context).warnings()).isEmpty();
		});
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void bulkStatementsAndCommitsLaterThanTheOverlapAreFound(Engine engine) throws Exception {
		UsersTable users = UsersTable.on(engine).marked();
		try (Connection beforeStart = users.beginInsert("before the start")) {
			long began = System.nanoTime();
			until(() -> engine == Engine.POSTGRESQL || System.nanoTime() - began > 2_100_000_000L);
			exact(users, "source.overlap=0s").run((context) -> {
				BloomFilter filter = ready(context);
				try (Connection open = users.beginInsert("late")) {
					users.insertMany("users", "bulk ", 100);
					users.database().execute("update users set email = 'edited' where email = 'old'");
					assertHolds(filter, keys("bulk ", 100));
					assertHolds(filter, List.of("edited"));
					until(() -> rowsReadBy(context, () -> filter.mightContain("missing")) == 0);
					rebuild(context);
					open.commit();
					beforeStart.commit();
				}
				assertHolds(filter, List.of("late", "before the start"));
			});
		}
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aKeyIsFoundWhileAnOpenTransactionChangesIt(Engine engine) throws Exception {
		UsersTable users = UsersTable.on(engine).marked();
		exact(users).run((context) -> {
			BloomFilter filter = ready(context);
			users.insert("first");
			try (Connection open = users.begin("update users set email = 'second' where email = 'first'")) {
				assertHolds(filter, List.of("first"));
				open.rollback();
			}
		});
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aRestartReadsOnlyNewRowsUnlessTheDatabaseIsAnother(Engine engine) {
		UsersTable users = UsersTable.on(engine).marked();
		UsersTable other = UsersTable.on(engine);
		other.insert("elsewhere");
		other.marked();
		String snapshot = "snapshot.location=" + directory.resolve("keys.bloom");
		exact(users, snapshot).run(BackendScenario::loadAndSave);
		users.insert("while down");
		exact(users, snapshot).run((context) -> {
			assertHolds(ready(context), List.of("old", "while down"));
			assertThat(status(context).source().keys()).as("rows of the catch-up, which MySQL reads twice")
				.isEqualTo((engine == Engine.POSTGRESQL) ? 1 : 2);
			assertThat(rowsReadBy(context, () -> filter(context).mightContain("missing"))).isLessThan(3);
		});
		exact(other, snapshot).run((context) -> assertSafeThenUseful(context, List.of("elsewhere")));
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aTableThatIsSwappedInIsRead(Engine engine) {
		UsersTable users = UsersTable.on(engine).marked();
		users.copyAs("next");
		users.insertMany("next", "next ", 10);
		users.age("next");
		exact(users).run((context) -> {
			assertHolds(ready(context), List.of("old"));
			users.swapIn("next");
			assertSafeThenUseful(context, keys("next ", 10));
		});
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aRestoredDumpIsRead(Engine engine) throws Exception {
		UsersTable users = UsersTable.on(engine).marked();
		users.insert("dumped");
		users.age("users");
		Step restore = users.dump(directory);
		users.database().execute("delete from users where email = 'dumped'");
		exact(users).run((context) -> {
			assertAbsent(ready(context), List.of("dumped"));
			restore.run();
			assertSafeThenUseful(context, List.of("dumped"));
		});
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aPartitionThatComesWithItsRowsIsRead(Engine engine) {
		boolean postgres = engine == Engine.POSTGRESQL;
		UsersTable users = new UsersTable(engine.newDatabase(), engine);
		String table = "create table users (n int not null default 1, email varchar(20)) partition by list (n)";
		users.database()
			.execute(
					postgres ? table + "; create table two partition of users for values in (2)"
							: table + " (partition one values in (1), partition two values in (2))",
					"insert into users values (2, 'old')");
		users.marked()
			.database()
			.execute("create table other " + (postgres ? "(like users including defaults)" : "like users"),
					postgres ? "select 1" : "alter table other remove partitioning",
					"insert into other (email) values ('attached')");
		users.age("other");
		exact(users).run((context) -> {
			ready(context);
			assertThat(status(context).source().migration()).isNull();
			users.database()
				.execute(postgres ? "alter table users attach partition other for values in (1)"
						: "alter table users exchange partition one with table other");
			assertSafeThenUseful(context, List.of("attached"));
			users.insert("new");
			assertHolds(filter(context), List.of("new"));
			assertThat(status(context).source().migration()).isNull();
		});
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aKeyThatACascadeChangesIsFound(Engine engine) {
		UsersTable users = UsersTable.on(engine).marked();
		users.database()
			.execute("create table people (email varchar(100) primary key)", "insert into people values ('old')",
					"alter table users add foreign key (email) references people (email) on update cascade");
		exact(users).run((context) -> {
			ready(context);
			users.database().execute("update people set email = 'cascaded'");
			assertHolds(filter(context), List.of("cascaded"));
			assertThat(status(context).source().migration()).isNull();
		});
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aViewIsReadWhole(Engine engine) {
		UsersTable users = UsersTable.on(engine).marked();
		users.database().execute("create view addresses as select * from users");
		exact(users, "source.table=addresses").run((context) -> {
			ready(context);
			users.insert("new");
			assertHolds(filter(context), List.of("old", "new"));
			assertThat(status(context).source().migration()).isNull();
		});
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aFailoverThatLosesTransactionsLosesNoLaterRow(Engine engine) throws Exception {
		try (DatabaseServer server = engine.start()) {
			UsersTable users = UsersTable.in(server.newDatabase(), engine).marked();
			server.leaveStandbyBehind();
			exact(users).run((context) -> {
				JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
				keys("lost ", 200).forEach((key) -> jdbc.update("insert into users (email) values (?)", key));
				assertHolds(ready(context), keys("lost ", 200));
				server.failOver();
				try (HikariDataSource pool = users.database().pool()) {
					keys("new ", 300)
						.forEach((key) -> new JdbcTemplate(pool).update("insert into users (email) values (?)", key));
				}
				assertSafeThenUseful(context, keys("new ", 300));
			});
		}
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void namesAreQuotedAndNeverRun(Engine engine) {
		String quote = (engine == Engine.POSTGRESQL) ? "\"" : "`";
		String table = "'Order; ? %s -- '' x'".replace("'", quote);
		String column = "'E mail'".replace("'", quote);
		UsersTable users = UsersTable.on(engine);
		users.database()
			.execute("create table " + table + " (" + column + " varchar(20))",
					"insert into " + table + " values ('first')");
		exact(users, "source.table=Order; ? %s -- " + quote + " x", "source.column=E mail").run((context) -> {
			users.migrate(context);
			users.database().execute("insert into " + table + " (" + column + ") values ('second')");
			until(() -> !filter(context).mightContain("missing") && status(context).source().migration() == null);
			assertHolds(filter(context), List.of("first", "second"));
		});
		exact(users, "source.table=users; drop table users")
			.run((context) -> assertUnavailable(context, "no table of that name"));
		exact(users, "source.column=lower(email)")
			.run((context) -> assertUnavailable(context, "no column of that name", "source.sql"));
		String schema = users.database()
			.jdbc()
			.queryForObject((engine == Engine.POSTGRESQL) ? "select current_schema" : "select database()",
					String.class);
		exact(users.marked(), "source.table=" + schema + ".USERS", "source.column=Email").run((context) -> {
			assertHolds(ready(context), List.of("old"));
			assertThat(status(context).source().migration()).isNull();
		});
	}

}
