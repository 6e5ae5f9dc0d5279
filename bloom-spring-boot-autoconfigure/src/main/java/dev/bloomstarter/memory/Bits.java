package dev.bloomstarter.memory;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.hash.Layout;

/** Cells of one bit each. */
final class Bits extends Cells {

	/*
	 * A lookup mostly waits for memory, and the processor runs ahead into the next one
	 * only as far as instructions are few and no branch depends on a load. Hence the
	 * separate path for segments of one cache line, which the default rate has, and the
	 * local variables: the JIT reads fields again after each opaque access.
	 */

	private static final int LINE_ROW_WORDS = 4;

	private static final int LINE_WORDS = 2 * LINE_ROW_WORDS;

	private static final int LINES_PER_STRETCH = STRETCH_LONGS / LINE_WORDS;

	// The number of segments if each is one cache line, otherwise 0.
	private final int lines;

	Bits(Layout layout) {
		super(layout, 1);
		this.lines = (layout.rows() == 2 && layout.rowWords() == LINE_ROW_WORDS) ? layout.segments() : 0;
	}

	/** Returns whether each segment is one cache line. */
	boolean hasLines() {
		return lines > 0;
	}

	/** Tests a key that is as likely present as not. */
	boolean contains(long lower, long upper) {
		return hasLines() ? lineContains(lower, upper) : none(missingInAllRows(lower, upper));
	}

	/** As {@link #contains}, if {@link #hasLines()}. */
	boolean lineContains(long lower, long upper) {
		return none(missingInTwoRows(longs, Layout.segment(lower, lines) * LINE_WORDS, LINE_ROW_WORDS, lower, upper));
	}

	/** As {@link #lineContains}, for each of that many 64-bit hashes. */
	void linesContain(long[] hashes, int count, boolean[] found, int offset) {
		long[] longs = this.longs;
		int lines = this.lines;
		for (int i = 0; i < count; i++) {
			int start = Layout.segment(hashes[i], lines) * LINE_WORDS;
			found[offset + i] = none(missingInTwoRows(longs, start, LINE_ROW_WORDS, hashes[i], 0));
		}
	}

	/** Tests a key that is probably absent, which two rows nearly always show. */
	boolean containsUnlikely(long lower, long upper) {
		int start = layout.segment(lower) * layout.segmentWords();
		return missingInTwoRows(longs, start, layout.rowWords(), lower, upper) == 0
				&& missingInAllRows(lower, upper) == 0;
	}

	/**
	 * Returns whether two rows show that a key is in none of three arrays of one layout.
	 * Its place is worked out once, and the six loads overlap.
	 */
	static boolean allLack(Bits a, Bits b, Bits c, long lower, long upper) {
		Layout layout = a.layout;
		int rowWords = layout.rowWords();
		int start = layout.segment(lower) * layout.segmentWords();
		long first = Layout.next(lower, upper);
		long second = Layout.next(first, upper);
		int firstWord = start + Layout.column(first, rowWords);
		int secondWord = start + rowWords + Layout.column(second, rowWords);
		long firstMask = Layout.mask(first);
		long secondMask = Layout.mask(second);
		return missing(a.longs, firstWord, firstMask, secondWord, secondMask) != 0
				&& missing(b.longs, firstWord, firstMask, secondWord, secondMask) != 0
				&& missing(c.longs, firstWord, firstMask, secondWord, secondMask) != 0;
	}

	/**
	 * Brings the keys' words into the cache. Java has no prefetch, so this loads them, in
	 * a loop so short that many misses overlap.
	 */
	void fetch(HashRun run) {
		long[] words = run.scratch(layout.rows());
		int count = 0;
		for (int i = 0; i < run.size(); i++) {
			long state = run.lower(i);
			if (hasLines()) {
				words[count++] = (long) Layout.segment(state, lines) * LINE_WORDS;
				continue;
			}
			int segment = layout.segment(state);
			for (int row = 0; row < layout.rows(); row++) {
				state = Layout.next(state, run.upper(i));
				words[count++] = layout.word(segment, row, state);
			}
		}
		loadEach(words, count);
	}

