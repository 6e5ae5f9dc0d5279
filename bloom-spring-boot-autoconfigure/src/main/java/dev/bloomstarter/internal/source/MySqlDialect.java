package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.JdbcTemplate;

/** MySQL and MariaDB, through either's driver. */
final class MySqlDialect extends Dialect {

	private static final int LOCK_WAIT_TIMEOUT = 1205;

	private static final String SET_LOCK_WAIT = "set session lock_wait_timeout = ";

	private static final Set<String> OFF = Set.of("0", "OFF", "false");

	private final boolean mariaDb;

	private final boolean connectorJ;

	private @Nullable Long ownLockWait;

	MySqlDialect(String version, String driver) {
		super("select utc_timestamp(6) union all select now(6) union all select convert_tz(utc_timestamp(6), '+00:00', @@global.time_zone)",
				true);
		mariaDb = version.contains("MariaDB");
		connectorJ = driver.startsWith("MySQL");
	}

	// With any other size it holds all rows, unless its URL has useCursorFetch.
	@Override
	int fetchSize() {
		return connectorJ ? Integer.MIN_VALUE : super.fetchSize();
	}

	// A session's transactions all take one limit. An Aurora reader has innodb_read_only.
	@Override
	Server begin(JdbcTemplate jdbc, @Nullable Duration lockWait) {
		if (lockWait != null && ownLockWait == null) {
			ownLockWait = jdbc.queryForObject("select @@session.lock_wait_timeout", Long.class);
			jdbc.execute(SET_LOCK_WAIT + Math.max(mariaDb ? 0 : 1, lockWait.toSeconds()));
		}
		return jdbc.query(
				"select concat_ws(' ', @@hostname, @@port, @@server_id, @@datadir, database()), @@global.read_only, @@global.innodb_read_only",
				(row, index) -> new Server(row.getString(1),
						!OFF.contains(row.getString(2)) || !OFF.contains(row.getString(3))))
			.get(0);
	}

	@Override
	void reset(JdbcTemplate jdbc) {
		if (ownLockWait != null) {
			jdbc.execute(SET_LOCK_WAIT + ownLockWait);
		}
	}

	@Override
	boolean isLockTimeout(SQLException failure) {
		return failure.getErrorCode() == LOCK_WAIT_TIMEOUT;
	}

	@Override
	ChangeMarker marker() {
		return mariaDb ? MySqlMarker.MARIADB : MySqlMarker.MYSQL;
	}

	// Neither way as a Timestamp, which a driver may move to a zone of its URL.
	@Override
	List<LocalDateTime> clockReadings(JdbcTemplate jdbc) {
		return jdbc.query(clockQuery(), (row, index) -> row.getObject(1, LocalDateTime.class));
	}

	@Override
	Object timeParameter(Instant time, LocalDateTime local) {
		return local.truncatedTo(ChronoUnit.SECONDS);
	}

}
