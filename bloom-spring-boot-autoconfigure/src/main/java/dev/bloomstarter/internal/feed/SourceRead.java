package dev.bloomstarter.internal.feed;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

/**
 * One read of a source, on a thread of its own so that a source which hangs can be left
 * behind. It hashes the keys and passes them on.
 */
public final class SourceRead implements KeySink {

	private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

	// An interrupt can close an embedded database's files, so a read is given time to
	// notice first.
	public static final Duration ABORT_TIMEOUT = Duration.ofSeconds(2);

	private static final HashSink NOWHERE = (lower, upper) -> {
	};

	private final AtomicLong keys = new AtomicLong();

	private final AtomicLong nulls = new AtomicLong();

	private final AtomicLong statements = new AtomicLong();

	private final long startNanos = System.nanoTime();

	private volatile boolean reading;

	private volatile Duration timeout = Duration.ZERO;

	private final KeyHasher hasher;

	private final HashSink target;

	private volatile @Nullable RuntimeException refusal;

	private volatile Runnable abort = () -> {
	};

	public SourceRead(KeyHasher hasher, HashSink target) {
		this.hasher = hasher;
		this.target = target;
	}

	/**
	 * Returns a read for a question whose keys are only counted, but may hang all the
	 * same.
	 */
	public static SourceRead discarding() {
		return new SourceRead(new KeyHasher(HashAlgorithm.SHA256, 0, Set.of()), NOWHERE);
	}

	public long keys() {
		return keys.get();
	}

	@Override
	public long rows() {
		return keys.get() + nulls.get();
	}

	@Override
	public void countStatement() {
		statements.incrementAndGet();
	}

	public long nulls() {
		return nulls.get();
	}

	/**
	 * Runs the read to its end.
	 * @param timeout how long the source may go without giving a key
	 * @param setting where that time comes from
	 * @param meanwhile called now and then during the wait
	 */
	public <T> T run(Reading<T> work, Duration timeout, String setting, SharedThreads threads, ReadTally tally,
			Runnable meanwhile) throws Exception {
		this.timeout = timeout;
		Future<T> reader = threads.unqueued().submit(() -> {
			reading = true;
			try {
				return work.into(this);
			}
			finally {
				reading = false;
			}
		});
		try {
			long seen = 0;
			long lastKey = System.nanoTime();
			while (refusal == null && !isDone(reader, POLL_NANOS)) {
				meanwhile.run();
				if (rows() != seen) {
					seen = rows();
					lastKey = System.nanoTime();
				}
				else if (System.nanoTime() - lastKey > timeout.toNanos()) {
					throw new IOException("it gave no key for " + timeout.toMillis() + " ms (" + setting + ")");
				}
			}
			// A source that swallowed the sink's exception has not given all its keys.
			checkOpen();
			return reader.get();
		}
		finally {
			tally.add(rows(), statements.get(), startNanos);
			end(reader, threads);
		}
	}

	private void end(Future<?> reader, SharedThreads threads) throws InterruptedException {
		refuse(new CancellationException("The read has ended"));
		if (!reader.isDone()) {
			threads.unqueued().execute(abort);
			try {
				reader.get(ABORT_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
			}
			catch (TimeoutException | ExecutionException ex) {
				reader.cancel(true);
			}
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

	/** Returns whether the source is still at it, and began less than that long ago. */
	boolean hasRunForLessThan(Duration time) {
		return reading && System.nanoTime() - startNanos < time.toNanos();
	}

	@Override
	public Duration timeout() {
		return timeout;
	}

	/** Makes the read fail. */
	private void refuse(RuntimeException cause) {
		if (refusal == null) {
			refusal = cause;
		}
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

	@Override
	public void skipNull() {
		checkOpen();
		nulls.incrementAndGet();
	}

	// A read that got its connection only after it was given up goes no further.
	@Override
	public void onAbort(Runnable action) {
		abort = action;
		checkOpen();
	}

	private void take(int count, Runnable step) {
		checkOpen();
		try {
			if (!target.equals(NOWHERE)) {
				step.run();
			}
			keys.addAndGet(count);
		}
		catch (RuntimeException ex) {
			refuse(ex);
			throw ex;
		}
	}

	private void checkOpen() {
		RuntimeException cause = refusal;
		if (cause != null) {
			throw cause;
		}
	}

	/** What is asked of the source. */
	public interface Reading<T> {

		T into(KeySink sink) throws Exception;

	}

}