	/**
	 * Adds a key under its stripe and keeps the tallies. Looking first spares a known key
	 * the lock, and takes the cache miss outside it.
	 */
	boolean addIfAbsent(long lower, long upper, WriteGuard guard) {
		return hasLines() ? addToLine(lower, upper, guard) : addToRows(lower, upper, guard);
	}

	/** As {@link #addIfAbsent}, if {@link #hasLines()}. */
	boolean addToLine(long lower, long upper, WriteGuard guard) {
		long[] longs = this.longs;
		int line = Layout.segment(lower, lines);
		int stripe = guard.stripeOf(line / LINES_PER_STRETCH);
		long first = Layout.next(lower, upper);
		long second = Layout.next(first, upper);
		int firstWord = line * LINE_WORDS + Layout.column(first, LINE_ROW_WORDS);
		int secondWord = line * LINE_WORDS + LINE_ROW_WORDS + Layout.column(second, LINE_ROW_WORDS);
		long firstMask = Layout.mask(first);
		long secondMask = Layout.mask(second);
		if (missing(longs, firstWord, firstMask, secondWord, secondMask) == 0) {
			return false;
		}
		int added = 0;
		guard.lock(stripe);
		try {
			added = setBits(longs, firstWord, firstMask) + setBits(longs, secondWord, secondMask);
		}
		finally {
			guard.unlock(stripe, FixedFilter.IN_USE, added);
		}
		return added > 0;
	}

	private boolean addToRows(long lower, long upper, WriteGuard guard) {
		if (missingInAllRows(lower, upper) == 0) {
			return false;
		}
		int segment = layout.segment(lower);
		int stripe = guard.stripeOf(stretchOf(segment));
		int added = 0;
		guard.lock(stripe);
		try {
			added = add(segment, lower, upper);
		}
		finally {
			guard.unlock(stripe, FixedFilter.IN_USE, added);
		}
		return added > 0;
	}

	/** Sets a key's bits and returns how many of them were not set before. */
	int add(int segment, long lower, long upper) {
		long[] longs = this.longs;
		int rowWords = layout.rowWords();
		int start = segment * layout.segmentWords();
		int end = start + layout.segmentWords();
		int added = 0;
		long state = lower;
		for (int row = start; row < end; row += rowWords) {
			state = Layout.next(state, upper);
			added += setBits(longs, row + Layout.column(state, rowWords), Layout.mask(state));
		}
		return added;
	}

	private static int setBits(long[] longs, int word, long mask) {
		long bits = get(longs, word);
		set(longs, word, bits | mask);
		return Long.bitCount(mask & ~bits);
	}

	private static long missingInTwoRows(long[] longs, int start, int rowWords, long lower, long upper) {
		long first = Layout.next(lower, upper);
		long second = Layout.next(first, upper);
		return missing(longs, start + Layout.column(first, rowWords), first)
				| missing(longs, start + rowWords + Layout.column(second, rowWords), second);
	}

	private long missingInAllRows(long lower, long upper) {
		long[] longs = this.longs;
		int rowWords = layout.rowWords();
		int start = layout.segment(lower) * layout.segmentWords();
		int end = start + layout.segmentWords();
		long missing = 0;
		long state = lower;
		for (int row = start; row < end; row += rowWords) {
			state = Layout.next(state, upper);
			missing |= missing(longs, row + Layout.column(state, rowWords), state);
		}
		return missing;
	}

	private static long missing(long[] longs, int firstWord, long firstMask, int secondWord, long secondMask) {
		return (firstMask & ~get(longs, firstWord)) | (secondMask & ~get(longs, secondWord));
	}

	private static long missing(long[] longs, int word, long state) {
		return Layout.mask(state) & ~get(longs, word);
	}

	// The JIT tests an int without a branch; a long only if its profile is even.
	private static boolean none(long bits) {
		return Long.bitCount(bits) == 0;
	}

	@Override
	int inUse(long cells) {
		return Long.bitCount(cells);
	}

	@Override
	int stuck(long cells) {
		return 0;
	}

}
