package dev.bloomstarter.internal.hash;

/**
 * Where a hash puts its bits. A filter is a run of segments, and a segment is a few rows
 * of 64-bit words. A key lies in one segment, where it has three bits in one word of each
 * row. To visit them:
 *
 * <pre>
 * int segment = layout.segment(lower);
 * long state = lower;
 * for (int row = 0; row &lt; layout.rows(); row++) {
 *     state = Layout.next(state, upper);
 *     visit(layout.word(segment, row, state), Layout.mask(state));
 * }
 * </pre>
 *
 * Snapshots depend on all of this: a change needs a new position scheme version.
 *
 * @param segments how many segments the filter has
 * @param rows how many words a key touches
 * @param rowWords how many words a row has; a power of two
 */
public record Layout(int segments, int rows, int rowWords) {

	/** The most words that a filter has: a little less than one {@code long[]} holds. */
	public static final int MAX_WORDS = Integer.MAX_VALUE - 1024;

	/** The most words in a segment, which is then one 4 KiB page. */
	public static final int MAX_SEGMENT_WORDS = 512;

	static final int MIN_ROWS = 2;

	static final int MAX_ROWS = 64;

	static final int MAX_SEGMENTS = 1 << 29;

	// A multiplier that does well in the spectral test, so that successive states'
	// top bits are then as good as independent.
	private static final long MULTIPLIER = 0xd1342543de82ef95L;

	public Layout {
		if (segments < 1 || segments > MAX_SEGMENTS || rows < MIN_ROWS || rows > MAX_ROWS || rowWords < 1
				|| Integer.bitCount(rowWords) != 1 || (long) rows * rowWords > MAX_SEGMENT_WORDS
				|| (long) segments * rows * rowWords > MAX_WORDS) {
			throw new IllegalArgumentException(
					"No layout has " + segments + " segments of " + rows + " rows of " + rowWords + " words");
		}
	}

	public int segmentWords() {
		return rows * rowWords;
	}

	public int words() {
		return segments * segmentWords();
	}

	/** Returns the filter's size when each cell has that many bits. */
	public long bytes(int cellBits) {
		return (long) words() * Long.BYTES * cellBits;
	}

	public int segment(long lower) {
		return segment(lower, segments);
	}

	public static int segment(long lower, int segments) {
		return (int) (((lower >>> 29) * segments) >>> 35);
	}

	/** Returns the next row's state; the first follows from the hash's lower half. */
	public static long next(long state, long upper) {
		return state * MULTIPLIER + upper;
	}

	/**
	 * Returns the index of the key's word in this row, counted from the filter's start.
	 */
	public int word(int segment, int row, long state) {
		return (segment * rows + row) * rowWords + column(state, rowWords);
	}

	/** Returns the index of the key's word within its row. */
	public static int column(long state, int rowWords) {
		return (int) (state >>> 45) & (rowWords - 1);
	}

	/** Returns the key's three bits in that word. */
	public static long mask(long state) {
		return BitPatterns.get((int) (state >>> 53));
	}

}
