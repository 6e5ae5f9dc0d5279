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

	private long previousRows;

	private boolean over;

	private int doublings;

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
		boolean wasOver = over;
		long rest = (long) (cost / budget.share(this, cost / ((double) cost + interval))) - cost;
		over = (bound <= interval) ? cost > SHORT_READ_NANOS : rest > interval && rest + 2 * cost > bound;
		// Tries that give the same rows again are of no use, so they become rare. Those
		// that
		// work off a backlog must not, or it would grow.
		boolean repeats = wasOver && over && Math.abs(rows - previousRows) <= rows / 10;
		doublings = repeats ? Math.min(doublings + 1, MOST_DOUBLINGS) : 0;
		previousRows = rows;
		restUntil = System.nanoTime() + (rest << doublings);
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
		return rest().isZero() || (!over && cost <= SHORT_READ_NANOS);
	}

	/** Returns what a read takes, if that is too much for {@code max-staleness}. */
	synchronized @Nullable Duration overload() {
		return over ? Duration.ofNanos(cost) : null;
	}

}
