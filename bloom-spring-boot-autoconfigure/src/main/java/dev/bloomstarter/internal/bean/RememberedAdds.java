package dev.bloomstarter.internal.bean;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.UncommittedAdds;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.internal.hash.KeyHasher;

/** Keeps uncommitted adds as hashes, at 16 bytes a key. */
final class RememberedAdds implements UncommittedAdds {

	private final KeyHasher hasher;

	private final Backend backend;

	// Half of the grace period, which leaves the other half to the commit. Most adds are
	// never repeated, so a counting filter counts them once.
	private final long youthNanos;

	private final List<HashRun> runs = new ArrayList<>();

	private HashRun filling = new HashRun(1);

	// When the oldest key was last added.
	private long addedAt;

	RememberedAdds(KeyHasher hasher, Backend backend, Duration grace) {
		this.hasher = hasher;
		this.backend = backend;
		this.youthNanos = TimeUnit.NANOSECONDS.convert(grace) / 2;
	}

	@Override
	public synchronized void remember(List<Object> keys) {
		if (isEmpty()) {
			addedAt = System.nanoTime();
		}
		for (Object key : keys) {
			if (filling.add(hasher.hashAny(key), hasher.upperHalf())) {
				runs.add(filling);
				filling = new HashRun(Math.min(2 * filling.size(), backend.runLength()));
			}
		}
	}

	@Override
	public synchronized boolean areOld() {
		return !isEmpty() && System.nanoTime() - addedAt >= youthNanos;
	}

	private boolean isEmpty() {
		return runs.isEmpty();
	}

	// Not under the monitor, which event loops take.
	@Override
	public void addAgain() {
		long start = System.nanoTime();
		for (HashRun run : allRuns()) {
			if (run.size() > 0) {
				backend.add(run, new boolean[run.size()]);
			}
		}
		synchronized (this) {
			addedAt = start;
		}
	}

	private synchronized List<HashRun> allRuns() {
		List<HashRun> all = new ArrayList<>(runs);
		all.add(filling.copy(filling.size()));
		return all;
	}

}
