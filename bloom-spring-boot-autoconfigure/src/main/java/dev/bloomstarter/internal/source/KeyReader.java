package dev.bloomstarter.internal.source;

import java.time.Instant;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/** The queries for one column of keys, which a {@link JdbcSource} runs. */
interface KeyReader {

	Database database();

	/**
	 * Returns a query of the key alone, without parameters, for a {@link ColumnProbe}.
	 */
	String keyQuery();

	void readAll(SqlSession session, KeySink sink);

	/** Returns whether it has the two methods below. */
	boolean canCatchUp();

	/** Reads at least the keys that were written since an instant. */
	void readSince(SqlSession session, Instant since, KeySink sink);

	/** Takes a cursor, then reads the keys since an earlier one, if that is given. */
	Cursor readFrom(SqlSession session, @Nullable Cursor from, KeySink sink);

}
