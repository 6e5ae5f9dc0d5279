package dev.bloomstarter.internal.support;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * The threads of all filters of one application. A task gets a thread at once, so a hung
 * disk or source holds up nothing else, and idle threads end.
 */
public final class SharedThreads implements Executor, AutoCloseable {

	private static final int THREADS_OF_A_TEMPLATE = 4;

	// They mostly wait for the disk, which syncs several files in one go.
	private static final int JOURNAL_THREADS_OF_A_TEMPLATE = 16;

	private static final long IDLE_SECONDS = 2;

	// Takes delays and no instants, so that a step of the wall clock moves no task.
	private final ScheduledThreadPoolExecutor timer;

	private final ExecutorService pool;

	private final Executor tasks;

	private final Executor saves;

	private final Executor journals;

	public SharedThreads() {
		timer = new ScheduledThreadPoolExecutor(1, daemons("bloom-timer-"), new ThreadPoolExecutor.DiscardPolicy());
		timer.setRemoveOnCancelPolicy(true);
		pool = new ThreadPoolExecutor(0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(),
				daemons("bloom-worker-"), new ThreadPoolExecutor.DiscardPolicy());
		tasks = pool;
		saves = pool;
		journals = pool;
	}

	private SharedThreads(SharedThreads all) {
		timer = all.timer;
		pool = all.pool;
		tasks = new LimitedExecutor(pool, THREADS_OF_A_TEMPLATE);
		saves = new LimitedExecutor(pool, THREADS_OF_A_TEMPLATE);
		journals = new LimitedExecutor(pool, JOURNAL_THREADS_OF_A_TEMPLATE);
	}

	/**
	 * Returns the same threads for a template's many filters, which get a few for their
	 * saves, a few for their journals and a few for all else. It needs no closing.
	 */
	public SharedThreads limited() {
		return new SharedThreads(this);
	}

	/** Returns an executor without a template's limits, for a queue that all share. */
	public static Executor withoutLimits(Executor threads) {
		return (threads instanceof SharedThreads shared) ? shared.pool : threads;
	}

	public static ThreadFactory daemons(String prefix) {
		CustomizableThreadFactory factory = new CustomizableThreadFactory(prefix);
		factory.setDaemon(true);
		return factory;
	}

	@Override
	public void execute(Runnable task) {
		tasks.execute(task);
	}

	public Executor journals() {
		return journals;
	}

	public Executor saves() {
		return saves;
	}

	/** Returns where to run a task that somebody waits for, and that must not queue. */
	public ExecutorService unqueued() {
		return pool;
	}

	/** Runs a task that never blocks, after a delay. */
	Future<?> schedule(Duration delay, Runnable task) {
		return timer.schedule(task, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
	}

	@Override
	public void close() {
		timer.shutdownNow();
		pool.shutdown();
	}

}
