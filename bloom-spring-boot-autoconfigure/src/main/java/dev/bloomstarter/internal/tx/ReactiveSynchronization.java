package dev.bloomstarter.internal.tx;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

import org.springframework.core.Ordered;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;

/** Follows a reactive transaction, such as R2DBC's. Needs spring-tx and Reactor. */
public final class ReactiveSynchronization implements TransactionSynchronization, Ordered {

	private final Transaction transaction;

	private ReactiveSynchronization(TransactionContext context, boolean readOnly) {
		transaction = new Transaction(context, true, readOnly);
	}

	/** Returns a subscriber's transaction, but never a suspended one. */
	public static @Nullable Transaction transaction(ContextView subscriber) {
		TransactionContext context = subscriber.getOrDefault(TransactionContext.class, null);
		if (context == null) {
			return null;
		}
		TransactionSynchronizationManager manager = new TransactionSynchronizationManager(context);
		// One transaction's calls may run side by side.
		synchronized (context) {
			if (!manager.isActualTransactionActive()) {
				return null;
			}
			if (!manager.isSynchronizationActive()) {
				return Transaction.UNSEEN;
			}
			for (TransactionSynchronization each : manager.getSynchronizations()) {
				if (each instanceof ReactiveSynchronization found) {
					return found.transaction;
				}
			}
			ReactiveSynchronization created = new ReactiveSynchronization(context,
					manager.isCurrentTransactionReadOnly());
			manager.registerSynchronization(created);
			return created.transaction;
		}
	}

	// Before the application's callbacks, which may wait for a rebuild or for a key.
	@Override
	public int getOrder() {
		return Ordered.HIGHEST_PRECEDENCE;
	}

	@Override
	public Mono<Void> beforeCommit(boolean readOnly) {
		return await(transaction::prepareCommit);
	}

	@Override
	public Mono<Void> afterCommit() {
		return await(() -> transaction.end(false));
	}

	@Override
	public Mono<Void> afterCompletion(int status) {
		return await(() -> transaction.complete(status == STATUS_COMMITTED, status == STATUS_ROLLED_BACK));
	}

	// Never cancelled: actions that have begun run to their end.
	private static Mono<Void> await(Supplier<CompletableFuture<?>> actions) {
		return Mono.fromFuture(actions::get, true).then();
	}

}
