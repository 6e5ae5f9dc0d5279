package dev.bloomstarter.internal.core;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.CountingBloomFilter;

/** A filter on the heap, for callers that have hashed their keys already. */
public interface HashedBloomFilter extends BloomFilter {

	boolean addHash(long lower, long upper);

	boolean containsHash(long lower, long upper);

	/** Adds a run, and puts whether each key was new into the array from that offset. */
	void addRun(HashRun run, boolean[] added, int offset);

	void containsRun(HashRun run, boolean[] found, int offset);

	/**
	 * Returns the time of an add that is made now, in units of the filter's own; always 0
	 * for one that does not forget.
	 */
	default long timeOfAdd() {
		return 0;
	}

	/** Returns such a time for an add that was made at an instant. */
	default long timeAt(long epochMillis) {
		return 0;
	}

	/** Adds a key as of such a time. */
	default boolean addHashAt(long lower, long upper, long time) {
		return addHash(lower, upper);
	}

	/**
	 * Returns whether that add would change no cell, here or in a copy that is given the
	 * same changes.
	 */
	default boolean isRedundant(long lower, long upper, long time) {
		return false;
	}

	/**
	 * Returns whether a windowed filter still holds keys from before its clock went back.
	 */
	default boolean hasClockJumped() {
		return false;
	}

	/** A counting filter, likewise. */
	interface Counting extends HashedBloomFilter, CountingBloomFilter {

		boolean removeHash(long lower, long upper);

	}

}
