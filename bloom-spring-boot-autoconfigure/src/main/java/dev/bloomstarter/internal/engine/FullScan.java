package dev.bloomstarter.internal.engine;

import java.util.Objects;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.load.Scan;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.Provenance;
import dev.bloomstarter.internal.source.SourceException;
import dev.bloomstarter.internal.support.HeapRoom;
import org.jspecify.annotations.Nullable;

/**
 * One read of all keys into a {@link LocalFilter}. Its methods are called again and again
 * until they return {@code true}.
 */
final class FullScan {

	/*
	 * A scan misses a key whose row is committed after the scan has passed it. If that
	 * key is added after tryBegin(), it reaches the new filter too. If it was added
	 * before, the scan has waited for its commit.
	 */

	private final LocalFilter filter;

	private final FilterSettings settings;

	private final SourceSettings source;

	private final NextFilter nextFilter;

	private FilterSpec spec;

	private boolean counted;

	private final Scan scan;

	private final Sharing sharing;

	private @Nullable HeapRoom room;

	private boolean waitedForRoom;

	private @Nullable HashedBloomFilter incoming;

	// Set once adds reach the filter that is to be filled.
	private @Nullable BooleanSupplier earlierAddsCommitted;

	FullScan(LocalFilter filter, NextFilter nextFilter, Scan scan, Sharing sharing) {
		this.filter = filter;
		settings = filter.settings;
		source = Objects.requireNonNull(filter.settings.source());
		this.nextFilter = nextFilter;
		this.spec = nextFilter.spec();
		this.scan = scan;
		this.sharing = sharing;
	}

	/**
	 * Gives an unready filter all keys. Adding them to the serving filter needs no more
	 * memory, and is safe unless the folds have changed.
	 * @param afresh whether to leave the serving filter's keys behind, if there is room
	 */
	boolean complete(boolean afresh) throws Exception {
		if (!counted && nextFilter.needsCount()) {
			counted = true;
			nextFilter.counted(scan.run(source.keys()::count, SourceRead.discarding()));
			spec = nextFilter.spec();
		}
		// Counting a key twice would keep it past its remove.
		if (earlierAddsCommitted == null
				&& (afresh || filter.swaps().needsResize() || nextFilter.isLarger() || nextFilter.hasOtherFolds()
						|| (spec.type() == BloomFilterType.COUNTING && filter.stats().fillRatio() > 0))
				&& !allocate() && nextFilter.hasOtherFolds()) {
			throw new SourceException(
					"the heap has no room for a second filter, which compares keys as its column does. Raise -Xmx, or set the ignore-* settings as that does");
		}
		return fill(source.keepsCursor(), false);
	}

	/**
	 * Fills a new filter while the old one serves, and swaps it in.
	 * @param unwatched whether to keep the old one if the source seems to have been
	 * emptied
	 */
	boolean rebuild(boolean unwatched) throws Exception {
		if (!allocate()) {
			// Another filter's rebuild gives its room back when it ends.
			waitedForRoom = room == null && HeapRoom.isReserved();
			if (waitedForRoom) {
				return false;
			}
			throw new NoRoom(settings, bytesNeeded(filter, spec));
		}
		return fill(false, unwatched);
	}

	private boolean allocate() {
		if (room == null) {
			HeapRoom reserved = HeapRoom.reserve(bytesNeeded(filter, spec), waitedForRoom);
			room = reserved;
			incoming = (reserved != null) ? HeapRoom.tryAllocate(() -> settings.build(spec)) : null;
			if (reserved != null && spec.type() != BloomFilterType.SCALABLE) {
				reserved.allocated();
			}
		}
		return incoming != null;
	}

	private boolean fill(boolean takeCursor, boolean unwatched) throws Exception {
		HashedBloomFilter next = incoming;
		if (earlierAddsCommitted == null) {
			if (!filter.swaps().tryBegin(this, next)) {
				return false;
			}
			earlierAddsCommitted = (next != null) ? Objects.requireNonNull(filter.pendingAdds()).earlierAddsCommitted()
					: sharing::lostAddsCommitted;
		}
		if (!scan.mayStart(earlierAddsCommitted)) {
			return false;
		}
		long start = System.nanoTime();
		String cursor = takeCursor ? scan.run(source.keys()::position, SourceRead.discarding()) : null;
		HashSink keys = HashSink.into((next != null) ? next : filter.serving());
		if (settings.isFollowed() && source.isTable()) {
			scan.run((sink) -> {
				source.keys().readUncommitted(sink);
				return true;
			}, new SourceRead(spec.hasher(), keys));
		}
		String fingerprint = scan.load(source.keys()::readAll, spec.hasher(), keys);
		if (unwatched && next != null) {
			scan.checkFoundEnough(next.stats(), filter.stats());
		}
		scan.await(() -> filter.swaps()
			.tryCommit(this, source.grace(), (before) -> new Provenance(fingerprint,
					(takeCursor || !source.keepsCursor()) ? cursor : before.cursor())));
		nextFilter.serves(spec);
		if (cursor != null) {
			filter.advance(cursor, cursor, start);
		}
		return true;
	}

	void end() {
		filter.swaps().end(this);
		if (room != null) {
			room.close();
		}
	}

	/** Refuses a rebuild for which there is no room, and none to wait for. */
	static void checkRoom(LocalFilter filter, FilterSpec spec) {
		long bytes = bytesNeeded(filter, spec);
		if (!HeapRoom.isReserved() && !HeapRoom.exists(bytes)) {
			throw new NoRoom(filter.settings, bytes);
		}
	}

	private static long bytesNeeded(LocalFilter filter, FilterSpec spec) {
		long grown = (spec.type() == BloomFilterType.SCALABLE) ? filter.stats().memoryBytes() : 0;
		return Math.max(grown, filter.settings.bytesFor(spec));
	}

	static final class NoRoom extends IllegalStateException {

		private static final long serialVersionUID = 1L;

		NoRoom(FilterSettings settings, long bytes) {
			super(settings.label() + " cannot be rebuilt: the heap has no room for a second filter of " + bytes
					+ " bytes. Raise -Xmx, or restart without its snapshot to load it in place.");
		}

	}

}
