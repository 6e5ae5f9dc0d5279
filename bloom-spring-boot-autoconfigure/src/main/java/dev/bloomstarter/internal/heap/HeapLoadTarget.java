package dev.bloomstarter.internal.heap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.function.BooleanSupplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.lifecycle.LoadTarget;
import dev.bloomstarter.internal.lifecycle.SourceScan;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.Snapshots;
import dev.bloomstarter.internal.support.Heap;
import dev.bloomstarter.internal.support.Secrets;

/** Seeds, repairs and rebuilds a filter on the heap, and moves its state accordingly. */
final class HeapLoadTarget implements LoadTarget {

	private static final Log logger = LogFactory.getLog(HeapLoadTarget.class);

	private final FilterSettings settings;

	private final SourceSettings source;

	private final FilterSpec spec;

	private final SwappingBackend backend;

	private final Snapshots snapshots;

	// Changed under this object's lock, together with the state.
	private volatile @Nullable MissingKeys missing;

	// What the current load supplies. A resume may have replaced it by the load's end.
	private @Nullable MissingKeys supplying;

	// A resize that has no room would otherwise force a collection at every try.
	private volatile boolean resizeRefused;

	HeapLoadTarget(SourceSettings source, FilterSpec spec, SwappingBackend backend, Snapshots snapshots,
			@Nullable MissingKeys missing) {
		this.settings = backend.settings;
		this.source = source;
		this.spec = spec;
		this.backend = backend;
		this.snapshots = snapshots;
		this.missing = missing;
	}

	@Override
	public boolean needsLoad() {
		return missing != null || (backend.needsResize() && !resizeRefused);
	}

	@Override
	public void load(Demand demand, SourceScan scan) throws Exception {
		MissingKeys lack = missing;
		supplying = lack;
		if (lack == null) {
			if (demand != Demand.REPAIR || needsLoad()) {
				scan.begin("is being rebuilt from its source");
				resizeRefused = !Heap.hasRoomFor(bytesNeeded());
				if (resizeRefused) {
					throw noRoom();
				}
				fill(settings.build(spec), null, scan);
			}
		}
		else if (lack.since != null && demand == Demand.REPAIR && source.keys().canCatchUp()) {
			scan.begin("is catching up from its source, since " + lack.since);
			fill(null, lack.since, scan);
		}
		else {
			scan.begin("is loading all keys from its source");
			// Adding to the serving filter is always safe, and needs no more memory. But
			// counting
			// a key twice would keep it past its remove.
			boolean worthReplacing = lack.afresh || demand != Demand.REPAIR || backend.needsResize()
					|| (isCounting() && backend.stats().fillRatio() > 0);
			fill((worthReplacing && Heap.hasRoomFor(bytesNeeded())) ? settings.build(spec) : null, null, scan);
		}
	}

	/** Reads keys into a new filter, which then serves, or else into the serving one. */
	private void fill(@Nullable HashedBloomFilter next, @Nullable Instant since, SourceScan scan) throws Exception {
		HashedBloomFilter filter = (next != null) ? next : backend.serving();
		RemovalCheck check = !isCounting() ? RemovalCheck.NONE : (since != null) ? RemovalCheck.refusingAll()
				: RemovalCheck.forFullScan(spec, backend.stats().estimatedInsertions());
		if (next != null) {
			check.replacing(backend.serving());
		}
		HashSink sink = !isCounting() ? HashSink.into(filter) : (lower, upper) -> {
			filter.addHash(lower, upper);
			check.scanned(lower, upper);
		};
		try {
			scan.await(() -> backend.tryBegin(next, check));
			BooleanSupplier committed = backend.replayRecentAdds();
			if (next != null && !committed.getAsBoolean()) {
				logger.info(settings.label() + " waits for its many recent adds to be committed before it is rebuilt");
				scan.await(committed);
			}
			if (since != null) {
				scan.readSince(since, spec.hasher(), sink);
			}
			else {
				scan.readAll(spec.hasher(), sink);
			}
			scan.await(backend::tryCommit);
			check.endAfter(source.grace());
		}
		finally {
			backend.abandon();
		}
	}

	@Override
	public synchronized void conclude(SourceScan scan, @Nullable String error) {
		boolean current = supplying != null && supplying == missing;
		if (error == null && scan.hasBegun()) {
			backend.touch();
			if (current) {
				missing = null;
				backend.state.fire(StateMachine.Event.COMPLETE, null);
			}
			snapshots.saveSoon();
		}
		else if (current && !scan.isCancelled()) {
			backend.state.fire(StateMachine.Event.FAIL, "its source failed: " + error);
		}
	}

	@Override
	public void checkRebuild(boolean loading) {
		if (backend.state.is(BloomFilterState.READY) && !loading && !Heap.hasRoomFor(bytesNeeded())) {
			throw noRoom();
		}
	}

	// The note comes first: a suspension that a restart would forget must not seem to
	// work.
	@Override
	public void suspend() {
		if (!note(true, "suspended")) {
			logger
				.warn(settings.label() + " writes no snapshot beside which to note a suspension, so a restart ends it");
		}
		backend.state.suspend();
	}

	@Override
	public boolean resume() {
		if (!backend.state.is(BloomFilterState.SUSPENDED)) {
			return false;
		}
		note(false, "resumed");
		synchronized (this) {
			MissingKeys imported = new MissingKeys("it was resumed and is being rebuilt from its source", null, true);
			missing = imported;
			return backend.state.fire(StateMachine.Event.RESUME, imported.reason);
		}
	}

	private boolean note(boolean suspended, String operation) {
		try {
			return snapshots.noteSuspended(suspended);
		}
		catch (IOException ex) {
			String reason = Secrets.describe(ex);
			throw new UncheckedIOException(settings.label() + " cannot be " + operation + ": " + reason,
					new IOException(reason, Secrets.ifHarmless(ex)));
		}
	}

	private IllegalStateException noRoom() {
		return new IllegalStateException(
				settings.label() + " cannot be rebuilt: the heap has no room for a second filter of " + bytesNeeded()
						+ " bytes. Raise -Xmx, or restart without its snapshot to load it in place.");
	}

	private long bytesNeeded() {
		long grown = (spec.type() == BloomFilterType.SCALABLE) ? backend.stats().memoryBytes() : 0;
		return Math.max(grown, settings.bytesFor(spec));
	}

	private boolean isCounting() {
		return spec.type() == BloomFilterType.COUNTING;
	}

}
