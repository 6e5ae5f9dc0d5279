package dev.bloomstarter.memory;

import java.util.Iterator;

import dev.bloomstarter.internal.hash.KeyHasher;

/**
 * The hashes of a run of keys. Bulk calls hash a whole run before they touch the filter,
 * which leaves so few instructions between loads that many cache misses overlap.
 */
final class HashRun {

	static final int LENGTH = 256;

	private final KeyHasher hasher;

	private final long[] lower;

	private final long[] upper;

	private long[] scratch = {};

	private int size;

	HashRun(KeyHasher hasher, int keys) {
		this.hasher = hasher;
		this.lower = new long[Math.min(keys, LENGTH)];
		this.upper = new long[lower.length];
	}

	/** Hashes the next keys, and returns whether there were any. */
	boolean fill(long[] keys, int from) {
		size = Math.min(lower.length, keys.length - from);
		if (hasher.isUnseededXxh3()) {
			for (int i = 0; i < size; i++) {
				lower[i] = KeyHasher.unseededXxh3(keys[from + i]);
			}
			return size > 0;
		}
		for (int i = 0; i < size; i++) {
			lower[i] = hasher.hash(keys[from + i]);
			upper[i] = hasher.upperHalf();
		}
		return size > 0;
	}

	/** Hashes the next keys, and returns whether there were any. */
	boolean fill(Iterator<?> keys) {
		for (size = 0; size < lower.length && keys.hasNext(); size++) {
			lower[size] = hasher.hashAny(keys.next());
			upper[size] = hasher.upperHalf();
		}
		return size > 0;
	}

	int size() {
		return size;
	}

	/** Returns that many longs for each key, to use at will. */
	long[] scratch(int longsPerKey) {
		if (scratch.length < size * longsPerKey) {
			scratch = new long[size * longsPerKey];
		}
		return scratch;
	}

	long[] lowerHalves() {
		return lower;
	}

	long lower(int index) {
		return lower[index];
	}

	long upper(int index) {
		return upper[index];
	}

}
