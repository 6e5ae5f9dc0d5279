package dev.bloomstarter.internal.support;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/** Runs at most so many tasks at once. The others queue, and hold no thread. */
public final class LimitedExecutor implements Executor {

	private final Queue<Runnable> waiting = new ArrayDeque<>();

	private final Executor threads;

	private int free;

	public LimitedExecutor(Executor threads, int width) {
		this.threads = threads;
		this.free = width;
	}

	@Override
	public synchronized void execute(Runnable task) {
		waiting.add(task);
		admit(0);
	}

	private synchronized void admit(int finished) {
		for (free += finished; free > 0 && !waiting.isEmpty(); free--) {
			Runnable task = waiting.remove();
			threads.execute(() -> {
				try {
					task.run();
				}
				finally {
					admit(1);
				}
			});
		}
	}

}
