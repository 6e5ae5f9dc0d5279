package dev.bloomstarter.internal.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

import dev.bloomstarter.internal.redis.RedisFailure;

/**
 * Lets concurrent callers share round trips. Whoever finds nobody at work serves all who
 * wait, so a caller that is alone hands nothing to another thread.
 */
final class GroupCommit {

	private final ReentrantLock turn = new ReentrantLock();

	private final Queue<Request> waiting = new ConcurrentLinkedQueue<>();

	private final Consumer<List<Request>> exchange;

	GroupCommit(Consumer<List<Request>> exchange) {
		this.exchange = exchange;
	}

	/** Returns when an exchange that began after this call has served the request. */
	void serve(Request request) {
		waiting.add(request);
		// The wait is short, so an interrupt is kept for later.
		boolean interrupted = false;
		while (!request.done) {
			if (turn.tryLock()) {
				try {
					if (!request.done) {
						serveNext();
					}
				}
				finally {
					pass();
				}
			}
			else {
				LockSupport.park(this);
				interrupted |= Thread.interrupted();
			}
		}
		if (interrupted) {
			Thread.currentThread().interrupt();
		}
	}

	void betweenExchanges(Runnable task) {
		turn.lock();
		try {
			task.run();
		}
		finally {
			pass();
		}
	}

	private void pass() {
		turn.unlock();
		Request next = waiting.peek();
		if (next != null) {
			LockSupport.unpark(next.caller);
		}
	}

	private void serveNext() {
		List<Request> batch = takeBatch();
		RuntimeException failure = null;
		try {
			exchange.accept(batch);
		}
		catch (RedisFailure.Silence ex) {
			failure = ex;
			// Or each batch would wait out a time-out of its own.
			for (Request next = waiting.poll(); next != null; next = waiting.poll()) {
				batch.add(next);
			}
		}
		catch (RuntimeException | Error ex) {
			failure = (ex instanceof RuntimeException known) ? known : new IllegalStateException(ex);
		}
		for (Request request : batch) {
			request.failure = failure;
			request.done = true;
			if (!request.caller.equals(Thread.currentThread())) {
				LockSupport.unpark(request.caller);
			}
		}
	}

	private List<Request> takeBatch() {
		List<Request> batch = new ArrayList<>();
		Request first = waiting.element();
		int keys = 0;
		for (Request next = first; next != null && next.isOfOneKindWith(first)
				&& keys + next.size() <= ChangeBatch.MAX_KEYS; next = waiting.peek()) {
			keys += next.size();
			batch.add(waiting.remove());
		}
		return batch;
	}

}
