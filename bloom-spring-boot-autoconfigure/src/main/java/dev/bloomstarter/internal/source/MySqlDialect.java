package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;

import org.springframework.jdbc.core.JdbcTemplate;

/** MySQL and MariaDB. */
final class MySqlDialect extends Dialect {

	static final Dialect MYSQL = new MySqlDialect(1);

	static final Dialect MARIADB = new MySqlDialect(0);

	private static final int LOCK_WAIT_TIMEOUT = 1205;

	private static final Set<String> OFF = Set.of("0", "OFF", "false");

	private final int shortestLockWaitSeconds;

	private MySqlDialect(int shortestLockWaitSeconds) {
		super("select current_timestamp", true);
		this.shortestLockWaitSeconds = shortestLockWaitSeconds;
	}

	@Override
	boolean isReplica(JdbcTemplate jdbc) {
		return !OFF.contains(String.valueOf(jdbc.queryForObject("select @@global.read_only", String.class)));
	}

	@Override
	String limitLockWait(JdbcTemplate jdbc, Duration limit) {
		String set = "set session lock_wait_timeout = ";
		Long before = jdbc.queryForObject("select @@session.lock_wait_timeout", Long.class);
		jdbc.execute(set + Math.max(shortestLockWaitSeconds, limit.toSeconds()));
		return set + before;
	}

	@Override
	boolean isLockTimeout(SQLException failure) {
		return failure.getErrorCode() == LOCK_WAIT_TIMEOUT;
	}

}
