package dev.bloomstarter.internal.support;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

import org.jspecify.annotations.Nullable;

/**
 * Runs one job's tasks on the shared threads, one at a time. A stop drops those that have
 * not begun, and it can be started again.
 */
public final class Worker {

	private static final Duration FIRST_RETRY = Duration.ofMillis(500);

	private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);

	private final SharedThreads threads;

	private final Lane lane;

	// Cancelled by a stop, or they would keep a deleted filter on the heap until due.
	private final List<Future<?>> timers = new ArrayList<>();

	// Stands for the time from one start to the next stop.
	private volatile @Nullable Object run;

	public Worker(SharedThreads threads, Executor executor) {
		this.threads = threads;
		this.lane = new Lane(executor, 1);
	}

	/** Returns how long to wait after that many failures in a row. */
	public static Duration backOff(int failures) {
		Duration delay = FIRST_RETRY.multipliedBy(1L << Math.min(failures - 1, 16));
		return (delay.compareTo(LONGEST_RETRY) < 0) ? delay : LONGEST_RETRY;
	}

	public void start() {
		run = new Object();
	}

	public synchronized void stop() {
		run = null;
		timers.forEach((timer) -> timer.cancel(false));
		timers.clear();
	}

	public void execute(Runnable task) {
		execute(run, task);
	}

	public void after(Duration delay, Runnable task) {
		after(run, delay, task);
	}

	/** Runs a task again and again, with a pause that no clock can change. */
	public void repeat(Duration pause, Runnable task) {
		repeat(run, () -> pause, task);
	}

	/** Runs a task at the times that a function gives, each from the time before. */
	public void repeat(UnaryOperator<Instant> next, Clock clock, Runnable task) {
		AtomicReference<Instant> due = new AtomicReference<>(Instant.MIN);
		repeat(run, () -> {
			// A timer that fires a little early must not meet the same time again.
			Instant from = Collections.max(List.of(clock.instant(), Objects.requireNonNull(due.get())));
			due.set(next.apply(from));
			return Duration.between(from, due.get());
		}, task);
	}

	private void repeat(@Nullable Object during, Supplier<Duration> pause, Runnable task) {
		after(during, pause.get(), () -> {
			try {
				task.run();
			}
			finally {
				repeat(during, pause, task);
			}
		});
	}

	private synchronized void after(@Nullable Object during, Duration delay, Runnable task) {
		if (during != null && during.equals(run)) {
			timers.removeIf(Future::isDone);
			timers.add(threads.schedule(delay, () -> execute(during, task)));
		}
	}

	private void execute(@Nullable Object during, Runnable task) {
		if (during != null && during.equals(run)) {
			lane.execute(() -> {
				if (during.equals(run)) {
					task.run();
				}
			});
		}
	}

}
