package dev.bloomstarter.memory;

import dev.bloomstarter.internal.hash.Layout;

/** Cells of one bit each. */
final class Bits extends Cells {

	Bits(Layout layout) {
		super(layout, 1);
	}

	/** Tests a key, and stops after the two words that rule out most absent keys. */
	boolean contains(long lower, long upper) {
		Layout layout = this.layout;
		int segment = layout.segment(lower);
		long first = Layout.next(lower, upper);
		long second = Layout.next(first, upper);
		// No branch between the two loads, so that their cache misses overlap.
		long missing = missing(layout.word(segment, 0, first), first)
				| missing(layout.word(segment, 1, second), second);
		if (layout.rows() > 2 && missing == 0) {
			missing = missingFrom(2, segment, second, upper);
		}
		return missing == 0;
	}

	/**
	 * Tests a run of keys with no branch on what is loaded, so that many loads overlap.
	 */
	void containsEach(HashRun run, boolean[] found, int offset) {
		if (layout.rows() == 2) {
			for (int i = 0; i < run.size(); i++) {
				found[offset + i] = contains(run.lower(i), run.upper(i));
			}
			return;
		}
		for (int i = 0; i < run.size(); i++) {
			found[offset + i] = missingFrom(0, layout.segment(run.lower(i)), run.lower(i), run.upper(i)) == 0;
		}
	}

	/** Sets a key's bits and returns how many of them were not set before. */
	int add(int segment, long lower, long upper) {
		Layout layout = this.layout;
		int added = 0;
		long state = lower;
		for (int row = 0; row < layout.rows(); row++) {
			state = Layout.next(state, upper);
			int word = layout.word(segment, row, state);
			long bits = get(word);
			added += Long.bitCount(Layout.mask(state) & ~bits);
			set(word, bits | Layout.mask(state));
		}
		return added;
	}

	private long missingFrom(int firstRow, int segment, long previousState, long upper) {
		long missing = 0;
		long state = previousState;
		for (int row = firstRow; row < layout.rows(); row++) {
			state = Layout.next(state, upper);
			missing |= missing(layout.word(segment, row, state), state);
		}
		return missing;
	}

	private long missing(int word, long state) {
		return Layout.mask(state) & ~get(word);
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
