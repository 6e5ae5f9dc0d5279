package dev.bloomstarter.internal.source;

import java.sql.SQLException;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/** One way to learn a database's recent keys, which a {@link JdbcSource} runs. */
interface RecentKeys {

	/** The position from which only a read of all keys finds the recent ones. */
	String ALL_KEYS = "all";

	Database database();

	/**
	 * Takes a position, then reads the keys since an earlier one, if that is given.
	 * @return {@code null} if the earlier one does not hold in this database's history
	 */
	@Nullable String readFrom(SqlSession session, @Nullable String from, KeySink sink) throws SQLException;

	/**
	 * Returns whether one small statement shows that nothing has been committed since a
	 * position.
	 */
	default boolean isUnchangedSince(String position) {
		return false;
	}

	default KeySource.Exactness exactness() {
		return KeySource.Exactness.INEXACT;
	}

	/** Returns the statements that would spare it reading all keys, if there are any. */
	default @Nullable String migration() {
		return null;
	}

	/** Returns what would make its reads smaller, as the start of a sentence. */
	String cure();

}
