package dev.bloomstarter.internal.tx;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Follows the transaction that is bound to a thread. Needs spring-tx. */
final class ThreadSynchronization implements TransactionSynchronization {

	private final Transaction transaction = new Transaction(Thread.currentThread(),
			TransactionSynchronizationManager.isActualTransactionActive(),
			TransactionSynchronizationManager.isCurrentTransactionReadOnly());

	// JTA may complete it on another thread, which cannot unbind it.
	private volatile boolean completed;

	private volatile boolean brokerIsToCommit;

	private ThreadSynchronization() {
	}

	/** To be called only while synchronization is active. */
	static Transaction transaction() {
		if (TransactionSynchronizationManager
			.getResource(ThreadSynchronization.class) instanceof ThreadSynchronization bound && !bound.completed) {
			return bound.transaction;
		}
		ThreadSynchronization created = new ThreadSynchronization();
		created.resume();
		TransactionSynchronizationManager.registerSynchronization(created);
		return created.transaction;
	}

	static void await(CompletableFuture<?> actions) {
		try {
			actions.join();
		}
		catch (CompletionException ex) {
			throw (ex.getCause() instanceof RuntimeException cause) ? cause : ex;
		}
	}

	// Before the application's callbacks, which may wait for a rebuild or for a key.
	@Override
	public int getOrder() {
		return Ordered.HIGHEST_PRECEDENCE;
	}

	@Override
	public void suspend() {
		if (equals(TransactionSynchronizationManager.getResource(ThreadSynchronization.class))) {
			TransactionSynchronizationManager.unbindResource(ThreadSynchronization.class);
		}
	}

	@Override
	public void resume() {
		TransactionSynchronizationManager.unbindResourceIfPossible(ThreadSynchronization.class);
		TransactionSynchronizationManager.bindResource(ThreadSynchronization.class, this);
	}

	@Override
	public void savepoint(Object savepoint) {
		transaction.savepoint(savepoint);
	}

	@Override
	public void savepointRollback(Object savepoint) {
		await(transaction.rollBackTo(savepoint));
	}

	@Override
	public void beforeCommit(boolean readOnly) {
		await(transaction.prepareCommit());
		// A broker commits in its afterCommit. Spring reports a commit though that fails,
		// and only leaves out the later callbacks.
		if (Brokers.haveTransaction()) {
			brokerIsToCommit = true;
			TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
				@Override
				public void afterCommit() {
					brokerIsToCommit = false;
				}
			});
		}
	}

	@Override
	public void afterCommit() {
		await(transaction.end(false));
	}

	@Override
	public void afterCompletion(int status) {
		completed = true;
		suspend();
		await(transaction.complete(status == STATUS_COMMITTED && !brokerIsToCommit, status == STATUS_ROLLED_BACK));
	}

}
