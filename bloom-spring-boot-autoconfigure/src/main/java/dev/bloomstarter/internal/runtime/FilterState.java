package dev.bloomstarter.internal.runtime;

import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;

/**
 * A local filter's state machine, and the filter that is serving.
 *
 * <pre>
 * start-up --&gt; READY | LOADING | SUSPENDED
 * LOADING  --&gt; READY (loaded) | UNAVAILABLE (source failed) --&gt; READY (a retry worked)
 * any      --&gt; SUSPENDED --&gt; LOADING (resumed)
 * </pre>
 */
final class FilterState implements SnapshotSaver.Subject {

	private volatile Serving serving;

	private volatile Phase phase;

	// The serving filter while READY, so that a lookup reads a single field.
	private volatile @Nullable BloomFilter trusted;

	private volatile boolean closed;

	FilterState(BloomFilter filter, List<String> drift) {
		this.serving = new Serving(filter, drift, 0);
		this.phase = new Phase(BloomFilterState.READY, null);
		this.trusted = filter;
	}

	@Override
	public @Nullable BloomFilter trusted() {
		return trusted;
	}

	@Override
	public long changes() {
		Serving now = serving;
		return now.earlierChanges() + now.filter().stats().changes();
	}

	BloomFilter serving() {
		return serving.filter();
	}

	/** Returns how the serving filter's sizing differs from the settings. */
	List<String> drift() {
		return serving.drift();
	}

	Phase phase() {
		return phase;
	}

	synchronized void ready() {
		// A load that added nothing is still worth a snapshot, for the sake of its time.
		serving = new Serving(serving.filter(), serving.drift(), serving.earlierChanges() + 1);
		trusted = serving.filter();
		phase = new Phase(BloomFilterState.READY, null);
	}

	synchronized void unready(BloomFilterState state, String reason) {
		trusted = null;
		phase = new Phase(state, reason);
	}

	synchronized void swap(BloomFilter rebuilt) {
		serving = new Serving(rebuilt, List.of(), changes() + 1);
		if (trusted != null) {
			trusted = rebuilt;
		}
	}

	/** Refuses writes from now on, and waits for those that will not be refused. */
	void close() {
		closed = true;
		serving().pauseWrites().close();
	}

	/** To be asked after a write: one that saw {@code false} is in the last snapshot. */
	boolean isClosed() {
		return closed;
	}

	record Phase(BloomFilterState state, @Nullable String reason) {
	}

	private record Serving(BloomFilter filter, List<String> drift, long earlierChanges) {
	}

}
