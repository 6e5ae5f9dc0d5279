package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;

import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcUtils;

/** What differs between databases. This class serves those that have no subclass. */
class Dialect {

	private final String timeQuery;

	private final boolean networkTimeout;

	Dialect(String timeQuery, boolean networkTimeout) {
		this.timeQuery = timeQuery;
		this.networkTimeout = networkTimeout;
	}

	/** Returns the dialect for the name that a driver gives its database. */
	static Dialect of(@Nullable String product) {
		return switch (String.valueOf(JdbcUtils.commonDatabaseName(product))) {
			case "PostgreSQL" -> new PostgresDialect();
			case "MariaDB" -> MySqlDialect.MARIADB;
			case "MySQL" -> MySqlDialect.MYSQL;
			case "Oracle" -> new Dialect("select current_timestamp from dual", true);
			case "Microsoft SQL Server" -> new Dialect("select current_timestamp", true);
			case "DB2", "Apache Derby", "HSQL Database Engine" -> new Dialect("values current_timestamp", false);
			default -> new Dialect("select current_timestamp", false);
		};
	}

	/** Returns the query for the time that a column without a zone would get now. */
	final String timeQuery() {
		return timeQuery;
	}

	/**
	 * Returns whether the driver is known to have {@code setNetworkTimeout}. Trying it is
	 * not safe: Hikari closes a connection that reports an unsupported feature.
	 */
	final boolean hasNetworkTimeout() {
		return networkTimeout;
	}

	/** Returns whether the server is known to be read-only, as a replica is. */
	boolean isReplica(JdbcTemplate jdbc) {
		return false;
	}

	/**
	 * Limits how long the transaction's queries wait for a locked table, if the database
	 * can.
	 * @return the statement that undoes the limit, if that outlasts the transaction
	 */
	@Nullable String limitLockWait(JdbcTemplate jdbc, Duration limit) {
		return null;
	}

	/** Returns whether a query has failed by that limit. */
	boolean isLockTimeout(SQLException failure) {
		return false;
	}

}
