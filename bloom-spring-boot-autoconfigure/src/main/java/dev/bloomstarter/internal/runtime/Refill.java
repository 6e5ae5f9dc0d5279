package dev.bloomstarter.internal.runtime;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.internal.format.FilterSpec;

/**
 * The ways of filling a local filter from its source, each run to its end by the caller.
 */
final class Refill {

	private static final Log logger = LogFactory.getLog(Refill.class);

	private final FilterSettings settings;

	private final FilterSpec spec;

	private final FilterState state;

	private final RecentAdds recentAdds;

	private final WriteRouter router;

	private final Duration grace;

	Refill(FilterSettings settings, FilterSpec spec, FilterState state, Duration grace) {
		this.settings = settings;
		this.spec = spec;
		this.state = state;
		this.recentAdds = new RecentAdds(grace);
		this.router = new WriteRouter(state, recentAdds);
		this.grace = grace;
	}

	WriteRouter router() {
		return router;
	}

	/** Adds the keys since an instant to the serving filter. */
	void catchUp(BloomFilterSource source, Instant since, SourceScan scan) throws Exception {
		load(source, since, null, isCounting() ? RemovalCheck.refusingAll() : RemovalCheck.NONE, scan);
	}

	/**
	 * Gives an unready filter all keys. Adding them to the serving filter is always safe,
	 * and needs no more memory.
	 * @param afresh whether to leave the serving filter's keys behind, if there is room
	 */
	void complete(BloomFilterSource source, boolean afresh, SourceScan scan) throws Exception {
		// Counting a key twice would keep it past its remove.
		boolean worthReplacing = afresh || !state.drift().isEmpty()
				|| (isCounting() && state.serving().stats().fillRatio() > 0);
		BloomFilter next = (worthReplacing && Heap.hasRoomFor(bytesNeeded())) ? settings.build(spec) : null;
		load(source, null, next, removalCheck(), scan);
	}

	/** Fills a new filter while the old one serves, and swaps it in. */
	void rebuild(BloomFilterSource source, SourceScan scan) throws Exception {
		checkRoom();
		load(source, null, settings.build(spec), removalCheck(), scan);
	}

	void checkRoom() {
		long bytes = bytesNeeded();
		if (!Heap.hasRoomFor(bytes)) {
			throw new NoRoomException(
					settings.label() + " cannot be rebuilt: the heap has no room for a second filter of " + bytes
							+ " bytes. Raise -Xmx, or restart without its snapshot to load it in place.");
		}
	}

	private void load(BloomFilterSource source, @Nullable Instant since, @Nullable BloomFilter next, RemovalCheck check,
			SourceScan scan) throws Exception {
		BloomFilter filter = (next != null) ? next : state.serving();
		if (next != null) {
			check.replacing(state.serving());
		}
		try {
			router.begin(next, check, scan);
			BooleanSupplier committed = recentAdds.replay((key) -> {
				if (next != null) {
					next.add(key);
				}
				check.added(key);
			});
			if (next != null && !committed.getAsBoolean()) {
				logger.info(settings.label() + " waits for its many recent adds to be committed before it is rebuilt");
				scan.await(committed);
			}
			scan.fill(filter, source, since, isCounting() ? check::scanned : null);
			router.commit(scan);
			check.endAfter(grace);
		}
		finally {
			router.abandon();
		}
	}

	private RemovalCheck removalCheck() {
		return isCounting() ? RemovalCheck.forFullScan(spec, state.serving().stats().estimatedInsertions())
				: RemovalCheck.NONE;
	}

	private long bytesNeeded() {
		long grown = (spec.type() == BloomFilterType.SCALABLE) ? state.serving().stats().memoryBytes() : 0;
		return Math.max(grown, settings.bytesFor(spec));
	}

	private boolean isCounting() {
		return spec.type() == BloomFilterType.COUNTING;
	}

}
