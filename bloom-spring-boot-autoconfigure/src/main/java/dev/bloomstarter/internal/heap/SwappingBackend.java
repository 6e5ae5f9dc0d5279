package dev.bloomstarter.internal.heap;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/**
 * A filter on the heap whose writers pass a gate, so that another can replace it or a
 * journal record it while writes go on.
 */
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

	final Recorder recorder;

	private final Object routeLock = new Object();

	// Pauses and merges under way, which keep the route as it is. Guarded by routeLock.
	private int holds;

	private volatile Route route = new Route(null, RemovalCheck.NONE, RemovalCheck.NONE);

	SwappingBackend(FilterSettings settings, StateMachine state, Recovery recovery, RecentAdds recentAdds) {
		super(settings, state, recovery.restored());
		this.recentAdds = recentAdds;
		this.recorder = recovery.recorder();
	}

	@Override
	boolean write(long lower, long upper) {
		boolean isNew;
		try {
			isNew = writeInsideGate(lower, upper);
		}
		catch (Recorder.NoRoom ex) {
			isNew = withRoom(() -> writeInsideGate(lower, upper));
		}
		recorder.awaitDurable();
		return isNew;
	}

	private boolean writeInsideGate(long lower, long upper) {
		int stripe = recentAdds.enter();
		try {
			checkOpen();
			boolean isNew = recorder.add(serving(), lower, upper);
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
		withRoom(() -> {
			int stripe = recentAdds.enter();
			try {
				checkOpen();
				recorder.add(serving(), keys, isNew);
				for (int i = 0; i < keys.size(); i++) {
					recentAdds.record(stripe, keys.lower(i), keys.upper(i));
					route.copy(keys.lower(i), keys.upper(i));
				}
				return true;
			}
			finally {
				recentAdds.leave(stripe);
			}
		});
		recorder.awaitDurable();
	}

	// An unready filter may not have counted the key yet, so it is left as it is.
	@Override
	public boolean remove(long lower, long upper) {
		boolean removed = withRoom(() -> {
			int stripe = recentAdds.enter();
			try {
				checkOpen();
				return doubt() == null && route.check().allows(lower, upper)
						&& recorder.remove((HashedBloomFilter.Counting) serving(), lower, upper);
			}
			finally {
				recentAdds.leave(stripe);
			}
		});
		try {
			recorder.awaitDurable();
		}
		catch (BloomFilterUnavailableException ex) {
			// A remove that is lost leaves a count too high. A retry would leave it too
			// low.
		}
		return removed;
	}

	// Nobody waits for the disk inside the gate.
	private boolean withRoom(BooleanSupplier change) {
		while (true) {
			try {
				return change.getAsBoolean();
			}
			catch (Recorder.NoRoom ex) {
				recorder.awaitRoom();
			}
		}
	}

	/** Adds a key whose row is committed, and which any later scan will therefore see. */
	final void feed(long lower, long upper) {
		int stripe = recentAdds.enter();
		try {
			serving().addHash(lower, upper);
			route.copy(lower, upper);
		}
		finally {
			recentAdds.leave(stripe);
		}
	}

	// The keys of a merge cannot be listed, and so cannot follow a rebuild.
	@Override
	public void merge(BloomFilter other) {
		unrecorded(() -> {
			if (route.next() != null) {
				throw new IllegalStateException(
						settings.label() + " is being rebuilt. Try again when that has finished.");
			}
			super.merge(other);
			recentAdds.recordUnknownKeys();
		});
	}

	@Override
	public void intersect(BloomFilter other) {
		if (settings.source() != null) {
			throw new UnsupportedOperationException(settings.label()
					+ " has a source, whose keys an intersection would drop. Intersect a copy made with save and load.");
		}
		unrecorded(() -> super.intersect(other));
	}

	private void unrecorded(Runnable change) {
		hold(1);
		recorder.beginUnrecorded(change);
		try {
			change.run();
		}
		finally {
			recorder.endUnrecorded(change);
			hold(-1);
		}
		recorder.saveUnrecorded();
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
		recorder.tick();
	}

	@Override
	public void report(Findings findings) {
		super.report(findings);
		recorder.report(findings);
	}

	@Override
	public Checkpoints checkpoints() {
		return recorder;
	}

	@Override
	public @Nullable JournalStatus journalStatus() {
		return recorder.status();
	}

	/**
	 * Begins a load, unless a pause or merge is under way. Adds then reach its filter
	 * too.
	 * @param next the new filter, or {@code null} if the serving one is being filled
	 */
	boolean tryBegin(@Nullable HashedBloomFilter next, RemovalCheck check) {
		return tryReroute(() -> {
			recorder.beginUnrecorded(this);
			route = new Route(next, route.check(), check);
		});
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
			recorder.endUnrecorded(this);
		});
	}

	/** Returns the filter that a load is filling beside the serving one, if any. */
	final @Nullable HashedBloomFilter incoming() {
		return route.next();
	}

	/** Ends a load, and lets go of its filter. */
	void abandon() {
		route = new Route(null, route.check(), RemovalCheck.NONE);
		recorder.endUnrecorded(this);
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
