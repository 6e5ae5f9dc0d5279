package dev.bloomstarter.internal.source;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;

/**
 * Runs the queries that the user wrote.
 *
 * @param overlap how far a cursor by the database's clock lies in the past
 * @param id the value of {@code :id}, for a template's filter
 */
record SqlReader(Database database, SqlQueries queries, Duration overlap, @Nullable String id) implements KeyReader {

	// The probe reads no row, so it needs no id.
	@Override
	public String keyQuery() {
		return (id != null) ? SqlQueries.ID.matcher(queries.all()).replaceAll("null") : queries.all();
	}

	@Override
	public void readAll(SqlSession session, KeySink sink) {
		query(session, queries.all(), new SqlKeys(sink));
	}

	@Override
	public boolean canCatchUp() {
		return queries.catchUp() != null;
	}

	@Override
	public void readSince(SqlSession session, Instant since, KeySink sink) {
		readKeys(session, SqlCursors.earliestReading(since, Instant.now(), session.time()), sink);
	}

	@Override
	public Cursor readFrom(SqlSession session, @Nullable Cursor from, KeySink sink) {
		Cursor next = takeCursor(session);
		if (from != null && !next.isBehind(from)) {
			readKeys(session, from, sink);
		}
		return next;
	}

	private Cursor takeCursor(SqlSession session) {
		String query = queries.cursor();
		if (query != null) {
			return query(session, query, SqlCursors::read);
		}
		Instant now = Instant.now();
		return SqlCursors.earliestReading(now.minus(overlap), now, session.time());
	}

	private void readKeys(SqlSession session, Cursor since, KeySink sink) {
		session.namedJdbc()
			.query(Objects.requireNonNull(queries.catchUp()),
					parameters().addValue("since", SqlCursors.parameter(since)), new SqlKeys(sink));
	}

	// A query without parameters is not parsed, so it may contain ':' and '?'.
	private <T> T query(SqlSession session, String sql, ResultSetExtractor<T> rows) {
		return Objects.requireNonNull(
				(id != null) ? session.namedJdbc().query(sql, parameters(), rows) : session.jdbc().query(sql, rows));
	}

	private MapSqlParameterSource parameters() {
		return (id != null) ? new MapSqlParameterSource("id", id) : new MapSqlParameterSource();
	}

}
