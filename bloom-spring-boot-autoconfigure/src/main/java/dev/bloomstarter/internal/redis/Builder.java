package dev.bloomstarter.internal.redis;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.internal.redis.ShardFormat.Shard;
import dev.bloomstarter.internal.runtime.FilterSettings;
import dev.bloomstarter.internal.runtime.Schedule;
import dev.bloomstarter.internal.runtime.Secrets;
import dev.bloomstarter.internal.runtime.SourceReport;
import dev.bloomstarter.internal.runtime.SourceScan;
import dev.bloomstarter.internal.runtime.SourceSettings;
import dev.bloomstarter.internal.runtime.Worker;

/**
 * Decides when this instance builds: when it is asked to, and when shards are unready or
 * half built and nobody has the lease. One build runs at a time, in the background.
 */
final class Builder {

	private static final Log logger = LogFactory.getLog(Builder.class);

	// An interrupt can close an embedded database's files, so a scan gets time to notice
	// first.
	private static final Duration STOP_PATIENCE = Duration.ofSeconds(2);

	private final FilterSettings settings;

	private final SourceSettings sourceSettings;

	private final RedisSettings redis;

	private final Shards shards;

	private final Control control;

	private final Runnable poll;

	private final Worker worker;

	// Held for a whole build: after a stop and a start, the old thread may still be in
	// one.
	private final ReentrantLock building = new ReentrantLock();

	// The rest is guarded by this object, which is never held during a call to Redis.
	private @Nullable BloomFilterSource source;

	private @Nullable CompletableFuture<Void> rebuild;

	private @Nullable CompletableFuture<Void> repair;

	private @Nullable SourceScan scan;

	private boolean queued;

	private int failuresInARow;

	private long retryAt = System.nanoTime();

	private @Nullable Instant lastSuccess;

	private @Nullable String lastError;

	Builder(FilterSettings settings, SourceSettings sourceSettings, RedisSettings redis, Shards shards, Control control,
			Runnable poll) {
		this.settings = settings;
		this.sourceSettings = sourceSettings;
		this.redis = redis;
		this.shards = shards;
		this.control = control;
		this.poll = poll;
		this.worker = new Worker("bloom-" + settings.name() + "-source", settings.clock());
	}

	void start() {
		BloomFilterSource resolved = sourceSettings.source().get();
		synchronized (this) {
			source = resolved;
			queued = false;
			worker.start();
		}
		worker.after(Duration.ZERO, poll);
		Schedule schedule = sourceSettings.rebuildSchedule();
		if (schedule != null) {
			worker.repeat(schedule, () -> rebuildOnSchedule(schedule));
		}
	}

	void stop() {
		synchronized (this) {
			source = null;
			if (scan != null) {
				scan.cancel();
			}
		}
		cancelRequests();
		worker.stop(STOP_PATIENCE, true);
	}

	/**
	 * Rebuilds every shard, after any build that is under way: that may have passed the
	 * caller's rows.
	 */
	synchronized CompletableFuture<Void> rebuild() {
		rebuild = Objects.requireNonNullElseGet(rebuild, CompletableFuture::new);
		wake();
		return rebuild.copy();
	}

	/** Completes once all shards are ready, whichever instance builds them. */
	synchronized CompletableFuture<Void> repair() {
		repair = Objects.requireNonNullElseGet(repair, CompletableFuture::new);
		wake();
		return repair.copy();
	}

	synchronized void polled(Control.View view, boolean unfinished) {
		if (!unfinished && !view.suspended() && failuresInARow > 0) {
			failuresInARow = 0;
			retryAt = System.nanoTime();
		}
		boolean due = unfinished && !view.suspended() && System.nanoTime() - retryAt >= 0;
		if ((!view.leased() || view.suspended()) && (due || rebuild != null || repair != null)) {
			wake();
		}
	}

	synchronized SourceStatus status() {
		return (scan != null) ? scan.status(lastSuccess, lastError) : new SourceReport(false, 0, 0, null, lastError);
	}

	/** Returns why the latest build failed, unless the filter has been whole since. */
	synchronized @Nullable String obstacle() {
		return (failuresInARow > 0) ? lastError : null;
	}

