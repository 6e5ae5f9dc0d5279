package dev.bloomstarter.internal.tx;

import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** A Spring transaction, as the filters see it. Safe to call without spring-tx. */
public final class Transaction {

	private static final boolean PRESENT = ClassUtils.isPresent(
			"org.springframework.transaction.support.TransactionSynchronizationManager",
			Transaction.class.getClassLoader());

	private final Thread owner = Thread.currentThread();

	private final List<Runnable> beforeCommit = new ArrayList<>();

	private final List<Runnable> afterEnd = new ArrayList<>();

	private Transaction() {
	}

	/** Returns this thread's transaction, but never a suspended one. */
	public static @Nullable Transaction onThisThread() {
		return (PRESENT && TransactionSynchronizationManager.isSynchronizationActive()) ? ThreadBinding.current()
				: null;
	}

	/** Returns whether this thread must go on for the transaction to end. */
	public boolean needsThisThread() {
		return this.owner.equals(Thread.currentThread());
	}

	public boolean isActual() {
		return TransactionSynchronizationManager.isActualTransactionActive();
	}

	/** Runs an action before the commit. If it throws, the transaction rolls back. */
	public void beforeCommit(Runnable action) {
		this.beforeCommit.add(action);
	}

	/** Runs an action after the commit or the rollback. */
	public void afterEnd(Runnable action) {
		this.afterEnd.add(action);
	}

	/** Loaded only where spring-tx is. */
	private static final class ThreadBinding implements TransactionSynchronization {

		private final Transaction transaction = new Transaction();

		static Transaction current() {
			if (TransactionSynchronizationManager.getResource(ThreadBinding.class) instanceof ThreadBinding bound) {
				return bound.transaction;
			}
			ThreadBinding binding = new ThreadBinding();
			binding.resume();
			TransactionSynchronizationManager.registerSynchronization(binding);
			return binding.transaction;
		}

		// Before the application's callbacks, which may wait for a rebuild.
		@Override
		public int getOrder() {
			return Ordered.HIGHEST_PRECEDENCE;
		}

		@Override
		public void suspend() {
			TransactionSynchronizationManager.unbindResourceIfPossible(ThreadBinding.class);
		}

		@Override
		public void resume() {
			TransactionSynchronizationManager.bindResource(ThreadBinding.class, this);
		}

		@Override
		public void beforeCommit(boolean readOnly) {
			List.copyOf(this.transaction.beforeCommit).forEach(Runnable::run);
		}

		@Override
		public void afterCompletion(int status) {
			suspend();
			this.transaction.afterEnd.forEach(Runnable::run);
		}

	}

}
