package dev.bloomstarter.internal.feed;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps reading a feed into a ready filter, one read at a time: after each pause, and
 * when a lookup waits. With a {@link Freshness}, a feed that fails makes the filter
 * unready. Without one, the old keys serve and health is degraded.
 */
public final class Follower implements FilterPart {

	private static final Log logger = LogFactory.getLog(Follower.class);

	private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(5);

	private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

	private static final long WARNING_NANOS = TimeUnit.MINUTES.toNanos(1);

	private static final int MOST_DOUBLINGS = 6;

	private final String label;

	private final Supplier<Feed> feed;

	private final Target target;

	private final ReadTally tally;

	private final Duration interval;

	private final Duration longestTimeout;

	private final @Nullable Freshness freshness;

	private final SharedThreads threads;

	private final Job job;

	private volatile Duration pause = Duration.ZERO;

	private volatile @Nullable String readError;

	private volatile @Nullable String replaceError;

	// Held during a read, and guards the two fields after it.
	private final ReentrantLock reading = new ReentrantLock();

	private int failedReads;

	private @Nullable SourceRead latest;

	// Only the job uses these.
	private int failedReplacements;

	private int readsToSkip;

	private long nextRetry = System.nanoTime();

	// Only the tick uses these.
	private boolean warned;

	private long nextWarning = System.nanoTime();

	/** Takes what gives the feed once the application has started. */
	public Follower(String label, Supplier<Feed> feed, Target target, ReadTally tally, Duration interval,
			Duration longestTimeout, @Nullable Freshness freshness, SharedThreads threads) {
		this.label = label;
		this.feed = feed;
		this.target = target;
		this.tally = tally;
		this.interval = interval;
		this.longestTimeout = longestTimeout;
		this.freshness = freshness;
		this.threads = threads;
		job = new Job(threads, threads.unqueued(), this::follow);
		if (freshness != null) {
			freshness.renewWith(job);
			freshness.renewAtOnceWith(this::confirm);
		}
	}

	@Override
	public void start() {
		pause = Duration.ZERO;
		job.start();
		job.every(() -> pause);
	}

	// A checkpointed process may come back with a clock that has not moved.
	@Override
	public void stop() {
		job.stop();
		expire();
	}

	@Override
	public void finishStop(boolean save) {
		reading.lock();
		try {
			expire();
			feed.get().endReads();
		}
		finally {
			reading.unlock();
		}
	}

	private void expire() {
		if (freshness != null) {
			freshness.expire();
		}
	}

	@Override
	public void tick() {
		if (freshness == null || !job.isStarted() || target.position() == null) {
			return;
		}
		String reason = freshness.unreadyReason();
		if (reason != null && !warned && System.nanoTime() - nextWarning >= 0) {
			warned = true;
			nextWarning = System.nanoTime() + WARNING_NANOS;
			logger.warn(label + " is UNAVAILABLE: " + reason);
		}
		else if (reason == null && warned) {
			warned = false;
			logger.info(label + " is READY");
		}
	}

	@Override
	public void report(Findings findings) {
		String problem = (readError != null) ? readError : replaceError;
		if (problem != null) {
			findings.degrade(
					"Its " + feed.get().name() + " cannot be taken over, and the old filter keeps serving: " + problem);
		}
	}

	private void follow() {
		pause = interval;
		String from = target.position();
		long start = System.nanoTime();
		Feed.Result result = (from != null && feed.get().isDue()) ? read(from, start) : null;
		pause = Collections.max(List.of(pause, feed.get().rest()));
		String overload = feed.get().overload();
		if (overload != null && freshness != null) {
			freshness.withhold(overload);
		}
		retryIfUnready(from);
		if (from != null && result instanceof Feed.Replaced replaced) {
			replace(from, replaced.position(), start);
		}
		else if (result != null) {
			failedReplacements = 0;
			readsToSkip = 0;
		}
	}

