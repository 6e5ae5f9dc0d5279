package dev.bloomstarter.internal.stream;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.engine.LocalFilter;
import dev.bloomstarter.internal.engine.LocalLoad;
import dev.bloomstarter.internal.engine.Sharing;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.RedisSettings;
import dev.bloomstarter.internal.snapshot.SnapshotRestorer;
import dev.bloomstarter.memory.BloomFilters;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Compares the local filter with the journal's head, and reloads it when it has lost its
 * place. Its lock is held while the filter is replaced or saved.
 */
final class Reloader implements Sharing {

	static final String UNSCANNED = "it is joining its journal in Redis, and then loads from its source";

	private static final Log logger = LogFactory.getLog(Reloader.class);

	private final FilterSettings settings;

	private final RedisSettings redis;

	private final JournalCalls calls;

	private final Exchanges exchanges;

	private final Heartbeat heartbeat;

	private final LocalFilter filter;

	private @Nullable Scans scans;

	private volatile boolean restored;

	private volatile long lostAddsCommittedAt = System.nanoTime();

	Reloader(FilterSettings settings, RedisSettings redis, JournalCalls calls, Exchanges exchanges, Heartbeat heartbeat,
			LocalFilter filter) {
		this.settings = settings;
		this.redis = redis;
		this.calls = calls;
		this.exchanges = exchanges;
		this.heartbeat = heartbeat;
		this.filter = filter;
	}

	/** Completes it with what scans the source after each reload. */
	void scanWith(LocalLoad load, Loader loader) {
		scans = new Scans(load, loader);
	}

	boolean hasRestored() {
		return restored;
	}

	/** Tells Redis what this instance knows, and returns the head. */
	synchronized StreamHead survey() {
		boolean offering = !exchanges.isAttached();
		Exchanges.Moment currentAt = exchanges.currentAt();
		StreamHead known = calls.head();
		StreamHead found = calls
			.survey(new Offer((offering && filter.unreadyReason() == null) ? exchanges.position() : Position.NOWHERE,
					currentAt.micros(), heartbeat.isAwakeSince(currentAt.nanos()), known.hold(), known.missingSince()));
		if (!offering && found.version() != exchanges.position().version()) {
			exchanges.detach();
		}
		if (found.hold() != known.hold() && scans != null) {
			scans.load.suspended(found.hold() > 0);
		}
		return (offering || exchanges.isAttached()) ? found : survey();
	}

	/** Returns whether this instance is still starting, and may begin a new filter. */
	boolean mayCreate() {
		Instant until = redis.createEmptyUntil();
		return settings.source() == null && exchanges.position().equals(Position.NOWHERE)
				&& calls.head().snapshotSavedAt() == 0 && until != null && settings.clock().instant().isBefore(until);
	}

	/** Serves the snapshot and the entries after it, unless the journal moves on. */
	synchronized void reload(StreamHead head) throws IOException {
		InputStream in = new BufferedInputStream(new Download(calls, head));
		SnapshotHeader header = SnapshotHeader.peek(in);
		FilterSpec spec = settings.shape().withDefaultsBeside(header.spec());
		HashedBloomFilter loaded = SnapshotRestorer.loadBeside(BloomFilters.loader()
			.length(head.snapshotSize())
			.maxMemoryBytes(settings.maxMemoryBytes())
			.clock(settings.clock()), header, in);
		Position position = calls.catchUp(head.snapshotPosition(), loaded);
		if (position != null) {
			restored = true;
			// Such a copy has every add of this epoch.
			attach(position, Duration.of(head.now() - head.epoch(), ChronoUnit.MICROS), () -> filter.swaps()
				.serve(loaded, header.spec().sizingDifferences("the snapshot", spec, "the settings")));
		}
	}

	/** Follows the entries that Redis has, and leaves the other keys to the source. */
	synchronized void carryOn(StreamHead head) {
		attach(head.start(), Duration.ZERO, filter.swaps()::dropLoad);
	}

	private void attach(Position position, Duration sinceLastLoss, Runnable swap) {
		Scans source = scans;
		exchanges.attach(position, () -> {
			if (source != null) {
				lostAddsCommittedAt = System.nanoTime() + Math.max(0, TimeUnit.NANOSECONDS
					.convert(Objects.requireNonNull(settings.source()).grace().minus(sinceLastLoss)));
				source.load.scanAgain(UNSCANNED);
			}
			swap.run();
		});
		exchanges.read();
		logger.info(settings.label() + " follows its journal in Redis");
		if (source != null) {
			source.loader.wake();
		}
	}

	@Override
	public synchronized boolean noteSuspended(boolean suspended) {
		try {
			calls.run(JournalScripts.HOLD, 0, suspended ? new Object[0] : new Object[] { calls.head().hold() });
			survey();
			return true;
		}
		catch (RedisFailure ex) {
			throw ex.reported(settings.label() + " cannot be " + (suspended ? "suspended" : "resumed"));
		}
	}

	@Override
	public boolean receivesAllAdds() {
		return exchanges.isAttached();
	}

	@Override
	public boolean lostAddsCommitted() {
		return System.nanoTime() - lostAddsCommittedAt >= 0;
	}

	@Override
	public boolean isSuspendedAgain() {
		return calls.head().hold() > 0;
	}

	private record Scans(LocalLoad load, Loader loader) {
	}

}
