package dev.bloomstarter.internal.heap;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.lifecycle.SourceScan;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.source.Cursor;
import dev.bloomstarter.internal.support.Heap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The ways of filling a filter on the heap from its source, each run by its caller. */
final class HeapFill {

	private static final Log logger = LogFactory.getLog(HeapFill.class);

	private final FilterSettings settings;

	private final FilterSpec spec;

	private final SwappingBackend backend;

	private final Duration grace;

	HeapFill(FilterSpec spec, SwappingBackend backend, Duration grace) {
		this.settings = backend.settings;
		this.spec = spec;
		this.backend = backend;
		this.grace = grace;
	}

	/**
	 * Adds the recent keys, and returns whether the source could still tell which they
	 * are.
	 */
	boolean catchUp(Instant since, SourceScan scan) throws Exception {
		AtomicBoolean complete = new AtomicBoolean(true);
		fill(null, isCounting() ? RemovalCheck.refusingAll() : RemovalCheck.NONE, scan, (sink) -> {
			if (settings.keepsCursor()) {
				complete.set(backend.advance((from) -> scan.readFrom(from, spec.hasher(), sink, true)));
			}
			else {
				scan.readSince(since, spec.hasher(), sink);
			}
			return null;
		});
		return complete.get();
	}

	/**
	 * Adds the keys that came during a full scan, which may have taken longer than
	 * max-staleness.
	 */
	boolean catchUpWithScan(SourceScan scan) throws Exception {
		return backend.advance((from) -> scan.readFrom(from, spec.hasher(), backend::feed, false));
	}

	/**
	 * Gives an unready filter all keys. Adding them to the serving filter is always safe,
	 * and needs no more memory.
	 * @param afresh whether to leave the serving filter's keys behind, if there is room
	 */
	void complete(boolean afresh, SourceScan scan) throws Exception {
		Cursor before = settings.keepsCursor() ? scan.takeCursor(spec.hasher()) : null;
		// Counting a key twice would keep it past its remove.
		boolean worthReplacing = afresh || backend.needsResize() || (isCounting() && backend.stats().fillRatio() > 0);
		if (!worthReplacing || !replace(false, scan)) {
			fill(null, fullScanCheck(), scan, (sink) -> scan.readAll(spec.hasher(), sink));
		}
		backend.moveCursor(before);
	}

	/**
	 * Fills a new filter while the old one serves, and swaps it in.
	 * @param unwatched whether to keep the old one if the source seems to have been
	 * emptied
	 * @return {@code false} if the heap has no room for it
	 */
	boolean replace(boolean unwatched, SourceScan scan) throws Exception {
		long bytes = bytesNeeded();
		long growth = bytes - settings.bytesFor(spec);
		HashedBloomFilter next = Heap.allocate(bytes, () -> {
			HashedBloomFilter built = settings.build(spec);
			Heap.promise(growth);
			return built;
		}).orElse(null);
		if (next == null) {
			return false;
		}
		try {
			RemovalCheck check = fullScanCheck();
			check.replacing(backend.serving());
			fill(next, check, scan, (sink) -> {
				String source = scan.readAll(spec.hasher(), sink);
				if (unwatched) {
					scan.checkFoundEnough(next.stats(), backend.stats());
				}
				return source;
			});
			return true;
		}
		finally {
			Heap.promise(-growth);
		}
	}

	private void fill(@Nullable HashedBloomFilter next, RemovalCheck check, SourceScan scan, Read read)
			throws Exception {
		HashedBloomFilter filter = (next != null) ? next : backend.serving();
		try {
			scan.await(() -> backend.tryBegin(next, check));
			BooleanSupplier committed = backend.replayRecentAdds();
			if (next != null && !committed.getAsBoolean()) {
				logger.info(settings.label() + " waits for its many recent adds to be committed before it is rebuilt");
				scan.await(committed);
			}
			String source = read.into(!isCounting() ? HashSink.into(filter) : (lower, upper) -> {
				filter.addHash(lower, upper);
				check.scanned(lower, upper);
			});
			scan.await(() -> backend.tryCommit(source));
			check.endAfter(grace);
		}
		finally {
			backend.abandon();
		}
	}

	private RemovalCheck fullScanCheck() {
		return isCounting() ? RemovalCheck.forFullScan(spec, backend.stats().estimatedInsertions()) : RemovalCheck.NONE;
	}

	boolean hasRoom() {
		return Heap.hasRoomFor(bytesNeeded());
	}

	IllegalStateException noRoom() {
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

	private interface Read {

		/** Returns the source's fingerprint, if it has been read whole. */
		@Nullable String into(HashSink sink) throws Exception;

	}

}
