package dev.bloomstarter.internal.support;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * Tells beforehand whether a large allocation would leave the application room to run.
 */
public final class Heap {

	private static final double RESERVE = 0.1;

	// What filters that are being loaded will still grow by.
	private static long promised;

	private Heap() {
	}

	/** Allocates if there is room, before anybody else can be told of the same room. */
	public static synchronized <T> Optional<T> allocate(long bytes, Supplier<T> allocation) {
		try {
			return hasRoomFor(bytes) ? Optional.of(allocation.get()) : Optional.empty();
		}
		catch (OutOfMemoryError ex) {
			// The free space is not in one piece, which cannot be known beforehand.
			return Optional.empty();
		}
	}

	/** Keeps room for later, or gives it up again with a negative number. */
	public static synchronized void promise(long bytes) {
		promised += bytes;
	}

	public static synchronized boolean hasRoomFor(long bytes) {
		if (bytes > room() && bytes < Runtime.getRuntime().maxMemory()) {
			// Garbage counts as used, the filter of the last rebuild among it.
			System.gc();
		}
		return bytes <= room();
	}

	private static long room() {
		Runtime runtime = Runtime.getRuntime();
		return (long) (runtime.maxMemory() * (1 - RESERVE)) - (runtime.totalMemory() - runtime.freeMemory()) - promised;
	}

}
