package dev.bloomstarter.internal.heap;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.format.SnapshotReader;
import dev.bloomstarter.internal.format.SnapshotWriter;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.stream.Changes;
import dev.bloomstarter.internal.stream.Copy;
import dev.bloomstarter.internal.support.Heap;
import dev.bloomstarter.memory.BloomFilterLoader;
import dev.bloomstarter.memory.BloomFilters;
import org.jspecify.annotations.Nullable;

/**
 * What a journal in Redis does to the filter on the heap: applying, reloading, resizing.
 */
final class SharedCopy implements Copy {

	private static final String MAKING_ROOM = "it has given up its copy to make room for the snapshot in Redis";

	private final SharedBackend backend;

	private final FilterSettings settings;

	private final FilterSpec spec;

	private final RecentAdds gate;

	private @Nullable SharedLoadTarget scans;

	// Moves before and after the serving filter is replaced by one with other keys. The
	// rest is guarded by this object.
	private final AtomicLong generation = new AtomicLong();

	private long generationOfLoad;

	private List<String> sizingOfLoaded = List.of();

	private volatile boolean givenUp;

	private volatile @Nullable Instant resizedAt;

	SharedCopy(SharedBackend backend, RecentAdds gate) {
		this.backend = backend;
		this.settings = backend.settings;
		this.spec = settings.shape().withDefaults();
		this.gate = gate;
	}

	void scanWith(SharedLoadTarget target) {
		scans = target;
	}

	long generation() {
		return generation.get();
	}

	@Override
	public void apply(Changes changes, long epochMillis, boolean @Nullable [] outcomes) {
		int stripe = gate.enter();
		try {
			changes.applyTo(backend.serving(), epochMillis, outcomes);
			HashedBloomFilter next = backend.incoming();
			if (next != null) {
				changes.applyTo(next, epochMillis, null);
			}
		}
		finally {
			gate.leave(stripe);
		}
	}

	@Override
	public boolean isWhole() {
		return backend.doubt() == null;
	}

	@Override
	public long memoryBytes() {
		return backend.stats().memoryBytes();
	}

	@Override
	public SavedSnapshot writeTo(OutputStream out) throws IOException {
		undoGivingUp();
		return backend.serving().save(out);
	}

	@Override
	public HashedBloomFilter read(Supplier<InputStream> snapshot, long bytes) throws IOException {
		if (givenUp || bytes > Math.min(settings.maxMemoryBytes(), Runtime.getRuntime().maxMemory())) {
			return load(snapshot.get(), bytes);
		}
		try {
			if (Heap.hasRoomFor(bytes)) {
				return load(snapshot.get(), bytes);
			}
		}
		catch (InvalidSnapshotException ex) {
			// The free heap may be in pieces.
			if (ex.reason() != InvalidSnapshotException.Reason.TOO_LARGE) {
				throw ex;
			}
		}
		// All instances reload together, so a damaged snapshot would cost every copy.
		verify(snapshot.get());
		giveUp();
		return load(snapshot.get(), bytes);
	}

	private static void verify(InputStream snapshot) throws IOException {
		SnapshotReader reader = new SnapshotReader(snapshot);
		long[] scratch = new long[SnapshotWriter.BUFFER_LONGS];
		for (long left = reader.header().payloadBytes() / Long.BYTES; left > 0; left -= scratch.length) {
			reader.read(scratch, 0, (int) Math.min(left, scratch.length));
		}
		reader.finish();
	}

	private HashedBloomFilter load(InputStream snapshot, long bytes) throws IOException {
		InputStream in = new BufferedInputStream(snapshot);
		sizingOfLoaded = SnapshotHeader.peek(in).spec().sizingDifferences("the snapshot", spec, "the settings");

		BloomFilterLoader loader = BloomFilters.loader()
			.length(bytes)
			.maxMemoryBytes(settings.maxMemoryBytes())
			.clock(settings.clock());
		return (HashedBloomFilter) ((spec.type() == BloomFilterType.COUNTING) ? loader.loadCounting(in)
				: loader.load(in));
	}

	private synchronized void giveUp() {
		givenUp = true;
		if (scans != null) {
			scans.scanAgain();
		}
		else {
			backend.state.fire(StateMachine.Event.FIND_KEYS_MISSING, MAKING_ROOM);
		}
		replace(settings.build(new FilterSpec(spec.type(), spec.hash(), spec.seed(), spec.folds(), 1, 0.01, 0,
				spec.cellBits(), spec.window())), List.of());
	}

	private synchronized void undoGivingUp() {
		if (givenUp) {
			replace(settings.build(spec), List.of());
			givenUp = false;
		}
	}

	@Override
	public synchronized void rejoin(@Nullable HashedBloomFilter loaded) {
		if (scans != null) {
			scans.scanAgain();
		}
		if (loaded == null) {
			undoGivingUp();
			generation.incrementAndGet();
			return;
		}
		replace(loaded, sizingOfLoaded);
		givenUp = false;
		if (scans == null) {
			backend.state.fire(StateMachine.Event.COMPLETE, null);
			beginResize();
		}
	}

	private void replace(HashedBloomFilter filter, List<String> sizingDifferences) {
		if (resizedAt != null) {
			resizedAt = null;
			backend.abandon();
		}
		generation.incrementAndGet();
		backend.restored(filter, sizingDifferences);
		generation.incrementAndGet();
	}

	@Override
	public void rejoined() {
		if (scans != null) {
			scans.wake();
		}
	}

	@Override
	public void hold(boolean suspended) {
		if (scans != null) {
			scans.held(suspended);
		}
	}

	/** Hears that a filter is about to be filled that may replace the serving one. */
	synchronized void beginLoad() {
		generationOfLoad = generation.get();
	}

	/** Ends that load, unless it has missed entries while the copy was detached. */
	synchronized boolean unlessReloaded(BooleanSupplier commit) {
		if (generationOfLoad != generation.get()) {
			throw new IllegalStateException("The filter has been reloaded from Redis during the scan");
		}
		return commit.getAsBoolean();
	}

	// Time stands in for a source: a filter that has taken one window's adds has every
	// key.
	private void beginResize() {
		if (spec.type() == BloomFilterType.WINDOWED && backend.needsResize()) {
			beginLoad();
			resizedAt = Heap.allocate(settings.bytesFor(spec), () -> settings.build(spec))
				.filter((next) -> backend.tryBegin(next, RemovalCheck.NONE))
				.map((next) -> settings.clock().instant().plus(spec.window()))
				.orElse(null);
		}
	}

	void resizeIfDue() {
		Instant due = resizedAt;
		if (due != null && settings.clock().instant().isAfter(due)) {
			endResize(due);
		}
	}

	private synchronized void endResize(Instant due) {
		if (due.equals(resizedAt) && backend.tryCommit(null)) {
			resizedAt = null;
			backend.journal().saveSoon();
		}
	}

}
