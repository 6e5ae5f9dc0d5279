package dev.bloomstarter.internal.lifecycle;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.source.KeySink;
import dev.bloomstarter.internal.support.SharedThreads;

/**
 * One attempt to read a source, with its progress. It can be cancelled from any thread.
 */
public final class SourceScan {

	private static final Log logger = LogFactory.getLog(SourceScan.class);

	private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(10);

	private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

	// An interrupt can close an embedded database's files, so a cancelled read is given
	// time to notice first.
	private static final Duration PATIENCE = Duration.ofSeconds(2);

	private final String label;

	private final SourceSettings source;

	private final SharedThreads threads;

	private final AtomicLong keys = new AtomicLong();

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

	public void readAll(KeyHasher hasher, HashSink target) throws Exception {
		read(source.keys()::readAll, new Sink(hasher, target));
	}

	public void readSince(Instant since, KeyHasher hasher, HashSink target) throws Exception {
		read((sink) -> source.keys().readSince(since, sink), new Sink(hasher, target));
	}

	// On another thread, so that a source which hangs can be left behind.
	private void read(Reading reading, Sink sink) throws Exception {
		Future<?> reader = threads.unqueued().submit(() -> {
			reading.into(sink);
			return true;
		});
		try {
			long logged = System.nanoTime();
			while (!isDone(reader, POLL_NANOS)) {
				if (cancelled) {
					isDone(reader, PATIENCE.toNanos());
					break;
				}
				if (System.nanoTime() - logged >= LOG_NANOS) {
					logged = System.nanoTime();
					logger.info(label + " is loading: " + this);
				}
			}
			// A source that swallowed the sink's exception has not given all its keys.
			sink.checkOpen();
		}
		finally {
			sink.refusal = cancellation();
			reader.cancel(true);
		}
	}

	private static boolean isDone(Future<?> reader, long nanos) throws Exception {
		try {
			reader.get(nanos, TimeUnit.NANOSECONDS);
			return true;
		}
		catch (TimeoutException ex) {
			return false;
		}
		catch (ExecutionException ex) {
			throw (ex.getCause() instanceof Exception cause) ? cause : ex;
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
			if (!ended.await(2 * PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
				logger.debug(label + " leaves a load behind that has not ended");
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	SourceStatus status(boolean running, @Nullable Instant lastSuccess, @Nullable String lastError) {
		return new SourceReport(running, keys.get(), keysPerSecond(), lastSuccess, lastError);
	}

	private double keysPerSecond() {
		return keys.get() * 1e9 / Math.max(1.0, (double) (System.nanoTime() - startNanos));
	}

	@Override
	public String toString() {
		return keys.get() + " keys in " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) + " ms, "
				+ Math.round(keysPerSecond()) + " a second";
	}

	private interface Reading {

		void into(KeySink sink) throws Exception;

	}

	private final class Sink implements KeySink {

		private final KeyHasher hasher;

		private final HashSink target;

		private volatile @Nullable RuntimeException refusal;

		Sink(KeyHasher hasher, HashSink target) {
			this.hasher = hasher;
			this.target = target;
		}

		@Override
		public void accept(Object key) {
			take(1, () -> target.accept(hasher.hashAny(key), hasher.upperHalf()));
		}

		@Override
		public void acceptAll(List<?> batch) {
			take(batch.size(), () -> {
				HashRun run = new HashRun(batch.size());
				run.fill(hasher, batch.iterator());
				target.accept(run);
			});
		}

		private void take(int count, Runnable step) {
			checkOpen();
			try {
				step.run();
				keys.addAndGet(count);
			}
			catch (RuntimeException ex) {
				refusal = ex;
				throw ex;
			}
		}

		void checkOpen() {
			checkNotCancelled();
			RuntimeException cause = refusal;
			if (cause != null) {
				throw cause;
			}
		}

	}

}
