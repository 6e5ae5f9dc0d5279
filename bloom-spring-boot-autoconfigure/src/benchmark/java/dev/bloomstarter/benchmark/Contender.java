package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;

/**
 * A filter under test. A fork loads one implementation, so the JIT inlines it; what a
 * library does not offer is unsupported.
 */
interface Contender {

	long bits();

	default boolean add(long key) {
		throw new UnsupportedOperationException();
	}

	default boolean contains(long key) {
		throw new UnsupportedOperationException();
	}

	default boolean add(String key) {
		throw new UnsupportedOperationException();
	}

	default boolean contains(String key) {
		throw new UnsupportedOperationException();
	}

	default boolean add(UUID key) {
		throw new UnsupportedOperationException();
	}

	default boolean contains(UUID key) {
		throw new UnsupportedOperationException();
	}

	default boolean[] containsEach(List<String> keys) {
		boolean[] found = new boolean[keys.size()];
		for (int i = 0; i < found.length; i++) {
			found[i] = contains(keys.get(i));
		}
		return found;
	}

	default Contender fillWithEmails(long count) {
		LongStream.range(0, count).mapToObj(Keys::email).forEach(this::add);
		return this;
	}

	default void save(OutputStream out) throws IOException {
		throw new UnsupportedOperationException();
	}

	default long addAll(long[] keys) {
		long added = 0;
		for (long key : keys) {
			added += add(key) ? 1 : 0;
		}
		return added;
	}

	default boolean[] containsEach(long[] keys) {
		boolean[] found = new boolean[keys.length];
		for (int i = 0; i < keys.length; i++) {
			found[i] = contains(keys[i]);
		}
		return found;
	}

	/** Adds the numbers with the indexes from 0 up to that count. */
	default Contender fill(long count) {
		for (long from = 0; from < count; from += Keys.BATCH) {
			addAll(Keys.numbers(from, Math.min(count, from + Keys.BATCH)));
		}
		return this;
	}

}
