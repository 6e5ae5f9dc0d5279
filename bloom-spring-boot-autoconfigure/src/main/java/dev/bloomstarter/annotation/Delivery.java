package dev.bloomstarter.annotation;

import java.util.function.BiConsumer;

import org.jspecify.annotations.Nullable;

/**
 * One call of a {@link BloomOnce} method, until its outcome is known. It has succeeded
 * when the call has returned and its work is committed, which happen in either order: the
 * method's own transaction ends before the call does, a caller's after it.
 */
final class Delivery {

	private final BiConsumer<Delivery, Boolean> onOutcome;

	private boolean running = true;

	private boolean returned;

	private boolean committed;

	private boolean settled;

	// Not by its type, which needs spring-tx.
	private @Nullable Object awaitedTransaction;

	/** The callback hears once whether the delivery has succeeded. */
	Delivery(BiConsumer<Delivery, Boolean> onOutcome) {
		this.onOutcome = onOutcome;
	}

	synchronized boolean isRunning() {
		return running;
	}

	/** Returns whether its work stands or falls with the caller's. */
	synchronized boolean awaitsCurrentTransaction() {
		return awaitedTransaction != null && awaitedTransaction.equals(TransactionDeliveries.current());
	}

	/** To be called inside the method's transaction, if it has one. */
	synchronized void workDone() {
		awaitedTransaction = Libraries.TRANSACTIONS ? TransactionDeliveries.enlist(this) : null;
		committed = awaitedTransaction == null;
	}

	void transactionEnded(boolean committed) {
		synchronized (this) {
			this.awaitedTransaction = null;
			this.committed = committed;
		}
		settle();
	}

	void callEnded(boolean returned) {
		synchronized (this) {
			this.running = false;
			this.returned = returned;
		}
		settle();
	}

	private void settle() {
		boolean succeeded;
		synchronized (this) {
			if (settled || running || (returned && awaitedTransaction != null)) {
				return;
			}
			settled = true;
			succeeded = returned && committed;
		}
		onOutcome.accept(this, succeeded);
	}

}
