package dev.bloomstarter.internal.support;

/**
 * Tells beforehand whether a large allocation would leave the application room to run.
 */
public final class Heap {

	private static final double RESERVE = 0.1;

	private Heap() {
	}

	public static boolean hasRoomFor(long bytes) {
		if (bytes > room() && bytes < Runtime.getRuntime().maxMemory()) {
			// Garbage counts as used, the filter of the last rebuild among it.
			System.gc();
		}
		return bytes <= room();
	}

	private static long room() {
		Runtime runtime = Runtime.getRuntime();
		return (long) (runtime.maxMemory() * (1 - RESERVE)) - (runtime.totalMemory() - runtime.freeMemory());
	}

}
