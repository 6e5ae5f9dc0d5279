package dev.bloomstarter.memory;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

import static org.awaitility.Awaitility.await;

/** Work on a thread of its own, which a test can watch. */
record Task<T>(Thread thread, Future<T> future) {

	static <T> Task<T> start(Callable<T> work) {
		FutureTask<T> future = new FutureTask<>(work);
		Thread thread = new Thread(future);
		thread.setDaemon(true);
		thread.start();
		return new Task<>(thread, future);
	}

	/** Runs the work on several threads that start together. */
	static <T> List<Task<T>> race(int threads, Callable<T> work) {
		CyclicBarrier start = new CyclicBarrier(threads);
		return IntStream.range(0, threads).mapToObj((index) -> start(() -> {
			start.await();
			return work.call();
		})).toList();
	}

	T result() throws Exception {
		return future.get(60, TimeUnit.SECONDS);
	}

	boolean isDone() {
		return future.isDone();
	}

	/** Waits until the thread is parked with no timeout, and so uses no processor. */
	Task<T> parked() {
		await().pollInterval(Duration.ofMillis(2)).until(() -> thread.getState() == Thread.State.WAITING);
		return this;
	}

}
