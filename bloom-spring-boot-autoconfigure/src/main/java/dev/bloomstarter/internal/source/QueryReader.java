package dev.bloomstarter.internal.source;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/** Reads the keys of {@code source.sql}. Its only way to follow is to read them again. */
record QueryReader(Database database, UserQuery query) implements KeyReader {

	@Override
	public void readAll(SqlSession session, KeySink sink) {
		query.run(session, null, new SqlKeys(sink));
	}

	@Override
	public ColumnRules rules(SqlSession session) {
		return ColumnProbe.run(session.jdbc(), query.withoutId());
	}

	@Override
	public String readFrom(SqlSession session, @Nullable String from, KeySink sink) {
		if (from != null) {
			readAll(session, sink);
		}
		return ALL_KEYS;
	}

	@Override
	public String cure() {
		return "Name source.table and source.column in place of source.sql, and give the table a change marker; or set source.catch-up-sql";
	}

}
