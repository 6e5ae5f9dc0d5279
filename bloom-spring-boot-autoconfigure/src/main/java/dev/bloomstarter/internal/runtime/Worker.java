package dev.bloomstarter.internal.runtime;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A background thread of one filter's own, so that a hung disk or source holds up nothing
 * else and no scheduler of the application's is needed. It can be stopped and started
 * again.
 */
public final class Worker {

	private static final Log logger = LogFactory.getLog(Worker.class);

	private static final Duration FIRST_RETRY = Duration.ofMillis(500);

	private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);

	private final String name;

	private final Clock clock;

	private @Nullable ScheduledThreadPoolExecutor executor;

	public Worker(String name, Clock clock) {
		this.name = name;
		this.clock = clock;
	}

	/** Returns how long to wait after that many failures in a row. */
	public static Duration backOff(int failures) {
		Duration delay = FIRST_RETRY.multipliedBy(1L << Math.min(failures - 1, 16));
		return (delay.compareTo(LONGEST_RETRY) < 0) ? delay : LONGEST_RETRY;
	}

	public synchronized void start() {
		executor = new ScheduledThreadPoolExecutor(1, (task) -> {
			Thread thread = new Thread(task, name);
			thread.setDaemon(true);
			return thread;
		});
		executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
	}

	/** Runs a task after a delay, unless the worker is stopped now or by then. */
	public void after(Duration delay, Runnable task) {
		schedule(current(), delay, task);
	}

	/** Runs a task at a schedule's times until the worker is stopped. */
	public void repeat(Schedule schedule, Runnable task) {
		repeat(current(), schedule, clock.instant(), task);
	}

	/**
	 * Drops what is scheduled, and waits a while for a running task.
	 * @param interrupt whether to interrupt that task if it is still running then
	 */
	public void stop(Duration patience, boolean interrupt) {
		ScheduledThreadPoolExecutor stopped;
		synchronized (this) {
			stopped = executor;
			executor = null;
		}
		if (stopped == null) {
			return;
		}
		stopped.shutdown();
		try {
			if (!stopped.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS) && interrupt) {
				stopped.shutdownNow();
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	private synchronized @Nullable ScheduledThreadPoolExecutor current() {
		return executor;
	}

	private void repeat(@Nullable ScheduledThreadPoolExecutor on, Schedule schedule, Instant after, Runnable task) {
		Instant due = schedule.next(after);
		schedule(on, Duration.between(after, due), () -> {
			try {
				task.run();
			}
			finally {
				// A timer that fires a little early must not meet the same time again.
				Instant now = clock.instant();
				repeat(on, schedule, now.isAfter(due) ? now : due, task);
			}
		});
	}

	@SuppressWarnings({ "FutureReturnValueIgnored", "ReferenceEquality" })
	private synchronized void schedule(@Nullable ScheduledThreadPoolExecutor on, Duration delay, Runnable task) {
		if (on != null && on == executor) {
			on.schedule(() -> {
				try {
					task.run();
				}
				catch (RuntimeException | Error ex) {
					logger.error("Unexpected failure in " + name, ex);
				}
			}, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
		}
	}

}
