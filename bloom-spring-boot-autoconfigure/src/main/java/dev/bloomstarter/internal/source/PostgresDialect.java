package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.SqlParameterValue;

/** PostgreSQL. */
final class PostgresDialect extends Dialect {

	private static final String LOCK_NOT_AVAILABLE = "55P03";

	private static final int FIRST_WITH_XID8 = 13;

	// The driver gives its session the JVM's zone, and hides the one that psql gets. That
	// is the log's too, unless a role or a database has its own.
	private static final String CLOCKS = """
			select now() at time zone 'UTC' union all select localtimestamp
			union all select now() at time zone current_setting('log_timezone')
			union all select now() at time zone substr(setting, 10) from pg_db_role_setting, unnest(setconfig) setting
			where setting ~* '^timezone=[a-z][a-z0-9_/+-]*$'""";

	// Behind a pooler, the process may change while the connection stays.
	private static final String BACKEND = "pg_backend_pid(), pg_postmaster_start_time()::text";

	// A failover and a restore give another time of start. Recovery after a backend's
	// crash
	// does not, though it can give transaction ids out again, but it resets the
	// statistics.
	private static final String IDENTITY = """
			select concat_ws(' ', extract(epoch from pg_postmaster_start_time()),
			  extract(epoch from pg_stat_get_bgwriter_stat_reset_time()), oid)
			from pg_database where datname = current_database()""";

	private final @Nullable ChangeMarker marker;

	private String backend = "";

	private String identity = "";

	PostgresDialect(int version) {
		super(CLOCKS, true);
		marker = (version >= FIRST_WITH_XID8) ? new PostgresMarker() : null;
	}

	// For this transaction alone: behind PgBouncer, a setting of the session would reach
	// other clients. Without row_security, a query fails where a policy would hide rows.
	// A lock_timeout of 0 would mean none.
	@Override
	Server begin(JdbcTemplate jdbc, @Nullable Duration lockWait) {
		Answer replica = ask(jdbc,
				"select " + BACKEND + ", pg_is_in_recovery()::text, set_config('row_security', 'off', true)"
						+ ((lockWait != null)
								? ", set_config('lock_timeout', '" + Math.max(1, lockWait.toMillis()) + "', true)"
								: ""));
		return new Server(identity, Boolean.parseBoolean(replica.value()));
	}

	@Override
	Commits commits(JdbcTemplate jdbc) {
		Answer snapshot = ask(jdbc, "select " + BACKEND + ", pg_current_snapshot()::text");
		return new Commits(identity, snapshot.value());
	}

	/** Runs a prepared statement, and learns the identity of a new backend's server. */
	private Answer ask(JdbcTemplate jdbc, String query) {
		Answer answer = jdbc
			.query((connection) -> connection.prepareStatement(query),
					(row, index) -> new Answer(row.getInt(1) + row.getString(2), row.getString(3)))
			.get(0);
		if (!answer.backend().equals(backend)) {
			identity = String.valueOf(jdbc.queryForObject(IDENTITY, String.class));
			backend = answer.backend();
		}
		return answer;
	}

	@Override
	boolean isLockTimeout(SQLException failure) {
		return LOCK_NOT_AVAILABLE.equals(failure.getSQLState());
	}

	@Override
	@Nullable ChangeMarker marker() {
		return marker;
	}

	@Override
	List<LocalDateTime> clockReadings(JdbcTemplate jdbc) {
		return jdbc.query(clockQuery(), (row, index) -> row.getObject(1, LocalDateTime.class));
	}

	// Text of no type: a column with a zone takes the instant, and one without drops the
	// offset.
	@Override
	Object timeParameter(Instant time, LocalDateTime local) {
		long ahead = Duration.between(time, local.toInstant(ZoneOffset.UTC)).toSeconds();
		ZoneOffset offset = ZoneOffset.ofTotalSeconds((int) Math.max(ahead, -Duration.ofHours(15).toSeconds()));
		return new SqlParameterValue(Types.OTHER, local.truncatedTo(ChronoUnit.MILLIS).atOffset(offset).toString());
	}

	private record Answer(String backend, String value) {
	}

}
