package dev.bloomstarter.memory;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.format.SnapshotReader;
import dev.bloomstarter.internal.format.SnapshotWriter;

/**
 * Bits that a windowed filter uses again every third epoch. They are never cleared as a
 * whole: each stretch is stamped with the epoch that wrote it, a stale one is ignored,
 * and the first writer to meet it clears those 4 KiB alone.
 */
final class Generation {

	/** In a snapshot, the epoch stands before the cells. */
	static final int BOOKKEEPING_BYTES = Long.BYTES;

	final Bits bits;

	private final AtomicLongArray stamps;

	private final WriteGuard guard;

	// Per stripe: the bits in use, and the epoch for which they were counted.
	private final int inUseTally;

	private final int epochTally;

	Generation(Bits bits, WriteGuard guard, int slot) {
		long[] never = new long[bits.stretches()];
		Arrays.fill(never, Long.MIN_VALUE);
		this.bits = bits;
		this.stamps = new AtomicLongArray(never);
		this.guard = guard;
		this.inUseTally = WriteGuard.FIRST_FREE_TALLY + 2 * slot;
		this.epochTally = inUseTally + 1;
	}

	// The stamp is read first and written last, so it never vouches for old bits.
	boolean holds(long lower, long upper, long oldestLive) {
		return stamps.get(bits.stretchOf(bits.layout.segment(lower))) >= oldestLive
				&& bits.containsUnlikely(lower, upper);
	}

	/** Adds a key; the caller holds its stripe. */
	void add(int segment, long lower, long upper, long epoch) {
		int stretch = bits.stretchOf(segment);
		if (stamps.get(stretch) != epoch) {
			bits.clear(stretch);
			stamps.set(stretch, epoch);
		}
		int added = bits.add(segment, lower, upper);
		if (added > 0) {
			count(stretch, epoch, added);
			guard.add(guard.stripeOf(stretch), WriteGuard.CHANGES, 1);
		}
	}

	private void count(int stretch, long epoch, long inUse) {
		int stripe = guard.stripeOf(stretch);
		if (guard.get(stripe, epochTally) != epoch) {
			guard.set(stripe, inUseTally, 0);
			guard.set(stripe, epochTally, epoch);
		}
		guard.add(stripe, inUseTally, inUse);
	}

	long countInUse(long epoch) {
		return IntStream.range(0, guard.stripes())
			.filter((stripe) -> guard.get(stripe, epochTally) == epoch)
			.mapToLong((stripe) -> guard.get(stripe, inUseTally))
			.sum();
	}

	void writeTo(SnapshotWriter writer, long epoch) throws IOException {
		writer.write(epoch);
		bits.writeTo(writer, guard, (stretch) -> stamps.get(stretch) == epoch);
	}

	void readFrom(SnapshotReader reader, long epoch) throws IOException {
		for (int stretch = 0; stretch < bits.stretches(); stretch++) {
			bits.readFrom(reader, stretch);
			stamps.set(stretch, epoch);
			count(stretch, epoch, bits.countInUse(stretch));
		}
	}

}
