package dev.bloomstarter.internal.feed;

import java.time.Duration;
import java.util.List;

import org.jspecify.annotations.Nullable;

/** What a filter keeps up with: a table, a bean, a list or a snapshot. */
public interface Feed {

	/**
	 * Gives the keys since a position, or says why it cannot. A {@link Follower} calls
	 * this again and again, so it should be short.
	 * @param from a position that this feed gave, perhaps in an earlier run; empty if
	 * there is none
	 */
	Result read(String from, KeySink sink) throws Exception;

	/**
	 * Returns whether it can tell at once that there is nothing to read. A lookup may
	 * call this, so it gives up after about a second.
	 */
	default boolean isUnchangedSince(String position) {
		return false;
	}

	/** Returns whether it may be read now. */
	default boolean isDue() {
		return true;
	}

	/** Returns how long it is to be left alone, unless a caller waits. */
	default Duration rest() {
		return Duration.ZERO;
	}

	/** Returns why it cannot be read as often as the filter needs, if so. */
	default @Nullable String overload() {
		return null;
	}

	/** Returns what messages call it, such as "list /data/hosts.txt". */
	default String name() {
		return "source";
	}

	/** Lets go of what the reads have kept. */
	default void endReads() {
	}

	/** Returns what its latest read found amiss, without any I/O. */
	default List<String> warnings() {
		return List.of();
	}

	/**
	 * How a read has ended. A position is opaque. It may be stored, and so must be
	 * printable ASCII without spaces.
	 */
	sealed interface Result {

	}

	/** The sink has every key that was committed before the read began. */
	record CaughtUp(String position) implements Result {
	}

	/** All keys must be read again, and the old filter may serve meanwhile. */
	record Replaced(String position) implements Result {
	}

	/** The position says nothing any more, so the filter is unready until a full scan. */
	record PositionLost() implements Result {
	}

	/** The feed is changing, and is worth another read within that time. */
	record Unsettled(Duration within) implements Result {
	}

}
