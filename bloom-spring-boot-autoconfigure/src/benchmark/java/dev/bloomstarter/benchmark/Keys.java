package dev.bloomstarter.benchmark;

import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.LongStream;

/**
 * Distinct keys by index. A filter of n keys holds those from 0 to n - 1, and never one
 * with a negative index.
 * <p>
 * They come in batches, so that the loop over a batch is called often enough to be
 * compiled as a method, as it would be in an application.
 */
final class Keys {

	static final int MILLION = 1_000_000;

	static final int BATCH = 1000;

	private Keys() {
	}

	static long number(long index) {
		long mixed = index * 0x9E3779B97F4A7C15L;
		return mixed ^ (mixed >>> 32);
	}

	/** Returns an address of about 30 characters. */
	static String email(long index) {
		return "user." + Long.toString(number(index) >>> 20, 36) + Math.floorMod(index, 1000) + "@example.com";
	}

	static UUID id(long index) {
		return new UUID(number(index), number(number(index)));
	}

	/** Returns a million indexes in random order, half of them in a filter of n keys. */
	static LongStream halfPresent(int keys) {
		return new SplittableRandom(1).longs(MILLION, -keys, keys);
	}

	static long[] numbers(long from, long to) {
		long[] numbers = new long[(int) (to - from)];
		Arrays.setAll(numbers, (i) -> number(from + i));
		return numbers;
	}

	static long[][] numberBatches(LongStream indexes) {
		long[] all = indexes.map(Keys::number).toArray();
		long[][] batches = new long[all.length / BATCH][];
		Arrays.setAll(batches, (batch) -> Arrays.copyOfRange(all, batch * BATCH, (batch + 1) * BATCH));
		return batches;
	}

	/**
	 * Returns addresses in an order that has nothing to do with where they lie on the
	 * heap.
	 */
	static String[] scatteredEmails(LongStream indexes) {
		String[] all = indexes.mapToObj(Keys::email).toArray(String[]::new);
		// A collection would lay them out in the array's order again, so they get old
		// first.
		System.gc();
		Collections.shuffle(Arrays.asList(all), new Random(1));
		return all;
	}

	static String[][] emailBatches(LongStream indexes) {
		String[] all = indexes.mapToObj(Keys::email).toArray(String[]::new);
		String[][] batches = new String[all.length / BATCH][];
		Arrays.setAll(batches, (batch) -> Arrays.copyOfRange(all, batch * BATCH, (batch + 1) * BATCH));
		return batches;
	}

}
