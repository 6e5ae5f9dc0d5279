package dev.bloomstarter.following;

import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.Relay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.Observations.allReady;
import static dev.bloomstarter.scenario.Observations.eventually;
import static dev.bloomstarter.scenario.Observations.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** How followed filters share a pool with each other and with the application. */
class FollowingConnectionsTests extends BackendScenario {

	private static final List<String> ON_ORDERS = keys("orders", 8);

	private static final List<String> ON_USERS = keys("users", 22);

	@ParameterizedTest
	@EnumSource(names = { "POSTGRESQL", "MARIADB" })
	void aLockedTableMakesOnlyItsOwnFiltersUnready(Engine engine) {
		Database database = twoTables(engine);
		following(database, ON_ORDERS, ON_USERS).run((context) -> {
			allReady(context);
			try (Connection locker = database.dataSource().getConnection()) {
				lockOrders(locker, engine);
				assertOnlyUnready(context, database, ON_ORDERS);
				assertThat(connectionsInUse(context)).as("two for polls, two for scans").isLessThanOrEqualTo(4);
			}
			assertRecovers(context, database, ON_ORDERS);
			context.stop();
			assertPoolIsAsNew(context, database,
					(engine == Engine.MARIADB) ? "select @@lock_wait_timeout" : "show lock_timeout");
		});
	}

	@Test
	void aTableThatIsLockedAtTheStartKeepsOnlyItsOwnFiltersFromLoading() throws SQLException {
		Database database = twoTables(Engine.POSTGRESQL);
		List<String> locked = ON_ORDERS.subList(0, 2);
		try (Connection locker = database.dataSource().getConnection()) {
			lockOrders(locker, Engine.POSTGRESQL);
			following(database, locked, ON_USERS).run((context) -> {
				until(() -> unready(context).equals(locked));
				assertHolds(registry(context).get("users0"), List.of("old"));
				locker.rollback();
				assertRecovers(context, database, locked);
			});
		}
	}

	@Test
	void queriesThatHangWithoutALockLeaveTheOtherFiltersAConnection() {
		Database database = twoTables(Engine.POSTGRESQL).execute("create table pause as select 0 as seconds",
				"alter table orders rename to stored",
				"create view orders as select * from stored where (select pg_sleep(seconds) from pause) is not null");
		List<String> hanging = ON_ORDERS.subList(0, 2);
		following(database, hanging, ON_USERS.subList(0, 2))
			.withPropertyValues(hanging.stream()
				.map((name) -> "bloom.filters." + name + ".source.timeout=550ms")
				.toArray(String[]::new))
			.withPropertyValues("bloom.defaults.source.follow=200ms", "bloom.defaults.max-staleness=1s")
			.run((context) -> {
				allReady(context);
				database.execute("update pause set seconds = 60");
				await().pollInterval(Duration.ofMillis(10))
					.during(Duration.ofSeconds(1))
					.atMost(Duration.ofSeconds(20))
					.until(() -> unready(context).equals(hanging));
				database.execute("update pause set seconds = 0");
				assertRecovers(context, database, hanging);
			});
	}

	@Test
	void theOnlyConnectionOfAWrappedPoolIsLeftToTheApplication() throws Exception {
		UsersTable users = UsersTable.in(Engine.POSTGRESQL.newDatabase(), Engine.POSTGRESQL).marked();
		lazyPool(users, 1).run((context) -> {
			BloomFilter filter = ready(context);
			assertHolds(filter, List.of("old"));
			new JdbcTemplate(context.getBean(DataSource.class)).update("insert into users values ('new')");
			assertHolds(filter, List.of("old", "new"));
		});
	}

	@Test
	void aScanLeavesTheSecondOfTwoConnectionsToTheApplication() throws Exception {
		UsersTable users = UsersTable.in(Engine.POSTGRESQL.newDatabase(), Engine.POSTGRESQL).marked();
		users.database().execute("create table orders (id int)");
		lazyPool(users, 2, "source.table=", "source.column=",
				"source.sql=select email from users left join orders on true",
				"source.catch-up-sql=select email from users where now() >= :since")
			.run((context) -> {
				BloomFilter filter = ready(context);
				// Once this has ended, so have the other reads of the start.
				FilterContexts.rebuild(context);
				CompletableFuture<Void> rebuild;
				try (Connection locker = users.database().dataSource().getConnection()) {
					lockOrders(locker, Engine.POSTGRESQL);
					rebuild = registry(context).rebuild(KEYS);
					until(() -> !users.database()
						.jdbc()
						.queryForList("select 1 from pg_locks where not granted and relation = 'orders'::regclass")
						.isEmpty());
					new JdbcTemplate(context.getBean(DataSource.class)).update("insert into users values ('new')");
					assertHolds(filter, List.of("old", "new"));
				}
				rebuild.join();
				assertHolds(filter, List.of("old", "new"));
			});
	}

