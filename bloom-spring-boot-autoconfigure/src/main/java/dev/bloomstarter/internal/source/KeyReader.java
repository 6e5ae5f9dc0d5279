package dev.bloomstarter.internal.source;

import java.sql.SQLException;

import dev.bloomstarter.internal.feed.KeySink;

/** The queries for one column of keys. */
interface KeyReader extends RecentKeys {

	void readAll(SqlSession session, KeySink sink) throws SQLException;

	default long count(SqlSession session, KeySink discard) throws SQLException {
		long before = discard.rows();
		readAll(session, discard);
		return discard.rows() - before;
	}

	/** Reads the keys of open transactions that its later reads would not find. */
	default void readUncommitted(KeySink sink) throws SQLException {
	}

	/** Asks how the database compares its keys. */
	ColumnRules rules(SqlSession session) throws SQLException;

	/**
	 * Returns a text that changes when its table is replaced, as far as that is known.
	 */
	default String tableIdentity(SqlSession session) throws SQLException {
		return "";
	}

}
