package dev.bloomstarter.internal.heap;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import org.jspecify.annotations.Nullable;

/** A filter on the heap that another can replace while writes go on. */
class SwappingBackend extends HeapBackend {

	/*
	 * Writers pass a gate, which is closed to change where they write. So a write falls
	 * wholly before or after each step of a rebuild, and racing adds of one key still
	 * have one winner: the serving filter decides.
	 *
	 * A scan misses a key whose row is committed after the scan has passed it. If that
	 * key is added after tryBegin(), it is sent to the new filter as well; if before,
	 * RecentAdds has it.
	 *
	 * Removes never reach a new filter, which may not have counted the key yet. A count
	 * that is too high costs a false positive; one that is too low costs another key.
	 */

	private final RecentAdds recentAdds;

	private final Object routeLock = new Object();

	// Pauses and merges under way, which keep the route as it is. Guarded by routeLock.
	private int holds;

	private volatile Route route = new Route(null, RemovalCheck.NONE, RemovalCheck.NONE);

	SwappingBackend(FilterSettings settings, StateMachine state, RestoredFilter restored, Duration grace) {
		super(settings, state, restored);
		this.recentAdds = new RecentAdds(grace);
	}

	@Override
	boolean write(long lower, long upper) {
		int stripe = recentAdds.enter();
		try {
			boolean isNew = super.write(lower, upper);
			recentAdds.record(stripe, lower, upper);
			route.copy(lower, upper);
			return isNew;
		}
		finally {
			recentAdds.leave(stripe);
		}
	}

	@Override
	void write(HashRun keys, boolean[] isNew) {
		int stripe = recentAdds.enter();
		try {
			super.write(keys, isNew);
			for (int i = 0; i < keys.size(); i++) {
				recentAdds.record(stripe, keys.lower(i), keys.upper(i));
				route.copy(keys.lower(i), keys.upper(i));
			}
		}
		finally {
			recentAdds.leave(stripe);
		}
	}

	/** Adds a key whose row is committed, and which any later scan will therefore see. */
	final void feed(long lower, long upper) {
		int stripe = recentAdds.enter();
		try {
			super.write(lower, upper);
			route.copy(lower, upper);
		}
		finally {
			recentAdds.leave(stripe);
		}
	}

	// An unready filter may not have counted the key yet, so it is left as it is.
	@Override
	public boolean remove(long lower, long upper) {
		int stripe = recentAdds.enter();
		try {
			return doubt() == null && route.check().allows(lower, upper) && super.remove(lower, upper);
		}
		finally {
			recentAdds.leave(stripe);
		}
	}

	// The keys of a merge cannot be listed, and so cannot follow a rebuild.
	@Override
	public void merge(BloomFilter other) {
		hold(1);
		try {
			if (route.next() != null) {
				throw new IllegalStateException(
						settings.label() + " is being rebuilt. Try again when that has finished.");
			}
			super.merge(other);
			recentAdds.recordUnknownKeys();
		}
		finally {
			hold(-1);
		}
	}

	@Override
	public void intersect(BloomFilter other) {
		if (settings.source() != null) {
			throw new UnsupportedOperationException(settings.label()
					+ " has a source, whose keys an intersection would drop. Intersect a copy made with save and load.");
		}
		super.intersect(other);
	}

	// The gate comes first, so that no writer waits for the filter while it is inside.
	@Override
	public WritePause pauseWrites() {
		hold(1);
		WritePause gate = recentAdds.closeGate();
		WritePause filter = super.pauseWrites();
		AtomicBoolean open = new AtomicBoolean(true);
		return () -> {
			if (open.getAndSet(false)) {
				filter.close();
				gate.close();
				hold(-1);
			}
		};
	}

	@Override
	public void tick() {
		recentAdds.sweep();
		route.check().endIfDue();
	}

	/**
	 * Begins a load, unless a pause or merge is under way. Adds then reach its filter
	 * too.
	 * @param next the new filter, or {@code null} if the serving one is being filled
	 */
	boolean tryBegin(@Nullable HashedBloomFilter next, RemovalCheck check) {
		return tryReroute(() -> route = new Route(next, route.check(), check));
	}

	/**
	 * Gives a load that has begun the adds that came just before it.
	 * @return whether those that are not remembered can by now be taken as committed
	 */
	BooleanSupplier replayRecentAdds() {
		Route load = new Route(route.next(), RemovalCheck.NONE, route.nextCheck());
		return recentAdds.replay(load::copy);
	}

	/**
	 * Ends a load and swaps its filter in, unless a pause or merge is under way.
	 * @param source the fingerprint of the source, if it has been read whole
	 */
	boolean tryCommit(@Nullable String source) {
		return tryReroute(() -> {
			loaded(route.next(), source);
			route = new Route(null, route.nextCheck(), RemovalCheck.NONE);
		});
	}

	/** Ends a load, and lets go of its filter. */
	void abandon() {
		route = new Route(null, route.check(), RemovalCheck.NONE);
	}

	private boolean tryReroute(Runnable change) {
		synchronized (routeLock) {
			if (holds > 0) {
				return false;
			}
			try (WritePause gate = recentAdds.closeGate()) {
				change.run();
				return true;
			}
		}
	}

	private void hold(int step) {
		synchronized (routeLock) {
			holds += step;
		}
	}

	/** Where an add goes besides the serving filter. */
	private record Route(@Nullable HashedBloomFilter next, RemovalCheck check, RemovalCheck nextCheck) {

		void copy(long lower, long upper) {
			check.added(lower, upper);
			nextCheck.added(lower, upper);
			if (next != null) {
				next.addHash(lower, upper);
			}
		}

	}

}