	// The silence outlasts the time-out of a poll, and of the connection that cancels it.
	@Test
	void itIsReadyAgainAfterTheDatabaseWasSilent() throws Exception {
		UsersTable users = UsersTable.in(Engine.MARIADB.newDatabase(), Engine.MARIADB).marked();
		String url = users.database().url();
		int port = URI.create(url.substring("jdbc:".length())).getPort();
		try (Relay relay = new Relay(port)) {
			HikariDataSource pool = new Database(url.replace(":" + port, ":" + relay.port())).pool();
			// Hikari makes the first of these the driver's time-out for connecting.
			pool.setConnectionTimeout(500);
			pool.setValidationTimeout(250);
			on(Backend.MEMORY, users.settings("source.follow=100ms", "max-staleness=1s"))
				.withBean(HikariDataSource.class, () -> pool)
				.run((context) -> {
					BloomFilter filter = ready(context);
					relay.silence();
					until(() -> filter.mightContain("missing"));
					users.insert("new");
					until(() -> String.valueOf(status(context).reason()).contains("fails"));
					relay.mend();
					assertHolds(ready(context), List.of("old", "new"));
				});
		}
	}

	private static Database twoTables(Engine engine) {
		return engine.newDatabase()
			.execute("create table users (id varchar(9), n int)", "insert into users values ('old', 0)",
					"create table orders (id varchar(9), n int)", "insert into orders values ('old', 0)");
	}

	/** Returns an application whose filters each follow the table in their name. */
	private static ApplicationContextRunner following(Database database, List<String> some, List<String> others) {
		List<String> settings = new ArrayList<>(
				List.of("bloom.defaults.expected-insertions=100", "bloom.defaults.false-positive-probability=1e-9",
						"bloom.defaults.source.cursor-sql=select 1", "bloom.defaults.source.overlap=0s",
						"bloom.defaults.source.follow=500ms", "bloom.defaults.max-staleness=4s"));
		for (List<String> names : List.of(some, others)) {
			for (String name : names) {
				String all = "select id from " + name.replaceAll("\\d", "");
				settings.add("bloom.filters." + name + ".source.sql=" + all);
				settings.add("bloom.filters." + name + ".source.catch-up-sql=" + all + " where n >= :since");
			}
		}
		return connected(FilterContexts.empty(), database).withPropertyValues(settings.toArray(String[]::new));
	}

	private ApplicationContextRunner lazyPool(UsersTable users, int size, String... settings) {
		return FilterContexts.with(on(Backend.MEMORY, users.settings("max-staleness=0")), settings)
			.withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
			.withPropertyValues("spring.datasource.url=" + users.database().url(),
					"spring.datasource.connection-fetch=lazy", "spring.datasource.hikari.maximum-pool-size=" + size,
					"spring.datasource.hikari.connection-timeout=3000");
	}

	private static void lockOrders(Connection locker, Engine engine) throws SQLException {
		locker.setAutoCommit(false);
		try (Statement lock = locker.createStatement()) {
			lock.execute((engine == Engine.MARIADB) ? "lock tables orders write" : "lock table orders");
		}
	}

	private static void assertOnlyUnready(ApplicationContext context, Database database, List<String> names) {
		database.execute("insert into users values ('new', 1)");
		until(() -> unready(context).containsAll(names));
		throughout(Duration.ofMillis(500), () -> assertThat(unready(context)).isEqualTo(names));
		ON_USERS.forEach((name) -> assertHolds(registry(context).get(name), List.of("old", "new")));
	}

	private static void assertRecovers(ApplicationContext context, Database database, List<String> names) {
		database.execute("insert into orders values ('new', 1)");
		allReady(context);
		eventually(() -> names.forEach((name) -> assertHolds(registry(context).get(name), List.of("old", "new"))));
	}

	private static void assertPoolIsAsNew(ApplicationContext context, Database database, String setting)
			throws SQLException {
		HikariDataSource pool = context.getBean(HikariDataSource.class);
		for (int i = 0; i < pool.getMaximumPoolSize(); i++) {
			JdbcTemplate jdbc = new JdbcTemplate(new SingleConnectionDataSource(pool.getConnection(), true));
			assertThat(jdbc.queryForObject(setting, String.class))
				.isEqualTo(database.jdbc().queryForObject(setting, String.class));
		}
	}

	private static List<String> unready(ApplicationContext context) {
		return registry(context).names()
			.stream()
			.filter((name) -> registry(context).status(name).state() != BloomFilterState.READY)
			.sorted()
			.toList();
	}

	private static int connectionsInUse(ApplicationContext context) {
		return context.getBean(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections();
	}

}
