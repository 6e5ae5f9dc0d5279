package dev.bloomstarter.internal.source;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.Executor;

import dev.bloomstarter.internal.feed.Feed;
import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/** Where a filter's keys come from: all of them, and as a feed the recent ones. */
public interface KeySource extends Feed {

	/** Finds the beans that it needs, which exist once the context has refreshed. */
	default void open() {
	}

	/**
	 * Returns the source of one of a template's filters, or {@code null} if it takes no
	 * id.
	 */
	default @Nullable KeySource forId(String id) {
		return null;
	}

	/** Returns where its loads wait for their turn, once it is open. */
	default Executor queue(Executor threads) {
		return threads;
	}

	/**
	 * Returns a text that changes when the source is replaced or edited, or {@code null}
	 * if only a full read can tell.
	 */
	@Nullable String fingerprint();

	/**
	 * Returns whether a stored fingerprint that is not its own may still stem from it.
	 */
	default boolean mayHaveGiven(String fingerprint) {
		return false;
	}

	/** Reads every key, and returns the fingerprint of what it has read. */
	String readAll(KeySink sink) throws Exception;

	/** Returns how many keys it has, for a filter that has no size of its own. */
	default long count(KeySink discard) throws Exception {
		readAll(discard);
		return discard.rows();
	}

	/**
	 * Returns whether it can list its recent keys; until it is open, whether it might.
	 */
	default boolean canCatchUp() {
		return false;
	}

	/** Returns its position now, which is taken before a full scan. Reads no key. */
	default String position(KeySink discard) throws Exception {
		return "";
	}

	@Override
	default Result read(String from, KeySink sink) throws Exception {
		return new PositionLost();
	}

	/** As {@link #read}, for the read of a load, which may be long. */
	default Result catchUp(String from, KeySink sink) throws Exception {
		return read(from, sink);
	}

	/** Reads at least the keys that were created or changed since an instant. */
	default void readSince(Instant since, KeySink sink) throws Exception {
		readAll(sink);
	}

	/** Returns whether it lists its recent keys from a position only, not from a time. */
	default boolean hasOwnCursor() {
		return false;
	}

	/**
	 * Returns how often it is checked for a new edition, if it is published whole. Its
	 * position is then its fingerprint.
	 */
	default @Nullable Duration editionInterval() {
		return null;
	}

	/** Returns whether a fingerprint is that of any of its editions. */
	default boolean hasEdition(String fingerprint) {
		return false;
	}

	/** Tries a catch-up, if that can hold a mistake which only running it shows. */
	default void checkCatchUp(KeySink discard) throws Exception {
	}

	/** Returns how its database compares keys. Reads no key. */
	default ColumnRules columnRules(KeySink discard) throws Exception {
		return ColumnRules.EXACT;
	}

	/** Returns the feed that a follower reads, once it is open. */
	default Feed polled() {
		return this;
	}

	/** Returns whether a read from that position is less than a read of all keys. */
	default boolean listsRecentKeysFrom(String position) {
		return true;
	}

	/** Reads the keys of open transactions, where following would not find them later. */
	default void readUncommitted(KeySink sink) throws Exception {
	}

	/** Returns the statements that would spare it reading all keys again. Does no I/O. */
	default @Nullable String migration() {
		return null;
	}

	/** Returns how many bad lines its latest whole read has skipped. Does no I/O. */
	default long badLines() {
		return 0;
	}

	/** Returns whether a small read brings every key that is committed. Does no I/O. */
	default Exactness exactness() {
		return Exactness.INEXACT;
	}

	/** Returns what limits its background reads, if it is a table source that is open. */
	default @Nullable ReadBudget budget() {
		return null;
	}

	/** Returns the fingerprint of a source that these values describe. */
	static String fingerprintOf(@Nullable Object... values) {
		return UUID.nameUUIDFromBytes(Arrays.toString(values).getBytes(StandardCharsets.UTF_8)).toString();
	}

	/** Whether a source's cursor is exact, from the least to the most. */
	enum Exactness {

		UNKNOWN, INEXACT, AFTER_MIGRATION, EXACT

	}

}
