package dev.bloomstarter.internal.lifecycle;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Has a Spring transaction's adds written again before it commits, if other instances'
 * scans may no longer find them in the journal.
 *
 * @param <T> the adds of one call
 */
public final class LongTransactions<T> {

	private final long longNanos;

	private final LongSupplier epoch;

	private final Consumer<T> writeAgain;

	/**
	 * Creates it.
	 * @param kept how long the journal keeps an entry
	 * @param epoch changes whenever the journal may have lost entries
	 */
	public LongTransactions(Duration kept, LongSupplier epoch, Consumer<T> writeAgain) {
		this.longNanos = TimeUnit.NANOSECONDS.convert(kept.dividedBy(2));
		this.epoch = epoch;
		this.writeAgain = writeAgain;
	}

	/** Is called before the adds are first written. */
	public void record(T adds) {
		if (Transactions.PRESENT) {
			Open.record(this, adds);
		}
	}

	/** Loaded only where spring-tx is. */
	private static final class Open<T> implements TransactionSynchronization {

		private final LongTransactions<T> owner;

		private final long since = System.nanoTime();

		private final long epoch;

		private final List<T> adds = new ArrayList<>();

		Open(LongTransactions<T> owner) {
			this.owner = owner;
			this.epoch = owner.epoch.getAsLong();
		}

		@SuppressWarnings("unchecked")
		static <T> void record(LongTransactions<T> owner, T adds) {
			if (!TransactionSynchronizationManager.isSynchronizationActive()) {
				return;
			}
			Open<T> open = (Open<T>) TransactionSynchronizationManager.getResource(owner);
			if (open == null) {
				open = new Open<>(owner);
				open.resume();
				TransactionSynchronizationManager.registerSynchronization(open);
			}
			open.adds.add(adds);
		}

		@Override
		public void suspend() {
			TransactionSynchronizationManager.unbindResourceIfPossible(owner);
		}

		@Override
		public void resume() {
			TransactionSynchronizationManager.bindResource(owner, this);
		}

		@Override
		public void beforeCommit(boolean readOnly) {
			if (System.nanoTime() - since >= owner.longNanos || epoch != owner.epoch.getAsLong()) {
				adds.forEach(owner.writeAgain);
			}
		}

		@Override
		public void afterCompletion(int status) {
			suspend();
		}

	}

}
