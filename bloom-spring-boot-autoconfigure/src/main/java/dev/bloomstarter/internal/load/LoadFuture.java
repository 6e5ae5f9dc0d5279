package dev.bloomstarter.internal.load;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/**
 * The outcome of a load. It refuses a wait that could never end, as does every stage that
 * is derived from it.
 *
 * @param <T> the result of a stage
 */
final class LoadFuture<T> extends CompletableFuture<T> {

	private final String label;

	private final BooleanSupplier waitsForThisThread;

	LoadFuture(String label, BooleanSupplier waitsForThisThread) {
		this.label = label;
		this.waitsForThisThread = waitsForThisThread;
	}

	/** Ends as another future does. */
	@SuppressWarnings("FutureReturnValueIgnored")
	void follow(CompletableFuture<T> other) {
		other.whenComplete((result, failure) -> {
			if (failure == null) {
				complete(result);
			}
			else {
				completeExceptionally(failure);
			}
		});

	}

	@Override
	public T join() {
		checkCanEnd();
		return super.join();
	}

	@Override
	public T get() throws InterruptedException, ExecutionException {
		checkCanEnd();
		return super.get();
	}

	@Override
	public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
		checkCanEnd();
		return super.get(timeout, unit);
	}

	@Override
	public <U> CompletableFuture<U> newIncompleteFuture() {
		return new LoadFuture<>(label, waitsForThisThread);
	}

	private void checkCanEnd() {
		if (!isDone() && waitsForThisThread.getAsBoolean()) {
			throw new IllegalStateException(label + " is rebuilt only once this thread's transaction has ended, "
					+ "so that the scan sees its rows. Wait for it after the transaction.");
		}
	}

}
