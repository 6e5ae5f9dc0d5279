package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/**
 * One database's way to keep the column {@code bloom_changed}, which it sets itself
 * whenever a row's key changes. It only reads: the user runs the migration.
 */
interface ChangeMarker {

	/**
	 * Looks the table up in the catalog, and takes a cursor. The table cannot be replaced
	 * until the session's transaction ends.
	 * @param overlap the longest that a statement takes
	 */
	Survey survey(SqlSession session, KeyColumn column, Duration overlap);

	/**
	 * Reads at least the keys that were committed between two cursors.
	 * @return {@code false} if the first is damaged, or lies ahead
	 */
	boolean readBetween(SqlSession session, KeyColumn column, String from, String to, KeySink sink) throws SQLException;

	/** Reads the keys of open transactions, which only an exact cursor finds later. */
	default void readUncommitted(SqlSession session, KeyColumn column, KeySink sink) throws SQLException {
	}

	/**
	 * What the catalog shows.
	 *
	 * @param identity changes when rows may have come without a mark, as when the table
	 * is replaced
	 * @param cursor {@code null} unless every change of the key sets the marker
	 * @param exact whether the cursor names the very transactions that are committed, or
	 * will after the migration
	 * @param migration the statements that give it a marker, if it has none and can
	 * @param cure what would make its reads smaller, as the start of a sentence
	 */
	record Survey(String identity, @Nullable String cursor, boolean exact, @Nullable String migration, String cure) {

		static Survey marked(String identity, String cursor, boolean exact) {
			return new Survey(identity, cursor, exact, null, "Wait until a bulk change has passed"
					+ (exact ? "" : " out of source.overlap") + "; or see that bloom_changed has its index");
		}

		static Survey unmarked(String identity, boolean exact, Stream<String> statements) {
			return new Survey(identity, null, exact,
					statements.map((statement) -> statement + ";\n").collect(Collectors.joining()),
					"Give the table its change marker, with the statements in the log and in source.migration");
		}

		static Survey unmarkable(String identity, String because) {
			return new Survey(identity, null, false, null,
					"Set source.catch-up-sql, since no change marker works where " + because);
		}

	}

}
