package dev.bloomstarter.internal.source;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

import org.jspecify.annotations.Nullable;

/** How often a followed filter may read, to stay within its {@link ReadBudget}. */
public final class Pace {

	// Reads that callers wait for are not background work, while they are this short.
	private static final long SHORT_READ_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

	private static final long NANOS_A_ROW = 10_000;

	private static final int MOST_DOUBLINGS = 3;

	private final long interval;

	private final long bound;

	private long previous;

	private long cost;

	private long restUntil = System.nanoTime();

	private int timesOver;

	/** Takes {@code source.follow} and {@code max-staleness}. */
	public Pace(Duration interval, Duration maxStaleness) {
		this.interval = TimeUnit.NANOSECONDS.convert(interval);
		this.bound = TimeUnit.NANOSECONDS.convert(maxStaleness);
	}

	/**
	 * Hears of a read. One that has merely stalled, as in a frozen process, is no work
	 * for the database. So time counts as far as the rows or the read before explain it.
	 */
	synchronized void spent(ReadBudget budget, long nanos, long rows) {
		cost = Math.min(nanos, 2 * previous + rows * NANOS_A_ROW);
		previous = nanos;
		long rest = (long) (cost / budget.share(this, cost / ((double) cost + interval))) - cost;
		boolean over = (bound <= interval) ? cost > SHORT_READ_NANOS : rest > interval && rest + 2 * cost > bound;
		timesOver = over ? timesOver + 1 : 0;
		// Further tries are of no use to the filter, so they become rare.
		restUntil = System.nanoTime() + (rest << Math.max(0, Math.min(timesOver - 1, MOST_DOUBLINGS)));
	}

	synchronized boolean hasRead() {
		return previous > 0;
	}

	/** Returns how long the next background read has to wait. */
	synchronized Duration rest() {
		return Duration.ofNanos(Math.max(0, restUntil - System.nanoTime()));
	}

	/** Returns whether a read may begin, for a caller if not in the background. */
	synchronized boolean mayRead() {
		return rest().isZero() || (timesOver == 0 && cost <= SHORT_READ_NANOS);
	}

	/** Returns what a read takes, if that is too much for {@code max-staleness}. */
	synchronized @Nullable Duration overload() {
		return (timesOver > 0) ? Duration.ofNanos(cost) : null;
	}

}
