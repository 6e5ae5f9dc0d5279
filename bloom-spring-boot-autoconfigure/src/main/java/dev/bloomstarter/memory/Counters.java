package dev.bloomstarter.memory;

import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.hash.Layout;

/**
 * Cells of 4, 8 or 16 bits. Bit {@code b} of the layout's word {@code w} becomes counter
 * {@code 64 w + b}, and counters fill each long from its least significant end.
 */
final class Counters extends Cells {

	private final int bits;

	private final long max;

	// The lowest bit of every counter in a long.
	private final long ones;

	Counters(Layout layout, int bits) {
		super(layout, bits);
		this.bits = bits;
		this.max = (1L << bits) - 1;
		this.ones = Long.divideUnsigned(-1L, max);
	}

	/** Returns the lowest of a key's counters. */
	long count(long lower, long upper) {
		int segment = layout.segment(lower);
		long least = max;
		long state = lower;
		for (int row = 0; row < layout.rows() && least > 0; row++) {
			state = Layout.next(state, upper);
			int first = layout.word(segment, row, state) * bits;
			for (long mask = Layout.mask(state); mask != 0; mask &= mask - 1) {
				int offset = Long.numberOfTrailingZeros(mask) * bits;
				least = Math.min(least, (get(first + offset / Long.SIZE) >>> offset) & max);
			}
		}
		return least;
	}

	/**
	 * Adds 1 or -1 to each of a key's counters that is not stuck, and keeps the tallies.
	 */
	void step(int segment, long lower, long upper, int step, WriteGuard guard, int stripe) {
		int inUse = 0;
		int stuck = 0;
		long state = lower;
		for (int row = 0; row < layout.rows(); row++) {
			state = Layout.next(state, upper);
			int first = layout.word(segment, row, state) * bits;
			for (long mask = Layout.mask(state); mask != 0; mask &= mask - 1) {
				int offset = Long.numberOfTrailingZeros(mask) * bits;
				int index = first + offset / Long.SIZE;
				long cells = get(index);
				long count = (cells >>> offset) & max;
				if (count != max) {
					set(index, cells + ((long) step << offset));
					inUse += Long.signum(count + step) - Long.signum(count);
					stuck += (count + step == max) ? 1 : 0;
				}
			}
		}
		guard.add(stripe, FixedFilter.IN_USE, inUse);
		guard.add(stripe, FixedFilter.STUCK, stuck);
		guard.add(stripe, WriteGuard.CHANGES, 1);
	}

	/** Adds two longs counter by counter; a sum that does not fit sticks. */
	long sum(long cells, long others) {
		long sum = 0;
		for (int offset = 0; offset < Long.SIZE; offset += bits) {
			sum |= Math.min(max, ((cells >>> offset) & max) + ((others >>> offset) & max)) << offset;
		}
		return sum;
	}

	@Override
	int inUse(long cells) {
		long top = ones << (bits - 1);
		// Adding all ones below a counter's top bit carries into it unless they were
		// zero.
		return Long.bitCount((cells | ((cells & ~top) + ~top)) & top);
	}

	@Override
	int stuck(long cells) {
		return Long.SIZE / bits - inUse(~cells);
	}

}
