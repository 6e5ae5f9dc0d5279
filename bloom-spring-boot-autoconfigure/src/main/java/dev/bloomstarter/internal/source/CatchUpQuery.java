package dev.bloomstarter.internal.source;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/**
 * Reads recent keys with the user's {@code catch-up-sql}.
 *
 * @param columns read all keys of the same database
 * @param cursor gives the next {@code :since}, in place of the clock
 * @param overlap the longest that a row's commit may come after its time or its number
 */
record CatchUpQuery(List<KeyReader> columns, UserQuery query, @Nullable UserQuery cursor,
		Duration overlap) implements RecentKeys {

	@Override
	public Database database() {
		return columns.get(0).database();
	}

	@Override
	public @Nullable String readFrom(SqlSession session, @Nullable String from, KeySink sink) throws SQLException {
		StringBuilder tables = new StringBuilder();
		for (KeyReader column : columns) {
			tables.append(column.tableIdentity(session));
		}
		History history = new History(session.server(), tables.toString());
		Cursor taken = (cursor != null) ? cursor.run(session, null, SqlCursors::read)
				: new Cursor(Instant.now().minus(overlap));
		Instant now = Instant.now();
		Progress before = (from != null) ? Progress.parse(history.cursorOf(from)) : Progress.NONE;
		if (before == null || before.isAheadOf(taken)) {
			return null;
		}
		if (before.since() != null) {
			readSince(session, before.since(), sink);
		}
		else if (from != null) {
			for (KeyReader column : columns) {
				column.readAll(session, sink);
			}
		}
		return history.positionOf(before.after(taken, now, overlap).toText());
	}

	void readSince(SqlSession session, Cursor since, KeySink sink) {
		query.run(session, SqlCursors.parameter(session, since), new SqlKeys(sink));
	}

	/** Runs the queries for few keys, to show a mistake in them. */
	void rehearse(SqlSession session, KeySink discard) {
		readSince(session, (cursor != null) ? cursor.run(session, null, SqlCursors::read)
				: new Cursor(Instant.now().plus(Duration.ofDays(1))), discard);
	}

	@Override
	public String cure() {
		return "Wait until a bulk change has passed out of source.overlap; or index the column of source.catch-up-sql; or name source.table and use its change marker";
	}

	/**
	 * Where reads stand. Rows with lower numbers may still be uncommitted when a number
	 * is taken, so it waits for the overlap before it is used.
	 *
	 * @param since {@code null} until a number has waited, so that all keys are read
	 */
	private record Progress(@Nullable Cursor since, @Nullable Cursor waiting, Instant waitingSince) {

		static final Progress NONE = new Progress(null, null, Instant.EPOCH);

		/** Returns {@code null} for what is damaged. */
		static @Nullable Progress parse(@Nullable String text) {
			String[] parts = String.valueOf(text).split(",", -1);
			Cursor since = Cursor.parse(parts[0]);
			if (parts.length != 3 || !parts[2].matches("\\d{1,15}")) {
				return (since != null) ? new Progress(since, null, Instant.EPOCH) : null;
			}
			return new Progress(since, Cursor.parse(parts[1]), Instant.ofEpochMilli(Long.parseLong(parts[2])));
		}

		String toText() {
			return ((since != null) ? since.toText() : ALL_KEYS)
					+ ((waiting != null) ? "," + waiting.toText() + "," + waitingSince.toEpochMilli() : "");
		}

		boolean isAheadOf(Cursor taken) {
			Cursor latest = (waiting != null) ? waiting : since;
			return latest != null && taken.isBehind(latest);
		}

		/** Returns where reads stand after one that began at that time. */
		Progress after(Cursor taken, Instant time, Duration overlap) {
			if (!(taken.value() instanceof BigDecimal)) {
				return new Progress(taken, null, Instant.EPOCH);
			}
			if (waiting != null && time.isBefore(waitingSince.plus(overlap))) {
				return this;
			}
			return new Progress((waiting != null) ? waiting : since, taken, time);
		}

	}

}
