package dev.bloomstarter.internal.feed;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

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

	private static final long WARNING_NANOS = TimeUnit.MINUTES.toNanos(1);

	private static final int MOST_DOUBLINGS = 6;

	private final String label;

	private final Feed feed;

	private final Target target;

	private final Duration interval;

	private final Duration longestTimeout;

	private final @Nullable Freshness freshness;

	private final SharedThreads threads;

	private final Job job;

	private volatile Duration pause = Duration.ZERO;

	private volatile @Nullable String readError;

	private volatile @Nullable String replaceError;

	private final AtomicLong replacements = new AtomicLong();

	// Held during a read, and guards the two fields after it.
	private final ReentrantLock reading = new ReentrantLock();

	private int failedReads;

	private @Nullable SourceRead latest;

	// Only the job uses these.
	private int failedReplacements;

	private int readsToSkip;

	// Only the tick uses these.
	private boolean warned;

	private long nextWarning = System.nanoTime();

	public Follower(String label, Feed feed, Target target, Duration interval, Duration longestTimeout,
			@Nullable Freshness freshness, SharedThreads threads) {
		this.label = label;
		this.feed = feed;
		this.target = target;
		this.interval = interval;
		this.longestTimeout = longestTimeout;
		this.freshness = freshness;
		this.threads = threads;
		this.job = new Job(threads, threads.unqueued(), this::follow);
		if (freshness != null) {
			freshness.renewWith(this.job);
		}
	}

	@Override
	public void start() {
		this.pause = Duration.ZERO;
		this.job.start();
		this.job.every(() -> this.pause);
	}

	// A checkpointed process may come back with a clock that has not moved.
	@Override
	public void stop() {
		this.job.stop();
		expire();
	}

	@Override
	public void finishStop(boolean save) {
		this.reading.lock();
		try {
			expire();
			this.feed.endReads();
		}
		finally {
			this.reading.unlock();
		}
	}

	private void expire() {
		if (this.freshness != null) {
			this.freshness.expire();
		}
	}

	@Override
	public void tick() {
		if (this.freshness == null || !this.job.isStarted() || this.target.position() == null) {
			return;
		}
		String reason = this.freshness.unreadyReason();
		if (reason != null && !this.warned && System.nanoTime() - this.nextWarning >= 0) {
			this.warned = true;
			this.nextWarning = System.nanoTime() + WARNING_NANOS;
			logger.warn(this.label + " is UNAVAILABLE: " + reason);
		}
		else if (reason == null && this.warned) {
			this.warned = false;
			logger.info(this.label + " is READY");
		}
	}

	@Override
	public void report(Findings findings) {
		String problem = (this.readError != null) ? this.readError : this.replaceError;
		if (problem != null) {
			findings.degrade(
					"Its " + this.feed.name() + " cannot be taken over, and the old filter keeps serving: " + problem);
		}
	}

	/** Returns how often it has had the filter replaced. */
	public long replacements() {
		return this.replacements.get();
	}

	private void follow() {
		this.pause = this.interval;
		String from = this.target.position();
		long start = System.nanoTime();
		Feed.Result result = (from != null) ? read(from, start) : null;
		if (from != null && result instanceof Feed.Replaced replaced) {
			replace(from, replaced.position(), start);
		}
		else if (result != null) {
			this.failedReplacements = 0;
			this.readsToSkip = 0;
		}
	}

	private Feed.@Nullable Result read(String from, long start) {
		this.reading.lock();
		try {
			// Reads that ignore an interrupt must not pile up.
			if (!this.job.isStarted() || (this.latest != null && this.latest.hasRunForLessThan(this.longestTimeout))) {
				return null;
			}
			this.latest = this.target.newRead();
			Feed.Result result = this.latest.run((sink) -> this.feed.read(from, sink), timeout(),
					"the time-out for following", this.threads, this::checkStarted);
			this.failedReads = 0;
			this.readError = null;
			apply(from, result, start);
			return result;
		}
		catch (Exception | Error ex) {
			failed(ex);
			return null;
		}
		finally {
			this.reading.unlock();
		}
	}

	private void apply(String from, Feed.Result result, long start) {
		if (result instanceof Feed.CaughtUp caughtUp) {
			this.replaceError = null;
			this.target.advance(from, caughtUp.position(), start);
		}
		else if (result instanceof Feed.PositionLost) {
			this.target.startOver();
		}
		else if (result instanceof Feed.Unsettled unsettled) {
			this.pause = Collections.min(List.of(this.interval, unsettled.within()));
		}
	}

	private void failed(Throwable failure) {
		if (this.freshness == null) {
			this.readError = this.job.isStarted() ? Secrets.describe(failure) : null;
			return;
		}
		this.freshness.fail(Secrets.describe(failure));
		// A kept connection may have been closed while it was idle.
		if (++this.failedReads == 1) {
			logger.debug(this.label + " could not read its source's recent keys", Secrets.ifHarmless(failure));
			this.job.runSoon();
		}
	}

	// A damaged file stays damaged, but a download or a full heap may do better later.
	private void replace(String from, String to, long start) {
		if (this.readsToSkip > 0) {
			this.readsToSkip--;
			return;
		}
		this.readsToSkip = (1 << Math.min(this.failedReplacements++, MOST_DOUBLINGS)) - 1;
		try {
			if (this.target.replace(to)) {
				this.replacements.incrementAndGet();
				this.failedReplacements = 0;
				this.readsToSkip = 0;
				this.replaceError = null;
				this.target.advance(from, to, start);
			}
		}
		catch (IOException | RuntimeException ex) {
			this.replaceError = Secrets.describe(ex);
		}
	}

	// It grows, or a source that is slow with a backlog would never be caught up with.
	private Duration timeout() {
		Duration first = (this.freshness != null) ? Collections.max(List.of(SHORTEST_TIMEOUT, this.freshness.bound()))
				: this.longestTimeout;
		return Collections.min(List.of(first.multipliedBy(Math.max(1, this.failedReads)), this.longestTimeout));
	}

	private void checkStarted() {
		if (!this.job.isStarted()) {
			throw new CancellationException("the application has stopped");
		}
	}

	/** The filter that follows. */
	public interface Target {

		/** Returns where it stands, or {@code null} while it is not to be followed. */
		@Nullable String position();

		/** Returns a read whose keys reach the filter. */
		SourceRead newRead();

		/** Hears that it has every key that was committed before that time. */
		void advance(String from, String to, long startNanos);

		/**
		 * Swaps in a filter with all of the feed's keys, or leaves the old one.
		 * @return {@code false} after a failure that health hears of in another way
		 */
		boolean replace(String position) throws IOException;

		/** Makes it unready until all keys have been read. */
		void startOver();

	}

}
