package dev.bloomstarter.internal.support;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * The threads of all filters of one application. A few serve any number of filters, and
 * two more are allowed for each task that takes long, so a hung disk or source holds up
 * nothing else.
 */
public final class SharedThreads implements Executor, AutoCloseable {

	private static final Log logger = LogFactory.getLog(SharedThreads.class);

	private static final int FEW = 4;

	private static final Duration SLOW = Duration.ofMillis(200);

	private static final long IDLE_SECONDS = 2;

	private final ScheduledThreadPoolExecutor timer;

	private final ThreadPoolExecutor workers;

	private final ThreadPoolExecutor unqueued;

	private final Map<Thread, Long> busySince = new ConcurrentHashMap<>();

	private final Executor unlimited;

	private final Executor tasks;

	private final Executor saves;

	public SharedThreads() {
		this.timer = new ScheduledThreadPoolExecutor(1, daemons("bloom-timer-"),
				new ThreadPoolExecutor.DiscardPolicy());
		this.workers = new ThreadPoolExecutor(FEW, FEW, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(),
				daemons("bloom-worker-"), new ThreadPoolExecutor.DiscardPolicy());
		this.unqueued = new ThreadPoolExecutor(0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS,
				new SynchronousQueue<>(), daemons("bloom-reader-"), new ThreadPoolExecutor.DiscardPolicy());
		this.unlimited = this::runOnWorker;
		this.tasks = unlimited;
		this.saves = unlimited;
		timer.setRemoveOnCancelPolicy(true);
		workers.allowCoreThreadTimeOut(true);
		replaceSlowWorkers();
	}

	private SharedThreads(SharedThreads all) {
		this.timer = all.timer;
		this.workers = all.workers;
		this.unqueued = all.unqueued;
		this.unlimited = all.unlimited;
		this.tasks = new Lane(unlimited, FEW);
		this.saves = new Lane(unlimited, FEW);
	}

	/**
	 * Returns the same threads for a crowd of filters, which get a few for their saves
	 * and a few for all else, however many of them are slow. It needs no closing.
	 */
	public SharedThreads limited() {
		return new SharedThreads(this);
	}

	/** Returns an executor without the limits of a crowd, for a queue that all share. */
	public static Executor withoutLimits(Executor threads) {
		return (threads instanceof SharedThreads shared) ? shared.unlimited : threads;
	}

	public Executor saves() {
		return saves;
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

	private void runOnWorker(Runnable task) {
		workers.execute(() -> {
			busySince.put(Thread.currentThread(), System.nanoTime());
			try {
				task.run();
			}
			catch (RuntimeException | Error ex) {
				logger.error("Unexpected failure of a Bloom filter's background task: " + Secrets.describe(ex),
						Secrets.ifHarmless(ex));
			}
			finally {
				busySince.remove(Thread.currentThread());
			}
		});
	}

	/** Returns where to run a task that somebody waits for, and that must not queue. */
	public ExecutorService unqueued() {
		return unqueued;
	}

	/** Runs a task that never blocks, after a delay. */
	@SuppressWarnings("FutureReturnValueIgnored")
	public void after(Duration delay, Runnable task) {
		schedule(delay, task);
	}

	Future<?> schedule(Duration delay, Runnable task) {
		return timer.schedule(task, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
	}

	private void replaceSlowWorkers() {
		long now = System.nanoTime();
		int size = FEW + 2 * (int) busySince.values().stream().filter((since) -> now - since > SLOW.toNanos()).count();
		// Only a lower maximum ends surplus workers: they take turns at the queue, so
		// none idles for long.
		workers.setMaximumPoolSize(Math.max(size, workers.getCorePoolSize()));
		workers.setCorePoolSize(size);
		after(SLOW.dividedBy(2), this::replaceSlowWorkers);
	}

	@Override
	public void close() {
		timer.shutdownNow();
		workers.shutdown();
		unqueued.shutdown();
	}

}
