package dev.bloomstarter.internal.journal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.internal.support.SharedThreads;

/** Forces a journal to disk in the background, and knows when that is behind. */
final class Forcer {

	// How much longer than its share of journal.sync a force may take before it is
	// overdue.
	private static final Duration PATIENCE = Duration.ofSeconds(5);

	private static final Duration SHORTEST_BEAT = Duration.ofMillis(1);

	private final MappedParts parts;

	private final Disk disk;

	private final Runnable changed;

	private final Errand errand;

	private final Duration beat;

	private volatile long forced;

	// What should be on disk by now, and what should by the next beat.
	private volatile long due;

	private long dueNext;

	private volatile boolean forcing;

	private volatile long forcingSince;

	Forcer(MappedParts parts, Duration sync, Disk disk, Runnable changed, Executor threads) {
		this.parts = parts;
		this.disk = disk;
		this.changed = changed;
		this.errand = new Errand(threads, this::force);
		this.beat = Collections.max(List.of(SHORTEST_BEAT, sync.dividedBy(2)));
		this.forced = parts.end();
	}

	/**
	 * A record meets a beat within half of journal.sync, and its force has until the next
	 * one.
	 */
	void beatWhile(BooleanSupplier open, SharedThreads threads) {
		threads.after(beat, () -> {
			if (open.getAsBoolean()) {
				due = dueNext;
				dueNext = parts.end();
				request();
				if (isBehind()) {
					changed.run();
				}
				beatWhile(open, threads);
			}
		});
	}

	void request() {
		if (!hasForced(parts.end())) {
			errand.request();
		}
	}

	boolean hasForced(long index) {
		return forced >= index;
	}

	/**
	 * Returns whether another record would let a power cut lose more than journal.sync.
	 */
	boolean isBehind() {
		return !hasForced(due);
	}

	boolean isOverdue() {
		return forcing && System.nanoTime() - forcingSince > PATIENCE.plus(beat).toNanos();
	}

	/** Hears that a snapshot has the records before that one. */
	synchronized void covered(long index) {
		forced = Math.max(forced, index);
	}

	private void force() {
		long from = forced;
		long to = parts.end();
		forcingSince = System.nanoTime();
		forcing = true;
		try {
			if (from < to && disk.force(from, to)) {
				covered(to);
			}
		}
		finally {
			forcing = false;
			changed.run();
		}
	}

	interface Disk {

		/** Returns whether those records are on disk now. */
		boolean force(long from, long to);

	}

}
