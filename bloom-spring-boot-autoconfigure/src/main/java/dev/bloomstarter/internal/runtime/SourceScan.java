package dev.bloomstarter.internal.runtime;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.IncrementalBloomFilterSource;
import dev.bloomstarter.SourceStatus;

/** One pass over a source, with its progress. It can be cancelled from any thread. */
public final class SourceScan {

	private static final Log logger = LogFactory.getLog(SourceScan.class);

	private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(10);

	private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

	private static final int KEYS_BETWEEN_CLOCK_READS = 1024;

	private final String label;

	private final AtomicLong keys = new AtomicLong();

	private final long startNanos = System.nanoTime();

	private volatile long loggedNanos = startNanos;

	private volatile @Nullable Duration duration;

	private volatile @Nullable RuntimeException refusal;

	public SourceScan(String label) {
		this.label = label;
	}

	/**
	 * Adds the source's keys to a filter.
	 * @param since where to begin if the source is incremental; {@code null} for all keys
	 * @param observer also given each key, if not {@code null}
	 */
	public void fill(BloomFilter filter, BloomFilterSource source, @Nullable Instant since,
			@Nullable Consumer<Object> observer) throws Exception {
		Consumer<Object> sink = (item) -> {
			checkNotStopped();
			try {
				count(add(item, filter, observer));
			}
			catch (RuntimeException ex) {
				refusal = ex;
				throw ex;
			}
		};
		if (since != null && source instanceof IncrementalBloomFilterSource incremental) {
			incremental.forEachKeySince(since, sink);
		}
		else {
			source.forEachKey(sink);
		}
		// A source that swallowed the sink's exception has not given all its keys.
		checkNotStopped();
	}

	private static int add(Object item, BloomFilter filter, @Nullable Consumer<Object> observer) {
		if (item instanceof KeyBatch batch) {
			filter.addAll(batch.keys());
			if (observer != null) {
				batch.keys().forEach(observer);
			}
			return batch.keys().size();
		}
		filter.add(item);
		if (observer != null) {
			observer.accept(item);
		}
		return 1;
	}

	private void count(int more) {
		if (keys.addAndGet(more) % KEYS_BETWEEN_CLOCK_READS < more && System.nanoTime() - loggedNanos >= LOG_NANOS) {
			loggedNanos = System.nanoTime();
			logger.info(label + " is loading: " + this);
		}
	}

	/** Waits for a condition, unless the scan is cancelled. */
	public void await(BooleanSupplier condition) {
		checkNotStopped();
		while (!condition.getAsBoolean()) {
			LockSupport.parkNanos(this, POLL_NANOS);
			checkNotStopped();
		}
	}

	public void cancel() {
		refusal = new CancellationException(label + " was suspended or stopped while it was loading");
	}

	public boolean isCancelled() {
		return refusal instanceof CancellationException;
	}

	/** Stops the clock. */
	public void end() {
		duration = elapsed();
	}

	/** Returns the progress, with what the caller knows of earlier scans. */
	public SourceStatus status(@Nullable Instant lastSuccess, @Nullable String lastError) {
		return new SourceReport(duration == null, keys.get(), keysPerSecond(), lastSuccess, lastError);
	}

	private void checkNotStopped() {
		RuntimeException cause = refusal;
		if (cause != null) {
			throw cause;
		}
	}

	private Duration elapsed() {
		return Objects.requireNonNullElseGet(duration, () -> Duration.ofNanos(System.nanoTime() - startNanos));
	}

	private double keysPerSecond() {
		return keys.get() * 1e9 / Math.max(1.0, (double) elapsed().toNanos());
	}

	@Override
	public String toString() {
		return keys.get() + " keys in " + elapsed().toMillis() + " ms, " + Math.round(keysPerSecond()) + " a second";
	}

}
