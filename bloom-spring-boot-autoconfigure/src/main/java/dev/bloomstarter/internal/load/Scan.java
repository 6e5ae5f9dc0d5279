package dev.bloomstarter.internal.load;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.feed.ReadTally;
import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.source.SourceException;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to read a source, with its progress. It can be cancelled from any thread.
 */
public final class Scan {

	private static final Log logger = LogFactory.getLog(Scan.class);

	private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(10);

	private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

	private final String label;

	private final SourceSettings source;

	private final SharedThreads threads;

	private final ReadTally tally;

	private volatile @Nullable SourceRead counted;

	private volatile long startNanos = System.nanoTime();

	private volatile boolean begun;

	private volatile boolean cancelled;

	private long loggedNanos = System.nanoTime();

	private @Nullable Long waitingSince;

	Scan(String label, SourceSettings source, SharedThreads threads, ReadTally tally) {
		this.tally = tally;
		this.label = label;
		this.source = source;
		this.threads = threads;
	}

	/** Says that there is something to load, as the rest of a line in the log. */
	public void begin(String what) {
		logger.info(label + " " + what);
		begun = true;
	}

	/**
	 * Returns whether the rows of earlier adds are committed, so that a scan sees them.
	 * Throws if a transaction holds the scan up for longer than a source may.
	 */
	public boolean mayStart(BooleanSupplier earlierAddsCommitted) {
		if (earlierAddsCommitted.getAsBoolean()) {
			return true;
		}
		if (waitingSince == null) {
			waitingSince = System.nanoTime();
			logger.info(label + " waits for the rows of earlier adds to be committed: for rebuild.grace ("
					+ source.grace().toMillis() + " ms) at most, and for transactions that have added keys");
		}
		if (Duration.ofNanos(System.nanoTime() - waitingSince).minus(source.grace()).compareTo(source.timeout()) > 0) {
			throw new SourceException("a transaction that has added keys has been open for over "
					+ source.timeout().toMillis() + " ms (source.timeout), and a scan would miss its rows");
		}
		return false;
	}

	/** Reads the keys that the status counts. */
	public <T> T load(SourceRead.Reading<T> reading, KeyHasher hasher, HashSink target) throws Exception {
		SourceRead read = new SourceRead(hasher, target);
		startNanos = System.nanoTime();
		loggedNanos = startNanos;
		counted = read;
		return run(reading, read);
	}

	/** Asks the source for something else, under the same time-out. */
	public <T> T run(SourceRead.Reading<T> reading, SourceRead read) throws Exception {
		checkNotCancelled();
		return read.run(reading, source.timeout(), "source.timeout", threads, tally, () -> {
			checkNotCancelled();
			if (System.nanoTime() - loggedNanos >= LOG_NANOS) {
				loggedNanos = System.nanoTime();
				logger.info(label + " is loading: " + this);
			}
		});
	}

	/** Refuses an unwatched rebuild that has most likely met a table in mid-reload. */
	public void checkFoundEnough(BloomFilterStats rebuilt, BloomFilterStats serving) {
		checkFoundEnough(rebuilt, serving, "rebuild the filter by hand");
	}

	/** Refuses a nearly empty replacement, and says how to accept it. */
	public static void checkFoundEnough(BloomFilterStats rebuilt, BloomFilterStats serving, String cure) {
		if (rebuilt.estimatedInsertions() < serving.estimatedInsertions() / 10.0) {
			throw new SourceException("it gave about " + rebuilt.estimatedInsertions() + " keys, under a tenth of the "
					+ serving.estimatedInsertions() + " that the filter has. If that is right, " + cure);
		}
	}

	/** Waits on this thread for a condition, unless the scan is cancelled. */
	public void await(BooleanSupplier condition) {
		checkNotCancelled();
		while (!condition.getAsBoolean()) {
			LockSupport.parkNanos(this, POLL_NANOS);
			checkNotCancelled();
		}
	}

	public void cancel() {
		cancelled = true;
	}

	public boolean isCancelled() {
		return cancelled;
	}

	public void checkNotCancelled() {
		if (cancelled) {
			throw cancellation();
		}
	}

	CancellationException cancellation() {
		return new CancellationException(
				label + " gave up a load, because it was suspended or stopped or lost its lease");
	}

	public boolean hasBegun() {
		return begun;
	}

	Progress progress() {
		SourceRead read = counted;
		return (read == null) ? new Progress(0, 0, 0) : new Progress(read.keys(), read.nulls(),
				read.keys() * 1e9 / Math.max(1.0, (double) (System.nanoTime() - startNanos)));
	}

	@Override
	public String toString() {
		Progress progress = progress();
		return progress.keys + " keys in " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) + " ms, "
				+ Math.round(progress.keysPerSecond) + " a second";
	}

	record Progress(long keys, long nulls, double keysPerSecond) {
	}

}
