package dev.bloomstarter.internal.source;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;

import org.jspecify.annotations.Nullable;

/** Where a filter's keys come from. */
public interface KeySource {

	/** Finds the beans that it needs, which exist once the context has refreshed. */
	default void open() {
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

	/** Reads every key, and returns the fingerprint of what it has read. */
	String readAll(KeySink sink) throws Exception;

	/**
	 * Returns whether it can list its recent keys; until it is open, whether it might.
	 */
	default boolean canCatchUp() {
		return false;
	}

	/** Reads at least the keys that were created or changed since an instant. */
	default void readSince(Instant since, KeySink sink) throws Exception {
		readAll(sink);
	}

	/**
	 * Returns whether it lists its recent keys from a cursor only, and not from a time.
	 */
	default boolean hasOwnCursor() {
		return false;
	}

	/**
	 * Takes a cursor, then reads the keys since an earlier one, unless the new one is
	 * behind that.
	 * @param from {@code null} to read nothing
	 * @param overlap how far a cursor by a clock lies in the past
	 */
	default Cursor readFrom(@Nullable Cursor from, Duration overlap, KeySink sink) throws Exception {
		throw new UnsupportedOperationException("The source cannot list its recent keys");
	}

	/** As {@link #readFrom}, for a short read that recurs. */
	default Cursor poll(Cursor from, Duration overlap, KeySink sink) throws Exception {
		return readFrom(from, overlap, sink);
	}

	/** Lets go of what the polls have kept. */
	default void endPolls() {
	}

	/** Tries a catch-up, if that can hold a mistake which only running it shows. */
	default void checkCatchUp(KeySink discard) throws Exception {
	}

	/** Returns what its database overlooks when it compares keys. Reads no key. */
	default Set<Leniency> leniencies(KeySink discard) throws Exception {
		return Set.of();
	}

	/** Returns what its latest read found amiss, without any I/O. */
	default List<String> warnings() {
		return List.of();
	}

	/** Returns the fingerprint of a source that these values describe. */
	static String fingerprintOf(@Nullable Object... values) {
		return UUID.nameUUIDFromBytes(Arrays.toString(values).getBytes(StandardCharsets.UTF_8)).toString();
	}

}
