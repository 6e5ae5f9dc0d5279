package dev.bloomstarter.benchmark;

import java.time.Duration;
import java.util.stream.Stream;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

import static org.awaitility.Awaitility.await;

/** A table of e-mail addresses on a server of its own, and a filter that names it. */
final class FollowedUsers implements AutoCloseable {

	private final DatabaseServer server;

	final UsersTable table;

	final HikariDataSource pool;

	final JdbcTemplate jdbc;

	private ConfigurableApplicationContext application;

	/** With {@code MYSQL_PROGRAM} set, MySQL takes MariaDB's place. */
	FollowedUsers(Engine wanted, int rows, boolean marked) {
		Engine engine = (wanted == Engine.MARIADB && System.getenv("MYSQL_PROGRAM") != null) ? Engine.MYSQL : wanted;
		server = engine.start();
		table = UsersTable.in(server.newDatabase(), engine);
		table.insertMany("users", "user@example.com.", rows);
		if (marked) {
			table.marked();
		}
		table.database().execute((engine == Engine.POSTGRESQL) ? "vacuum analyze users" : "analyze table users");
		pool = table.database().pool();
		jdbc = new JdbcTemplate(pool);
	}

	/**
	 * Starts the filter with no other settings than those, and waits for its first load.
	 */
	BloomFilter follow(DataSource dataSource, String... settings) {
		application = Applications.startWith(dataSource,
				Stream.of(table.settings(settings))
					.map((setting) -> "bloom.filters.emails." + setting)
					.toArray(String[]::new));
		await().atMost(Duration.ofMinutes(5)).until(() -> reads().lastSuccess() != null);
		return application.getBean(BloomFilter.class);
	}

	SourceStatus reads() {
		return application.getBean(BloomFilterRegistry.class).status("emails").source();
	}

	@Override
	public void close() {
		if (application != null) {
			application.close();
		}
		pool.close();
		server.close();
	}

}