	// Lookups ask for no read while the filter is unready, and the interval may be long.
	private void retryIfUnready(@Nullable String from) {
		if (from != null && freshness != null && freshness.unreadyReason() != null
				&& interval.compareTo(RETRY_PAUSE) > 0 && System.nanoTime() - nextRetry >= 0) {
			Duration delay = Collections.max(List.of(RETRY_PAUSE, feed.get().rest()));
			nextRetry = System.nanoTime() + delay.toNanos();
			job.runAfter(delay);
		}
	}

	// Handing a read over to other threads takes longer than the read of an idle table.
	// Callers who come meanwhile share the job's next run.
	private boolean confirm() {
		if (!job.isIdle() || !reading.tryLock()) {
			return false;
		}
		try {
			String from = target.position();
			long start = System.nanoTime();
			if (from == null || !job.isStarted() || !feed.get().isUnchangedSince(from)) {
				return false;
			}
			tally.add(0, 1, start);
			return target.advance(from, from, start);
		}
		finally {
			reading.unlock();
		}
	}

	private Feed.@Nullable Result read(String from, long start) {
		reading.lock();
		try {
			// Reads that ignore an interrupt must not pile up.
			if (!job.isStarted() || (latest != null && latest.hasRunForLessThan(longestTimeout))) {
				return null;
			}
			latest = target.newRead();
			Feed.Result result = latest.run((sink) -> feed.get().read(from, sink), timeout(),
					"the time-out for following", threads, tally, this::checkStarted);
			failedReads = 0;
			readError = null;
			apply(from, result, start);
			return result;
		}
		catch (Exception | Error ex) {
			failed(ex);
			return null;
		}
		finally {
			reading.unlock();
		}
	}

	private void apply(String from, Feed.Result result, long start) {
		if (result instanceof Feed.CaughtUp caughtUp) {
			replaceError = null;
			target.advance(from, caughtUp.position(), start);
		}
		else if (result instanceof Feed.PositionLost) {
			target.startOver();
		}
		else if (result instanceof Feed.Unsettled unsettled) {
			pause = Collections.min(List.of(interval, unsettled.within()));
		}
	}

	private void failed(Throwable failure) {
		if (freshness == null) {
			readError = job.isStarted() ? Secrets.describe(failure) : null;
			return;
		}
		freshness.fail(Secrets.describe(failure));

		// A kept connection may have been closed while it was idle.
		if (++failedReads == 1) {
			logger.debug(label + " could not read its source's recent keys", Secrets.ifHarmless(failure));
			job.runSoon();
		}
	}

	// A damaged file stays damaged, but a download or a full heap may do better later.
	private void replace(String from, String to, long start) {
		if (readsToSkip > 0) {
			readsToSkip--;
			return;
		}
		readsToSkip = (1 << Math.min(failedReplacements++, MOST_DOUBLINGS)) - 1;
		try {
			if (target.replace(to)) {

				failedReplacements = 0;
				readsToSkip = 0;
				replaceError = null;
				target.advance(from, to, start);
			}
		}
		catch (IOException | RuntimeException ex) {
			replaceError = Secrets.describe(ex);
		}
	}

	// It grows, or a source that is slow with a backlog would never be caught up with.
	private Duration timeout() {
		Duration first = (freshness != null) ? Collections.max(List.of(SHORTEST_TIMEOUT, freshness.bound()))
				: longestTimeout;
		return Collections.min(List.of(first.multipliedBy(Math.max(1, failedReads)), longestTimeout));
	}

	private void checkStarted() {
		if (!job.isStarted()) {
			throw new CancellationException("the application has stopped");
		}
	}

	/** The filter that follows. */
	public interface Target {

		/** Returns where it stands, or {@code null} while it is not to be followed. */
		@Nullable String position();

		/** Returns a read whose keys reach the filter. */
		SourceRead newRead();

		/**
		 * Hears that it has every key that was committed before that time.
		 * @return whether that counts, as it does unless a load has come between
		 */
		boolean advance(String from, String to, long startNanos);

		/**
		 * Swaps in a filter with all of the feed's keys, or leaves the old one.
		 * @return {@code false} after a failure that health hears of in another way
		 */
		boolean replace(String position) throws IOException;

		/** Makes it unready until all keys have been read. */
		void startOver();

	}

}
