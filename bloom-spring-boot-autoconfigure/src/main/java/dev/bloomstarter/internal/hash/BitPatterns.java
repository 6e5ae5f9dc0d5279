package dev.bloomstarter.internal.hash;

import java.util.Arrays;

/**
 * The three-bit masks that a key can have in a word. One load from this table is faster
 * than three variable shifts, and since its bits never coincide it errs less, too.
 */
final class BitPatterns {

	static final int COUNT = 2048;

	/** How many patterns, on average, share a pair of bits that a pattern has. */
	static final double PATTERNS_PER_PAIR = 3.125;

	// Each shape is bit 0 and two more, taken in all 64 rotations. They are chosen so
	// that every distance from 1 to 31 between two bits occurs three or four times.
	private static final int[][] SHAPES = { { 1, 6 }, { 1, 24 }, { 1, 35 }, { 2, 11 }, { 2, 19 }, { 2, 59 }, { 3, 49 },
			{ 3, 50 }, { 3, 56 }, { 4, 21 }, { 4, 33 }, { 4, 42 }, { 5, 49 }, { 6, 27 }, { 6, 43 }, { 7, 42 },
			{ 7, 52 }, { 8, 31 }, { 8, 54 }, { 9, 36 }, { 9, 48 }, { 10, 24 }, { 10, 38 }, { 11, 26 }, { 12, 28 },
			{ 12, 51 }, { 13, 37 }, { 13, 44 }, { 14, 44 }, { 16, 46 }, { 19, 41 }, { 19, 44 } };

	private static final long[] PATTERNS = new long[COUNT];

	static {
		Arrays.setAll(PATTERNS, (index) -> {
			int[] shape = SHAPES[index / Long.SIZE];
			return Long.rotateLeft(1L | (1L << shape[0]) | (1L << shape[1]), index % Long.SIZE);
		});
	}

	private BitPatterns() {
	}

	static long get(int index) {
		return PATTERNS[index];
	}

}
