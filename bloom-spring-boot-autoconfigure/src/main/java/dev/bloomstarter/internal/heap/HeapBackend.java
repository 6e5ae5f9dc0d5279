package dev.bloomstarter.internal.heap;

import java.util.List;
import java.util.Objects;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.lifecycle.Backend;
import dev.bloomstarter.internal.lifecycle.CursorRead;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.snapshot.Provenance;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.source.Cursor;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/** A filter on this process's heap. By itself it stays the same filter for life. */
public class HeapBackend implements Backend {

	final FilterSettings settings;

	final StateMachine state;

	private volatile HashedBloomFilter serving;

	private volatile List<String> sizingDifferences;

	// Of the filters that served before, and one for each load. Guarded by this object.
	private long earlierChanges;

	private Provenance provenance;

	private volatile boolean closed;

	HeapBackend(FilterSettings settings, StateMachine state, RestoredFilter restored) {
		this.settings = settings;
		this.state = state;
		this.serving = restored.filter();
		this.sizingDifferences = restored.sizingDifferences();
		this.provenance = (settings.source() != null) ? restored.lastRun().provenance() : Provenance.NONE;
		state.serve(serving);
	}

	@Override
	public String name() {
		return "memory";
	}

	@Override
	public int runLength() {
		return HashRun.LENGTH;
	}

	public final HashedBloomFilter serving() {
		return serving;
	}

	/**
	 * To be asked before the filter is: a load swaps its filter in, then ends the doubt.
	 */
	public final @Nullable String doubt() {
		return state.phase().reason();
	}

	@Override
	public @Nullable String lookUp(HashRun keys, boolean[] found, int offset, boolean evenInDoubt) {
		String doubt = doubt();
		serving.containsRun(keys, found, offset);
		return doubt;
	}

	@Override
	public Added add(long lower, long upper) {
		String doubt = doubt();
		return Added.of(write(lower, upper), doubt);
	}

	@Override
	public @Nullable String add(HashRun keys, boolean[] isNew) {
		String doubt = doubt();
		write(keys, isNew);
		return doubt;
	}

	boolean write(long lower, long upper) {
		boolean isNew = serving.addHash(lower, upper);
		checkOpen();
		return isNew;
	}

	void write(HashRun keys, boolean[] isNew) {
		serving.addRun(keys, isNew, 0);
		checkOpen();
	}

	/** Takes back an add of a counting filter, and returns whether it did. */
	public boolean remove(long lower, long upper) {
		boolean removed = ((HashedBloomFilter.Counting) serving).removeHash(lower, upper);
		checkOpen();
		return removed;
	}

	@Override
	public void merge(BloomFilter other) {
		serving.merge(other);
		checkOpen();
	}

	@Override
	public void intersect(BloomFilter other) {
		serving.intersect(other);
		checkOpen();
	}

	@Override
	public WritePause pauseWrites() {
		return serving.pauseWrites();
	}

	@Override
	public BloomFilterStats stats() {
		return serving.stats();
	}

	@Override
	public synchronized long changes() {
		return earlierChanges + serving.stats().changes();
	}

	@Override
	public synchronized @Nullable Image image() {
		return state.is(BloomFilterState.READY) ? new Image(changes(), provenance, serving::save) : null;
	}

	/**
	 * Ends a load, which counts as a change: even one that added nothing is worth a
	 * snapshot for its time.
	 * @param filter what serves from now on, if it is a new one
	 * @param source the fingerprint of the source, if it has been read whole
	 */
	final synchronized void loaded(@Nullable HashedBloomFilter filter, @Nullable String source) {
		earlierChanges++;
		if (source != null) {
			provenance = new Provenance(source, provenance.cursor());
		}
		if (filter != null) {
			earlierChanges = changes();
			serving = filter;
			sizingDifferences = List.of();
			state.serve(filter);
		}
	}

	/** Serves a filter that was loaded after the start. */
	final synchronized void restored(HashedBloomFilter filter, List<String> differences) {
		loaded(filter, null);
		sizingDifferences = differences;
	}

	/**
	 * Reads from the cursor, and moves it. Returns {@code false} if the source's history
	 * has gone back instead.
	 */
	final boolean advance(CursorRead read) throws Exception {
		Cursor from = Objects.requireNonNull(cursor());
		long start = System.nanoTime();
		Cursor next = read.from(from);
		if (next.isBehind(from)) {
			return false;
		}
		synchronized (this) {
			// A full scan may have overtaken this read.
			if (from.equals(cursor())) {
				moveCursor(next);
				becameCurrent(start);
			}
		}
		return true;
	}

	private synchronized @Nullable Cursor cursor() {
		return provenance.cursor();
	}

	/** Says that the filter has every key but those since that cursor. */
	final synchronized void moveCursor(@Nullable Cursor cursor) {
		provenance = new Provenance(provenance.source(), cursor);
	}

	/** Hears that the filter has every key that was committed before that time. */
	void becameCurrent(long startNanos) {
	}

	/** Returns what will give the filter its configured size, as a sentence. */
	String resizeOutlook() {
		return (settings.source() != null) ? "A rebuild will resize it."
				: "To resize it, give it a source, or delete the snapshot.";
	}

	/** Returns whether the serving filter's sizing differs from the settings. */
	final boolean needsResize() {
		return !sizingDifferences.isEmpty();
	}

	@Override
	public void report(Findings findings) {
		List<String> differences = sizingDifferences;
		if (!differences.isEmpty()) {
			findings.warn("Its sizing is the snapshot's: " + String.join("; ", differences) + ". " + resizeOutlook());
		}
		if (serving.hasClockJumped()) {
			findings.degrade(
					"Its clock has jumped back. Keys expire at the usual pace again, but if the clock had been ahead, older ones were forgotten early.");
		}
	}

	/** Refuses writes from now on, and waits for those that will not be refused. */
	@Override
	public void close(boolean save) {
		SnapshotSettings snapshot = settings.snapshot();
		closed = settings.isFromTemplate() || (snapshot != null && snapshot.isWritten());
		pauseWrites().close();
	}

	// Asked after a write, or inside a gate before it: one that finds the filter open is
	// in the last snapshot.
	final void checkOpen() {
		if (closed) {
			throw new BloomFilterUnavailableException(settings.label() + (settings.isFromTemplate()
					? " has been deleted, or closed with its application, and refuses writes. Call getOrCreate for each use."
					: " has taken its last snapshot and refuses writes. Stop this writer before the application closes."),
					false, null);
		}
	}

}
