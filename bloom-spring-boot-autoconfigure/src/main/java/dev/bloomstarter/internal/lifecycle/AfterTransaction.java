package dev.bloomstarter.internal.lifecycle;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A load that begins when its caller's transaction has ended. Needs spring-tx. */
final class AfterTransaction implements TransactionSynchronization {

	private final Thread owner = Thread.currentThread();

	private final Outcome<Void> outcome = new Outcome<>();

	private final String label;

	private final Supplier<CompletableFuture<Void>> load;

	private volatile boolean ended;

	private AfterTransaction(String label, Supplier<CompletableFuture<Void>> load) {
		this.label = label;
		this.load = load;
	}

	static boolean isPossible() {
		return TransactionSynchronizationManager.isSynchronizationActive()
				&& TransactionSynchronizationManager.isActualTransactionActive();
	}

	static CompletableFuture<Void> run(String label, Supplier<CompletableFuture<Void>> load) {
		AfterTransaction deferred = new AfterTransaction(label, load);
		TransactionSynchronizationManager.registerSynchronization(deferred);
		return deferred.outcome;
	}

	// Before the application's own callbacks, which may wait for the outcome.
	@Override
	public int getOrder() {
		return Ordered.HIGHEST_PRECEDENCE + 1;
	}

	@Override
	@SuppressWarnings("FutureReturnValueIgnored")
	public void afterCompletion(int status) {
		ended = true;
		try {
			load.get().whenComplete((result, failure) -> {
				if (failure == null) {
					outcome.complete(null);
				}
				else {
					outcome.completeExceptionally(failure);
				}
			});
		}
		catch (RuntimeException ex) {
			outcome.completeExceptionally(ex);
			throw ex;
		}
	}

	/**
	 * Refuses a wait that could never end, as does every stage that is derived from it.
	 */
	private final class Outcome<T> extends CompletableFuture<T> {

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
			return new Outcome<>();
		}

		private void checkCanEnd() {
			if (!ended && !isDone() && owner.equals(Thread.currentThread())) {
				throw new IllegalStateException(label + " is rebuilt only once this thread's transaction has ended, "
						+ "so that the scan sees its rows. Wait for it after the transaction.");
			}
		}

	}

}
