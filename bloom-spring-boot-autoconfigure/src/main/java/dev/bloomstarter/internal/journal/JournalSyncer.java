package dev.bloomstarter.internal.journal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.SharedThreads;

/** Forces a journal to disk in the background, and knows when that is behind. */
final class JournalSyncer {

	// How much longer than its share of journal.sync a force may take before it is
	// overdue.
	private static final Duration FSYNC_TIMEOUT = Duration.ofSeconds(5);

	private static final Duration SHORTEST_PERIOD = Duration.ofMillis(1);

	private final MappedParts parts;

	private final Disk disk;

	private final Runnable changed;

	private final Job fsyncs;

	private final Job timer;

	private final Duration period;

	private volatile long forced;

	// What should be on disk by now, and what should one period later.
	private volatile long due;

	private long dueNext;

	private volatile boolean forcing;

	private volatile long forcingSince;

	JournalSyncer(MappedParts parts, Duration sync, Disk disk, Runnable changed, SharedThreads threads) {
		this.parts = parts;
		this.disk = disk;
		this.changed = changed;
		fsyncs = new Job(threads, threads.journals(), this::force);
		timer = new Job(threads, Runnable::run, this::startFsync);
		period = Collections.max(List.of(SHORTEST_PERIOD, sync.dividedBy(2)));
		forced = parts.end();
	}

	void start() {
		fsyncs.start();
		timer.start();
	}

	/**
	 * Starts an fsync every half of {@code journal.sync}. It must end before the next one
	 * starts.
	 */
	void schedule() {
		timer.every(period);
	}

	void stop() {
		timer.stop();
		fsyncs.stop();
	}

	private void startFsync() {
		due = dueNext;
		dueNext = parts.end();
		request();
		if (isBehind()) {
			changed.run();
		}
	}

	void request() {
		if (!hasForced(parts.end())) {
			fsyncs.runSoon();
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
		return forcing && System.nanoTime() - forcingSince > FSYNC_TIMEOUT.plus(period).toNanos();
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
