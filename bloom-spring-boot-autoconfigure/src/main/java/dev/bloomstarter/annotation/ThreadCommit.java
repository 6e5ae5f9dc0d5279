package dev.bloomstarter.annotation;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The transaction that is bound to this thread. Safe to call without spring-tx. */
final class ThreadCommit {

	private ThreadCommit() {
	}

	static boolean isOnThisThread() {
		return Libraries.TRANSACTIONS && TransactionSynchronizationManager.isActualTransactionActive();
	}

	static PendingCommit current() {
		return isOnThisThread() ? Listener.current() : PendingCommit.NONE;
	}

	private static final class Listener implements TransactionSynchronization {

		private final AtomicLong savepointRollbacks = new AtomicLong();

		// Not the thread itself, whose later calls are no part of an asynchronous one.
		private final PendingCommit transaction = new PendingCommit(List.of(Thread.currentThread()), false,
				savepointRollbacks::get);

		static PendingCommit current() {
			if (!TransactionSynchronizationManager.isSynchronizationActive()) {
				return PendingCommit.UNSEEN;
			}
			for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
				if (each instanceof Listener found) {
					return found.transaction;
				}
			}
			Listener listener = new Listener();
			TransactionSynchronizationManager.registerSynchronization(listener);
			return listener.transaction;
		}

		// Before the application's listeners, which would keep keys from other calls.
		@Override
		public int getOrder() {
			return Ordered.HIGHEST_PRECEDENCE + 1;
		}

		@Override
		public void savepointRollback(Object savepoint) {
			savepointRollbacks.incrementAndGet();
		}

		@Override
		public void afterCompletion(int status) {
			transaction.end(status == STATUS_COMMITTED).join();
		}

	}

}
