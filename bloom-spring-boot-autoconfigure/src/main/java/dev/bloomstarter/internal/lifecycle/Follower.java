package dev.bloomstarter.internal.lifecycle;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.support.Worker;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps reading a source's recent keys into a ready filter, one read at a time: after
 * each pause, and when a lookup waits.
 */
public final class Follower implements FilterPart {

	private static final Log logger = LogFactory.getLog(Follower.class);

	private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(5);

	private static final long WARNING_NANOS = TimeUnit.MINUTES.toNanos(1);

	private final String label;

	private final SourceSettings source;

	private final FollowSettings follow;

	private final StateMachine state;

	private final Freshness freshness;

	private final Target target;

	private final SharedThreads threads;

	private final Worker worker;

	// Held during a poll, and guards the two fields after it.
	private final ReentrantLock polling = new ReentrantLock();

	private int failuresInARow;

	private @Nullable SourceRead latest;

	private volatile boolean running;

	// Only the tick uses these.
	private boolean warned;

	private long nextWarning = System.nanoTime();

	public Follower(FilterSettings settings, StateMachine state, Freshness freshness, Target target,
			SharedThreads threads) {
		this.label = settings.label();
		this.source = Objects.requireNonNull(settings.source());
		this.follow = Objects.requireNonNull(source.follow());
		this.state = state;
		this.freshness = freshness;
		this.target = target;
		this.threads = threads;
		this.worker = new Worker(threads, threads.unqueued());
		freshness.onWait(() -> worker.execute(this::poll));
	}

	@Override
	public void start() {
		running = true;
		worker.start();
		worker.execute(this::poll);
		worker.repeat(follow.interval(), this::poll);
	}

	// A checkpointed process may come back with a clock that has not moved.
	@Override
	public void stop() {
		running = false;
		worker.stop();
		freshness.expire();
	}

	@Override
	public void finishStop(boolean save) {
		polling.lock();
		try {
			freshness.expire();
			freshness.takeWaiters().complete(false);
			source.keys().endPolls();
		}
		finally {
			polling.unlock();
		}
	}

	@Override
	public void tick() {
		boolean following = running && state.is(BloomFilterState.READY);
		String doubt = freshness.doubt(freshness.stamp());
		if (following && doubt != null && !warned && System.nanoTime() - nextWarning >= 0) {
			warned = true;
			nextWarning = System.nanoTime() + WARNING_NANOS;
			logger.warn(label + " is UNAVAILABLE: " + doubt);
		}
		else if (following && doubt == null && warned) {
			warned = false;
			logger.info(label + " is READY");
		}
	}

	private void poll() {
		polling.lock();
		try {
			CompletableFuture<Boolean> waiters = freshness.takeWaiters();
			waiters.complete(running && state.is(BloomFilterState.READY) && !isReadLeftBehind() && read());
		}
		finally {
			polling.unlock();
		}
	}

	// Reads that ignore an interrupt must not pile up.
	private boolean isReadLeftBehind() {
		return latest != null && latest.hasRunForLessThan(source.timeout());
	}

	private boolean read() {
		try {
			SourceRead read = new SourceRead(target.hasher(), target.sink());
			latest = read;
			boolean current = target
				.advance((from) -> read.run((sink) -> source.keys().poll(from, source.overlap(), sink), timeout(),
						"the time-out for following", threads, this::checkRunning));
			failuresInARow = 0;
			return current;
		}
		catch (Exception | Error ex) {
			freshness.fail(Secrets.describe(ex));
			// The kept connection may have been closed while it was idle.
			if (++failuresInARow == 1) {
				logger.debug(label + " could not read its source's recent keys", Secrets.ifHarmless(ex));
				worker.execute(this::poll);
			}
			return false;
		}
	}

	// It grows, or a source that is slow with a backlog would never be caught up with.
	private Duration timeout() {
		Duration first = Collections.max(List.of(SHORTEST_TIMEOUT, follow.maxStaleness()));
		return Collections.min(List.of(first.multipliedBy(Math.max(1, failuresInARow)), source.timeout()));
	}

	private void checkRunning() {
		if (!running) {
			throw new CancellationException("the application has stopped");
		}
	}

	/** The filter that follows. */
	public interface Target {

		KeyHasher hasher();

		HashSink sink();

		/**
		 * Reads from the filter's cursor and moves it. Returns whether the filter is
		 * current now.
		 */
		boolean advance(CursorRead read) throws Exception;

	}

}
