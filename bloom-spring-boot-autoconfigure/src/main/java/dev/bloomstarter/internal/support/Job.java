package dev.bloomstarter.internal.support;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.util.backoff.BackOff;
import org.springframework.util.backoff.BackOffExecution;
import org.springframework.util.backoff.ExponentialBackOff;

/**
 * A task that runs in the background, one run at a time: on request, on a schedule, and
 * again after a failure. Requests that wait are merged into one run.
 */
public final class Job {

	private static final Log logger = LogFactory.getLog(Job.class);

	// From half a second to the 30 seconds that are Spring's default.
	private static final BackOff BACK_OFF = new ExponentialBackOff(500, 2);

	private final SharedThreads threads;

	private final Executor executor;

	private final Runnable task;

	private volatile Tally tally = new Tally(0, 0, 0, null);

	// The rest is guarded by this object. A stop cancels the timers, or they would keep a
	// deleted filter on the heap until due.
	private final List<Future<?>> timers = new ArrayList<>();

	// Stands for the time from one start to the next stop.
	private @Nullable Object started;

	private @Nullable CompletableFuture<Void> requested;

	private boolean busy;

	private @Nullable CompletableFuture<Void> running;

	private @Nullable BackOffExecution backOff;

	private @Nullable Object retry;

	public Job(SharedThreads threads, Executor executor, Runnable task) {
		this.threads = threads;
		this.executor = executor;
		this.task = task;
	}

	public synchronized void start() {
		started = new Object();
	}

	/** Drops the runs that have not begun. The job can be started again. */
	public synchronized void stop() {
		started = null;
		retry = null;
		timers.forEach((timer) -> timer.cancel(false));
		timers.clear();
		CompletableFuture<Void> dropped = takeRequest();
		if (dropped != null) {
			dropped.complete(null);
		}
	}

	public synchronized boolean isStarted() {
		return started != null;
	}

	/**
	 * Asks for a run that begins after this call.
	 * @return completes when that run has ended, or has been dropped by a stop
	 */
	public synchronized CompletableFuture<Void> request() {
		runSoon();
		return (requested != null) ? requested : CompletableFuture.completedFuture(null);
	}

	/** Returns what completes when the run that is under way has ended, if one is. */
	public synchronized CompletableFuture<Void> underWay() {
		return (running != null) ? running : CompletableFuture.completedFuture(null);
	}

	public synchronized boolean isIdle() {
		return !busy;
	}

	public synchronized void runSoon() {
		if (started != null && requested == null) {
			requested = new CompletableFuture<>();
			dispatch();
		}
	}

	public synchronized void runAfter(Duration delay) {
		after(started, delay, this::runSoon);
	}

	/** Runs it again and again, with that pause before each run. */
	public void every(Duration pause) {
		every(() -> pause);
	}

	/** Likewise, with a pause that is asked for anew after each run. */
	public synchronized void every(Supplier<Duration> pause) {
		repeat(started, pause);
	}

	/** Runs it at the times that a function gives, each from the time before. */
	public void at(UnaryOperator<Instant> next, Clock clock) {
		AtomicReference<Instant> due = new AtomicReference<>(Instant.MIN);
		every(() -> {
			// A timer that fires a little early must not meet the same time again.
			Instant from = Collections.max(List.of(clock.instant(), Objects.requireNonNull(due.get())));
			due.set(next.apply(from));
			return Duration.between(from, due.get());
		});
	}

	@SuppressWarnings("FutureReturnValueIgnored")
	private void repeat(@Nullable Object during, Supplier<Duration> pause) {
		after(during, pause.get(), () -> request().thenRun(() -> repeat(during, pause)));
	}

	private synchronized void after(@Nullable Object during, Duration delay, Runnable action) {
		if (during != null && during.equals(started)) {
			timers.removeIf(Future::isDone);
			timers.add(threads.schedule(delay, action));
		}
	}

	private synchronized void dispatch() {
		if (!busy && requested != null) {
			busy = true;
			executor.execute(this::run);
		}
	}

	private void run() {
		CompletableFuture<Void> served;
		synchronized (this) {
			served = takeRequest();
			running = served;
		}
		try {
			if (served != null) {
				task.run();
			}
		}
		catch (RuntimeException | Error ex) {
			logger.error("Unexpected failure of a Bloom filter's background task: " + Secrets.describe(ex),
					Secrets.ifHarmless(ex));
		}
		finally {
			synchronized (this) {
				busy = false;
				running = null;
				dispatch();
			}
			if (served != null) {
				served.complete(null);
			}
		}
	}

	private synchronized @Nullable CompletableFuture<Void> takeRequest() {
		CompletableFuture<Void> taken = requested;
		requested = null;
		return taken;
	}

	/** Counts a failure, and has the task run again after a pause that grows. */
	public synchronized Tally failed(String error) {
		tally = new Tally(tally.successes, tally.failures + 1, tally.failuresInARow + 1, error);
		if (started != null && retry == null) {
			Object mine = new Object();
			retry = mine;
			backOff = (backOff != null) ? backOff : BACK_OFF.start();
			after(started, Duration.ofMillis(backOff.nextBackOff()), () -> retry(mine));
		}
		return tally;
	}

	private synchronized void retry(Object due) {
		if (due.equals(retry)) {
			retry = null;
			runSoon();
		}
	}

	public synchronized void succeeded() {
		tally = new Tally(tally.successes + 1, tally.failures, 0, null);
		forgetFailure();
	}

	/** Ends the retries, since nothing is left to do. */
	public synchronized void forgetFailure() {
		tally = new Tally(tally.successes, tally.failures, 0, null);
		backOff = null;
		retry = null;
	}

	/** Returns whether a failed run is waiting for its retry. */
	public synchronized boolean isBackingOff() {
		return retry != null;
	}

	public Tally tally() {
		return tally;
	}

	/**
	 * How the runs have gone.
	 *
	 * @param error why the latest one failed, if it did
	 */
	public record Tally(long successes, long failures, int failuresInARow, @Nullable String error) {
	}

}
