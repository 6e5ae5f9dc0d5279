package dev.bloomstarter.annotation;

import java.util.concurrent.CompletableFuture;

import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;

/** Follows a reactive transaction, such as R2DBC's. Needs spring-tx and Reactor. */
final class ReactiveCommit implements TransactionSynchronization {

	private final PendingCommit transaction;

	private ReactiveCommit(TransactionContext context) {
		this.transaction = new PendingCommit(context, true, SavepointRollbacks::count);
	}

	/** Returns a subscriber's transaction, but never a suspended one. */
	static PendingCommit of(ContextView subscriber) {
		return subscriber.<TransactionContext>getOrEmpty(TransactionContext.class)
			.map(ReactiveCommit::of)
			.orElse(PendingCommit.NONE);
	}

	private static PendingCommit of(TransactionContext context) {
		TransactionSynchronizationManager manager = new TransactionSynchronizationManager(context);
		// One transaction's calls may run side by side.
		synchronized (context) {
			if (!manager.isActualTransactionActive()) {
				return PendingCommit.NONE;
			}
			if (!manager.isSynchronizationActive()) {
				return PendingCommit.UNSEEN;
			}
			for (TransactionSynchronization each : manager.getSynchronizations()) {
				if (each instanceof ReactiveCommit found) {
					return found.transaction;
				}
			}
			ReactiveCommit listener = new ReactiveCommit(context);
			manager.registerSynchronization(listener);
			return listener.transaction;
		}
	}

	// A failure here rolls the transaction back.
	@Override
	public Mono<Void> beforeCommit(boolean readOnly) {
		return Mono.fromFuture(transaction::addOldKeysAgain, true).then();
	}

	@Override
	public Mono<Void> afterCompletion(int status) {
		return Mono.fromFuture(() -> end(status), true).then();
	}

	// The commit itself may have outlasted the grace period.
	private CompletableFuture<?> end(int status) {
		CompletableFuture<?> added = (status == STATUS_ROLLED_BACK) ? AsyncAdvice.DONE
				: PendingCommit.warningOfFailure(transaction.addOldKeysAgain());
		return added.thenCompose((done) -> transaction.end(status == STATUS_COMMITTED));
	}

}
