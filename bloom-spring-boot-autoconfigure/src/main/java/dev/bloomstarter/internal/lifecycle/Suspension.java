package dev.bloomstarter.internal.lifecycle;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

import dev.bloomstarter.internal.support.Interrupts;

/** Suspends and resumes a filter, one operation at a time. */
final class Suspension {

	private final String label;

	private final LoadTarget target;

	private final Runnable cancelLoad;

	private final Supplier<CompletableFuture<Void>> requestLoad;

	private final AtomicInteger suspensions = new AtomicInteger();

	Suspension(String label, LoadTarget target, Runnable cancelLoad, Supplier<CompletableFuture<Void>> requestLoad) {
		this.label = label;
		this.target = target;
		this.cancelLoad = cancelLoad;
		this.requestLoad = requestLoad;
	}

	void suspend() {
		operate(() -> {
			suspensions.incrementAndGet();
			target.suspend();
			cancelLoad.run();
			return true;
		});
	}

	// A scan that began inside the import's transaction would not see its rows.
	CompletableFuture<Void> resume() {
		if (Transactions.PRESENT && AfterTransaction.isPossible()) {
			checkSuspended();
			int ended = suspensions.get();
			// A later suspension is another import's, which this resume must not end.
			return AfterTransaction.run(label, () -> operate(() -> (suspensions.get() == ended) ? resumeNow()
					: CompletableFuture.failedFuture(new CancellationException(label + " was suspended again"))));
		}
		return operate(this::resumeNow);
	}

	private CompletableFuture<Void> resumeNow() {
		checkSuspended();
		target.resume();
		return requestLoad.get();
	}

	private void checkSuspended() {
		if (!target.isSuspended()) {
			throw new IllegalStateException(label + " cannot be resumed: it is not suspended.");
		}
	}

	private synchronized <T> T operate(Supplier<T> operation) {
		return Interrupts.setAside(operation);
	}

}
