package dev.bloomstarter.internal.core;

import java.util.Iterator;

import dev.bloomstarter.internal.hash.KeyHasher;

/**
 * The hashes of a run of keys. Bulk calls hash a whole run before they touch the filter,
 * which leaves so few instructions between loads that many cache misses overlap.
 */
public final class HashRun {

	public static final int LENGTH = 256;

	private final long[] lower;

	private final long[] upper;

	private long[] scratch = {};

	private int size;

	public HashRun(int capacity) {
		lower = new long[capacity];
		upper = new long[capacity];
	}

	public static HashRun of(long lowerHalf, long upperHalf) {
		HashRun run = new HashRun(1);
		run.add(lowerHalf, upperHalf);
		return run;
	}

	/** Appends a hash, and returns whether the run is full now. */
	public boolean add(long lowerHalf, long upperHalf) {
		lower[size] = lowerHalf;
		upper[size] = upperHalf;
		return ++size == lower.length;
	}

	public void clear() {
		size = 0;
	}

	/** Returns a copy with room for that many hashes. */
	public HashRun copy(int capacity) {
		HashRun copy = new HashRun(capacity);
		System.arraycopy(lower, 0, copy.lower, 0, size);
		System.arraycopy(upper, 0, copy.upper, 0, size);
		copy.size = size;
		return copy;
	}

	/** Hashes the next keys, and returns whether there were any. */
	public boolean fill(KeyHasher hasher, long[] keys, int from) {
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
	public boolean fill(KeyHasher hasher, Iterator<?> keys) {
		for (size = 0; size < lower.length && keys.hasNext(); size++) {
			lower[size] = hasher.hashAny(keys.next());
			upper[size] = hasher.upperHalf();
		}
		return size > 0;
	}

	public int size() {
		return size;
	}

	/** Returns that many longs for each key, to use at will. */
	public long[] scratch(int longsPerKey) {
		if (scratch.length < size * longsPerKey) {
			scratch = new long[size * longsPerKey];
		}
		return scratch;
	}

	public long[] lowerHalves() {
		return lower;
	}

	public long lower(int index) {
		return lower[index];
	}

	public long upper(int index) {
		return upper[index];
	}

}
