package dev.bloomstarter.internal.lifecycle;

import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.source.Cursor;
import dev.bloomstarter.internal.source.SourceException;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to read a source, with its progress. It can be cancelled from any thread.
 */
public final class SourceScan {

	private static final Log logger = LogFactory.getLog(SourceScan.class);

	private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(10);

	private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

	private final String label;

	private final SourceSettings source;

	private final SharedThreads threads;

	private volatile @Nullable SourceRead read;

	private long loggedNanos = System.nanoTime();

	private final CountDownLatch ended = new CountDownLatch(1);

	private volatile long startNanos = System.nanoTime();

	private volatile boolean begun;

	private volatile boolean cancelled;

	SourceScan(String label, SourceSettings source, SharedThreads threads) {
		this.label = label;
		this.source = source;
		this.threads = threads;
	}

	/** Says that there is something to load, as the rest of a line in the log. */
	public void begin(String what) {
		logger.info(label + " " + what);
		startNanos = System.nanoTime();
		begun = true;
	}

	/** Reads every key, and returns the source's fingerprint. */
	public String readAll(KeyHasher hasher, HashSink target) throws Exception {
		return counted(source.keys()::readAll, new SourceRead(hasher, target));
	}

	public void readSince(Instant since, KeyHasher hasher, HashSink target) throws Exception {
		counted((sink) -> {
			source.keys().readSince(since, sink);
			return true;
		}, new SourceRead(hasher, target));
	}

	public Cursor takeCursor(KeyHasher hasher) throws Exception {
		return run((sink) -> source.keys().readFrom(null, source.overlap(), sink), discarding(hasher));
	}

	/**
	 * Reads the keys since a cursor, and returns the next cursor.
	 * @param isTheLoad whether these are the keys that the status counts
	 */
	public Cursor readFrom(Cursor from, KeyHasher hasher, HashSink target, boolean isTheLoad) throws Exception {
		SourceRead.Reading<Cursor> reading = (sink) -> source.keys().readFrom(from, source.overlap(), sink);
		SourceRead next = new SourceRead(hasher, target);
		return isTheLoad ? counted(reading, next) : run(reading, next);
	}

	public void checkCatchUp(KeyHasher hasher) throws Exception {
		run((sink) -> {
			source.keys().checkCatchUp(sink);
			return true;
		}, discarding(hasher));
	}

	private static SourceRead discarding(KeyHasher hasher) {
		return new SourceRead(hasher, (lower, upper) -> {
		});
	}

	private <T> T counted(SourceRead.Reading<T> reading, SourceRead next) throws Exception {
		read = next;
		return run(reading, next);
	}

	private <T> T run(SourceRead.Reading<T> reading, SourceRead next) throws Exception {
		checkNotCancelled();
		return next.run(reading, source.timeout(), "source.timeout", threads, () -> {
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

	/** Waits for a condition, unless the scan is cancelled. */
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

	void end() {
		ended.countDown();
	}

	/** Waits a while for a cancelled scan to let go of what it holds. */
	void awaitEnd() {
		try {
			if (!ended.await(2 * SourceRead.PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
				logger.debug(label + " leaves a load behind that has not ended");
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	SourceStatus status(boolean running, boolean failing, @Nullable Instant lastSuccess, @Nullable String lastError) {
		SourceRead latest = read;
		return new SourceReport(running, keys(), (latest != null) ? latest.nulls.get() : 0, keysPerSecond(), failing,
				lastSuccess, lastError);
	}

	private long keys() {
		SourceRead latest = read;
		return (latest != null) ? latest.keys.get() : 0;
	}

	private double keysPerSecond() {
		return keys() * 1e9 / Math.max(1.0, (double) (System.nanoTime() - startNanos));
	}

	@Override
	public String toString() {
		return keys() + " keys in " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) + " ms, "
				+ Math.round(keysPerSecond()) + " a second";
	}

}
