package dev.bloomstarter.internal.source;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.ResultSetExtractor;

/**
 * Reads a column that is known by its name.
 *
 * @param recent {@code null} if nothing tells which rows are recent
 */
record ColumnReader(KeyColumn column, @Nullable StampReader recent) implements KeyReader {

	@Override
	public Database database() {
		return column.database();
	}

	@Override
	public String keyQuery() {
		return "select " + column.key() + " from " + column.table();
	}

	@Override
	public void readAll(SqlSession session, KeySink sink) {
		ResultSetExtractor<Boolean> keys = (rows) -> {
			int type = rows.getMetaData().getColumnType(1);
			while (rows.next()) {
				column.readKey(rows, type, sink);
			}
			return true;
		};
		session.jdbc().query(keyQuery(), keys);
	}

	@Override
	public boolean canCatchUp() {
		return recent != null;
	}

	@Override
	public void readSince(SqlSession session, Instant since, KeySink sink) {
		readFrom(session, new Cursor(since), Duration.ZERO, sink);
	}

	@Override
	public Cursor readFrom(SqlSession session, @Nullable Cursor from, Duration overlap, KeySink sink) {
		return new Cursor(Objects.requireNonNull(recent).read(session, from, sink).minus(overlap));
	}

}