	// Instances agree on an occasion by the time of the next. The margin is for a timer
	// that fires early.
	@SuppressWarnings("FutureReturnValueIgnored")
	private void rebuildOnSchedule(Schedule schedule) {
		try {
			if (control.isFirstFor(schedule.next(settings.clock().instant().plusMillis(100)))
					&& !control.view().suspended()) {
				rebuild();
			}
		}
		catch (RedisFailure | MismatchException ex) {
			logger.warn(settings.label() + " skips a scheduled rebuild: " + ex.getMessage());
		}
	}

	private void wake() {
		if (!queued && source != null) {
			queued = true;
			worker.after(Duration.ZERO, () -> {
				building.lock();
				try {
					work();
				}
				finally {
					building.unlock();
				}
			});
		}
	}

	private void work() {
		BloomFilterSource source;
		synchronized (this) {
			queued = false;
			source = this.source;
			if (source == null || (rebuild == null && repair == null && System.nanoTime() - retryAt < 0)) {
				return;
			}
		}
		Build build = new Build(settings, shards, control, redis.rollCall());
		List<CompletableFuture<Void>> waiting = new ArrayList<>();
		boolean claimed = false;
		try {
			claimed = control.claim(build.token, build.scan::cancel);
			if (claimed) {
				buildAndRelease(build, source, waiting);
				poll.run();
				waiting.forEach((request) -> request.complete(null));
			}
			else if (control.view().suspended()) {
				cancelRequests();
			}
		}
		catch (Exception | Error ex) {
			if (!claimed) {
				takeRequests(waiting);
			}
			Throwable failure = failed(build, ex);
			poll.run();
			waiting.forEach((request) -> request.completeExceptionally(failure));
		}
	}

	private void buildAndRelease(Build build, BloomFilterSource source, List<CompletableFuture<Void>> waiting)
			throws Exception {
		try {
			// Looked at under the lease: another instance may just have done the work.
			List<Shard> targets = takeRequests(waiting) ? shards.format().shards() : shards.inspect().unfinished();
			if (!targets.isEmpty()) {
				begun(build);
				logger.info(settings.label() + " is loading " + targets.size() + " of "
						+ shards.format().shards().size() + " shards from its source");
				build.run(targets, source, poll);
				succeeded(build);
			}
		}
		finally {
			try {
				control.release();
			}
			catch (RedisFailure | MismatchException ex) {
				logger.debug("The lease will run out instead", ex);
			}
		}
	}

	/** Moves the requests to a list, and returns whether one is for a full rebuild. */
	private synchronized boolean takeRequests(List<CompletableFuture<Void>> waiting) {
		boolean full = rebuild != null;
		Stream.of(rebuild, repair).filter(Objects::nonNull).forEach(waiting::add);
		rebuild = null;
		repair = null;
		return full;
	}

	private void cancelRequests() {
		List<CompletableFuture<Void>> waiting = new ArrayList<>();
		takeRequests(waiting);
		waiting.forEach((request) -> request.cancel(false));
	}

	private synchronized void begun(Build build) {
		scan = build.scan;
		if (source == null) {
			scan.cancel();
		}
	}

	private synchronized void succeeded(Build build) {
		build.scan.end();
		failuresInARow = 0;
		lastError = null;
		lastSuccess = settings.clock().instant();
		logger.info(settings.label() + " has loaded " + build.scan + " into Redis");
	}

	/** Records a failure, and returns what those who wait are to be told. */
	private synchronized Throwable failed(Build build, Throwable failure) {
		build.scan.end();
		if (build.scan.isCancelled()) {
			String message = settings.label()
					+ " gave up a build, because it was suspended or stopped or lost its lease";
			logger.info(message);
			return new CancellationException(message);
		}
		lastError = Secrets.describe(failure);
		retryAt = System.nanoTime() + Worker.backOff(++failuresInARow).toNanos();
		boolean ours = failure instanceof RedisFailure || failure instanceof MismatchException;
		logger.warn(settings.label() + " could not be loaded from its source; shards that are ready keep serving. "
				+ lastError, (failuresInARow == 1 && !ours) ? Secrets.ifHarmless(failure) : null);
		return ours ? new BloomFilterUnavailableException(settings.label() + " could not be rebuilt: " + lastError,
				false, failure) : failure;
	}

}
