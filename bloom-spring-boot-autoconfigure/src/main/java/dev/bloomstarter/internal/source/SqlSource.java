package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.util.function.SingletonSupplier;

/** Keys from queries of one column. Needs spring-jdbc. */
public final class SqlSource implements KeySource {

	private static final Duration ANOTHER_ZONE = Duration.ofMinutes(15);

	private static final Duration SUMMER_TIME = Duration.ofHours(1);

	private final SingletonSupplier<Database> database;

	private final String sql;

	private final @Nullable String catchUpSql;

	public SqlSource(Supplier<Database> database, String sql, @Nullable String catchUpSql) {
		this.database = SingletonSupplier.of(database);
		this.sql = sql;
		this.catchUpSql = catchUpSql;
	}

	@Override
	public void open() {
		database.obtain();
	}

	@Override
	public Executor queue(Executor threads) {
		return database.obtain().scans(threads);
	}

	// A catch-up query that was wrong has left keys out, so it counts too.
	@Override
	public String fingerprint() {
		return KeySource.fingerprintOf("sql", sql, catchUpSql);
	}

	@Override
	public String readAll(KeySink sink) throws SQLException {
		try (SqlSession session = database.obtain().connect()) {
			return session.run(sink, (jdbc) -> {
				jdbc.query(sql, new SqlKeys(sink));
				return fingerprint();
			});
		}
	}

	@Override
	public boolean canCatchUp() {
		return catchUpSql != null;
	}

	@Override
	public void readSince(Instant since, KeySink sink) throws SQLException {
		try (SqlSession session = database.obtain().connect()) {
			session.run(sink, (jdbc) -> {
				Timestamp now = Objects.requireNonNull(jdbc.queryForObject(session.timeQuery(), Timestamp.class));
				new NamedParameterJdbcTemplate(jdbc).query(Objects.requireNonNull(catchUpSql),
						Map.of("since", earliestReading(since, now)), new SqlKeys(sink));
				return true;
			});
		}
	}

	@Override
	public void checkCatchUp(KeySink discard) throws SQLException {
		if (canCatchUp()) {
			readSince(Instant.now().plus(Duration.ofDays(1)), discard);
		}
	}

	// A column without a zone may hold the database's local time, the JVM's, or UTC, and
	// a
	// local time may have been put back since. Too early only repeats keys; too late
	// would
	// lose them.
	private static Timestamp earliestReading(Instant since, Timestamp databaseNow) {
		Instant now = Instant.now();
		ZoneRules zone = ZoneId.systemDefault().getRules();
		int offset = zone.getOffset(since).getTotalSeconds();
		int lowest = Math.min(0, Math.min(offset, zone.getOffset(now).getTotalSeconds()));
		Duration ahead = Duration.between(now, databaseNow.toInstant());
		Instant byDatabase = since.plus((ahead.abs().compareTo(ANOTHER_ZONE) > 0) ? ahead.minus(SUMMER_TIME) : ahead);
		return Timestamp.from(Collections.min(List.of(byDatabase, since.minusSeconds(offset - lowest))));
	}

}
