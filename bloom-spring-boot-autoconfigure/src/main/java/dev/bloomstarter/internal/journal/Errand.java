package dev.bloomstarter.internal.journal;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

import dev.bloomstarter.internal.support.Lane;

/**
 * A task that anybody may ask for. It runs in the background, one at a time, and requests
 * that wait are one.
 */
final class Errand {

	private final AtomicBoolean wanted = new AtomicBoolean();

	private final Lane lane;

	private final Runnable task;

	Errand(Executor threads, Runnable task) {
		this.lane = new Lane(threads, 1);
		this.task = task;
	}

	void request() {
		if (!wanted.get() && !wanted.getAndSet(true)) {
			lane.execute(() -> {
				wanted.set(false);
				task.run();
			});
		}
	}

}
