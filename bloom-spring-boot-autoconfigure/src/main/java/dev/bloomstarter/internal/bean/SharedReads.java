package dev.bloomstarter.internal.bean;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.load.Loader;

/**
 * Lets guarded calls that miss share reads of an exact cursor. A read is worth its
 * statements only if it spares as many calls, so a lone call just runs, and so do all
 * while reads cost more than they have spared.
 */
public final class SharedReads {

	// Each second: enough for the read in the background, and to try sharing again.
	private static final long FREE_STATEMENTS = 10;

	private static final long MOST_SAVED_UP = 200;

	private final FilterParts parts;

	private final AtomicInteger missing = new AtomicInteger();

	// The count of the source's statements up to which reads are paid for.
	private final AtomicLong paidFor = new AtomicLong(MOST_SAVED_UP);

	SharedReads(FilterParts parts) {
		this.parts = parts;
	}

	/** Counts a call that misses until it leaves, and returns whether it should wait. */
	public boolean join() {
		return missing.getAndIncrement() > 0 && statements() < paidFor.get();
	}

	public void leave() {
		missing.decrementAndGet();
	}

	/**
	 * Waits for a read that begins after this call, and returns whether a key is absent
	 * then.
	 */
	public boolean confirmAbsent(Object key) {
		if (!Objects.requireNonNull(parts.backend().freshness()).awaitRead()) {
			return false;
		}
		KeyHasher hasher = parts.rules().hasher();
		Object converted = parts.rules().form().convert(key);
		HashRun run = new HashRun(2);
		run.fill(hasher, ((converted != null) ? List.of(key, converted) : List.of(key)).iterator());
		boolean[] found = new boolean[2];
		boolean absent = parts.backend().lookUpInCopy(run, found, 0) == null && !found[0] && !found[1]
				&& hasher.equals(parts.rules().hasher()) && parts.rules().mismatch() == null;
		paidFor.addAndGet(absent ? 1 : 0);
		return absent;
	}

	// A journal in Redis costs the database nothing.
	private long statements() {
		Loader loader = parts.loader();
		return (loader != null && parts.settings().isFollowed()) ? loader.tally().statements() : 0;
	}

	void tick() {
		long spent = statements();
		paidFor.updateAndGet((paid) -> Math.min(Math.max(paid, spent) + FREE_STATEMENTS, spent + MOST_SAVED_UP));
	}

}
