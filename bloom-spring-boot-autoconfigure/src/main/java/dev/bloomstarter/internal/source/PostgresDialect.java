package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;

import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.JdbcTemplate;

/** PostgreSQL. */
final class PostgresDialect extends Dialect {

	private static final String LOCK_NOT_AVAILABLE = "55P03";

	PostgresDialect() {
		super("select localtimestamp", true);
	}

	@Override
	boolean isReplica(JdbcTemplate jdbc) {
		return !Boolean.FALSE.equals(jdbc.queryForObject("select pg_is_in_recovery()", Boolean.class));
	}

	// Behind PgBouncer, a setting of the session would reach other clients. A limit of 0
	// would mean none.
	@Override
	@Nullable String limitLockWait(JdbcTemplate jdbc, Duration limit) {
		jdbc.execute("set local lock_timeout = " + Math.max(1, limit.toMillis()));
		return null;
	}

	@Override
	boolean isLockTimeout(SQLException failure) {
		return LOCK_NOT_AVAILABLE.equals(failure.getSQLState());
	}

}
