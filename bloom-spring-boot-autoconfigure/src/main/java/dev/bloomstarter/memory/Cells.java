package dev.bloomstarter.memory;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.IntPredicate;

import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.format.SnapshotReader;
import dev.bloomstarter.internal.format.SnapshotWriter;
import dev.bloomstarter.internal.hash.Layout;

/**
 * A layout's cells in one array. The array is divided into stretches: runs of whole
 * segments, about 4 KiB long, each under one lock stripe and copied in one pause.
 * <p>
 * Writes need the stretch's stripe; reads of a key's cells need nothing.
 */
abstract class Cells {

	private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

	static final int STRETCH_LONGS = 512;

	// The collector starts a large array on a page. With its 16-byte header, this puts
	// the first segment on a cache line.
	private static final int PADDING = 6;

	final Layout layout;

	final long[] longs;

	private final int length;

	private final int stretchShift;

	private final int stretchLength;

	Cells(Layout layout, int cellBits) {
		int segmentLength = layout.segmentWords() * cellBits;
		this.layout = layout;
		this.length = layout.words() * cellBits;
		this.longs = new long[PADDING + length];
		this.stretchShift = 31 - Integer.numberOfLeadingZeros(Math.max(1, STRETCH_LONGS / segmentLength));
		this.stretchLength = segmentLength << stretchShift;
	}

	/** Returns how many of the cells in this long are not zero. */
	abstract int inUse(long cells);

	/** Returns how many of the cells in this long can no longer be lowered. */
	abstract int stuck(long cells);

	final long get(int index) {
		return get(longs, index);
	}

	final void set(int index, long cells) {
		set(longs, index, cells);
	}

	static long get(long[] longs, int index) {
		return (long) LONGS.getOpaque(longs, PADDING + index);
	}

	static void set(long[] longs, int index, long cells) {
		LONGS.setOpaque(longs, PADDING + index, cells);
	}

	/** Replaces each index by the long at it, which may be stale. */
	final void loadEach(long[] indexes, int count) {
		for (int i = 0; i < count; i++) {
			indexes[i] = longs[PADDING + (int) indexes[i]];
		}
	}

	final long bytes() {
		return (long) length * Long.BYTES;
	}

	final int stretchOf(int segment) {
		return segment >>> stretchShift;
	}

	final int stretches() {
		return stretchOf(layout.segments() - 1) + 1;
	}

	final int start(int stretch) {
		return stretch * stretchLength;
	}

	final int length(int stretch) {
		return Math.min(stretchLength, length - start(stretch));
	}

	final long countInUse(int stretch) {
		int from = PADDING + start(stretch);
		int to = from + length(stretch);
		int count = 0;
		for (int i = from; i < to; i++) {
			count += inUse(longs[i]);
		}
		return count;
	}

	final long countStuck(int stretch) {
		int from = PADDING + start(stretch);
		int to = from + length(stretch);
		int count = 0;
		for (int i = from; i < to; i++) {
			count += stuck(longs[i]);
		}
		return count;
	}

	final void clear(int stretch) {
		int from = PADDING + start(stretch);
		Arrays.fill(longs, from, from + length(stretch), 0);
	}

	/**
	 * Saves the cells. Writers of a stretch wait while it is copied, never while the
	 * stream is written.
	 * @param isLive asked during the pause; a stretch that is not live is saved as empty
	 */
	final void writeTo(SnapshotWriter writer, WriteGuard guard, IntPredicate isLive) throws IOException {
		for (int stretch = 0; stretch < stretches(); stretch++) {
			int stripe = guard.stripeOf(stretch);
			writer.makeRoom(length(stretch));
			guard.pause(stripe);
			long pausedAt = System.nanoTime();
			try {
				if (isLive.test(stretch)) {
					writer.put(longs, PADDING + start(stretch), length(stretch));
				}
				else {
					writer.putZeros(length(stretch));
				}
			}
			finally {
				guard.resume(stripe);
			}
			writer.recordWritePause(System.nanoTime() - pausedAt);
		}
	}

	final void readFrom(SnapshotReader reader, int stretch) throws IOException {
		reader.read(longs, PADDING + start(stretch), length(stretch));
	}

}
