package dev.bloomstarter.internal.source;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * What differs between databases, for one connection. This class serves those that have
 * no subclass.
 */
class Dialect {

	private static final int FETCH_SIZE = 5_000;

	private final String clockQuery;

	private final boolean networkTimeout;

	Dialect(String clockQuery, boolean networkTimeout) {
		this.clockQuery = clockQuery;
		this.networkTimeout = networkTimeout;
	}

	static Dialect of(DatabaseMetaData database) throws SQLException {
		return switch (String.valueOf(JdbcUtils.commonDatabaseName(database.getDatabaseProductName()))) {
			case "PostgreSQL" -> new PostgresDialect(database.getDatabaseMajorVersion());
			case "MariaDB", "MySQL" -> new MySqlDialect(database.getDatabaseProductVersion(), database.getDriverName());
			case "Oracle" -> new Dialect(
					"select localtimestamp from dual union all select cast(systimestamp as timestamp) from dual", true);
			case "Microsoft SQL Server" -> new Dialect("select current_timestamp", true);
			case "DB2", "Apache Derby", "HSQL Database Engine" -> new Dialect("values current_timestamp", false);
			default -> new Dialect("select current_timestamp", false);
		};
	}

	/**
	 * Returns whether the driver is known to have {@code setNetworkTimeout}. Trying it is
	 * not safe: Hikari closes a connection that reports an unsupported feature.
	 */
	final boolean hasNetworkTimeout() {
		return networkTimeout;
	}

	/** Returns the fetch size that makes the driver stream. */
	int fetchSize() {
		return FETCH_SIZE;
	}

	/**
	 * Sets a transaction up, and says which server runs it.
	 * @param lockWait how long its queries may wait for a locked table, if the database
	 * can limit that
	 */
	Server begin(JdbcTemplate jdbc, @Nullable Duration lockWait) {
		return new Server("", false);
	}

	/** Undoes what outlasts a transaction, before the connection is given back. */
	void reset(JdbcTemplate jdbc) {
	}

	/** Returns whether a query has failed by the limit on waiting for a lock. */
	boolean isLockTimeout(SQLException failure) {
		return false;
	}

	@Nullable ChangeMarker marker() {
		return null;
	}

	/** Returns what the server has committed, if one small statement can tell. */
	@Nullable Commits commits(JdbcTemplate jdbc) {
		return null;
	}

	final String clockQuery() {
		return clockQuery;
	}

	/** Returns each time that a writer may put into a column without a zone now. */
	List<LocalDateTime> clockReadings(JdbcTemplate jdbc) {
		return jdbc.query(clockQuery, (row, index) -> row.getTimestamp(1).toLocalDateTime());
	}

	/**
	 * Returns the parameter for a time.
	 * @param local its earliest spelling in a column without a zone
	 */
	Object timeParameter(Instant time, LocalDateTime local) {
		// The JVM's zone skips an hour in spring, and a Timestamp moves forwards out of
		// that.
		Timestamp exact = Timestamp.valueOf(local);
		return exact.toLocalDateTime().equals(local) ? exact : Timestamp.valueOf(local.minusHours(1));
	}

	/**
	 * The server at the other end.
	 *
	 * @param identity changes when its history may have; empty if it does not tell
	 * @param readOnly as a replica is
	 */
	record Server(String identity, boolean readOnly) {
	}

	/** Equal only while one server has committed nothing. */
	record Commits(String server, String snapshot) {
	}

}
