package dev.bloomstarter.internal.runtime;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.WritePause;

/** Sends the writes of a filter that has a source to wherever a load needs them. */
final class WriteRouter {

	/*
	 * Writers share the lock, and it is taken exclusively to change where they write. So
	 * a write falls wholly before or after each step of a rebuild, and racing adds of one
	 * key still have one winner: the serving filter decides.
	 *
	 * A scan misses a key whose row is committed after the scan has passed it. If that
	 * key is added after begin(), it is sent to the new filter as well; if before,
	 * RecentAdds has it.
	 *
	 * Removes never reach a new filter, which may not have counted the key yet. A count
	 * that is too high costs a false positive; one that is too low costs another key.
	 */

	private static final long POLL_MILLIS = 50;

	private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();

	private final AtomicInteger openPauses = new AtomicInteger();

	private final FilterState state;

	private final RecentAdds recentAdds;

	private volatile @Nullable BloomFilter next;

	private volatile RemovalCheck removalCheck = RemovalCheck.NONE;

	private volatile RemovalCheck nextRemovalCheck = RemovalCheck.NONE;

	WriteRouter(FilterState state, RecentAdds recentAdds) {
		this.state = state;
		this.recentAdds = recentAdds;
	}

	boolean add(Object key) {
		lock.readLock().lock();
		try {
			boolean isNew = state.serving().add(key);
			copy(key);
			return isNew;
		}
		finally {
			lock.readLock().unlock();
		}
	}

	boolean[] addEach(List<?> keys) {
		lock.readLock().lock();
		try {
			boolean[] isNew = state.serving().addEach(keys);
			keys.forEach(this::copy);
			return isNew;
		}
		finally {
			lock.readLock().unlock();
		}
	}

	private void copy(Object key) {
		recentAdds.record(key);
		removalCheck.added(key);
		nextRemovalCheck.added(key);
		BloomFilter next = this.next;
		if (next != null) {
			next.add(key);
		}
	}

	boolean remove(Object key) {
		lock.readLock().lock();
		try {
			return state.trusted() instanceof CountingBloomFilter counting && removalCheck.allows(key)
					&& counting.remove(key);
		}
		finally {
			lock.readLock().unlock();
		}
	}

	/** Runs a merge, whose keys cannot be listed and so cannot follow a rebuild. */
	void combine(Consumer<BloomFilter> combination) {
		lock.readLock().lock();
		try {
			if (next != null) {
				throw new IllegalStateException("The filter is being rebuilt. Try again when that has finished.");
			}
			combination.accept(state.serving());
			recentAdds.recordUnknownKeys();
		}
		finally {
			lock.readLock().unlock();
		}
	}

	/** Pauses the serving filter, which is then not swapped until the pause ends. */
	WritePause pauseWrites() {
		lock.readLock().lock();
		try {
			WritePause pause = state.serving().pauseWrites();
			openPauses.incrementAndGet();
			AtomicBoolean open = new AtomicBoolean(true);
			return () -> {
				if (open.getAndSet(false)) {
					pause.close();
					openPauses.decrementAndGet();
				}
			};
		}
		finally {
			lock.readLock().unlock();
		}
	}

	/**
	 * Begins a load: from now on, adds reach its filter too.
	 * @param next the new filter, or {@code null} if the serving one is being filled
	 */
	void begin(@Nullable BloomFilter next, RemovalCheck check, SourceScan scan) {
		exclusively(scan, () -> {
			this.next = next;
			this.nextRemovalCheck = check;
		});
	}

	/** Ends a load that succeeded, and swaps its filter in. */
	void commit(SourceScan scan) {
		exclusively(scan, () -> {
			BloomFilter rebuilt = next;
			if (rebuilt != null) {
				state.swap(rebuilt);
			}
			removalCheck = nextRemovalCheck;
			abandon();
		});
	}

	/** Ends a load, and lets go of its filter. */
	void abandon() {
		next = null;
		nextRemovalCheck = RemovalCheck.NONE;
	}

	// The wait is cut into pieces, or the holder of a pause could not pause again.
	private void exclusively(SourceScan scan, Runnable change) {
		try {
			while (true) {
				scan.await(() -> openPauses.get() == 0);
				if (lock.writeLock().tryLock(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
					try {
						if (openPauses.get() == 0) {
							change.run();
							return;
						}
					}
					finally {
						lock.writeLock().unlock();
					}
				}
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new CancellationException("The load was interrupted");
		}
	}

}
