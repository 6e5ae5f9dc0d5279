package dev.bloomstarter.annotation;

import java.util.List;
import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.internal.core.UncommittedAdds;
import org.jspecify.annotations.Nullable;

/**
 * {@link BloomAdd} for one asynchronous call. Keys that have grown old are added again
 * before a reactive transaction commits, or without one, when the call ends.
 */
final class AsyncAdd implements AsyncAdvice {

	private final AddOperation operation;

	private final NamedFilter named;

	private final @Nullable Object[] arguments;

	private final CallScope scope;

	private final @Nullable UncommittedAdds uncommitted;

	private volatile boolean hasValue;

	AsyncAdd(AddOperation operation, @Nullable Object[] arguments, CallScope scope) {
		this.operation = operation;
		this.named = operation.filter();
		this.arguments = arguments;
		this.scope = scope;
		this.uncommitted = scope.transaction().isReactive() ? scope.transaction().addsTo(named)
				: (operation.key.usesResult() ? null : named.uncommittedAdds());
	}

	@Override
	public CompletableFuture<Boolean> admit() {
		return operation.key.usesResult() ? RUN : add(operation.key.keys(arguments, null)).thenApply((done) -> true);
	}

	@Override
	public CompletableFuture<?> emitted(Object value) {
		hasValue = true;
		return operation.key.usesResult() ? add(operation.key.keys(arguments, value)) : DONE;
	}

	// Even in memory, an add waits while writes are paused or a rebuild swaps.
	private CompletableFuture<?> add(List<Object> keys) {
		if (keys.isEmpty()) {
			return DONE;
		}
		if (uncommitted != null) {
			uncommitted.remember(keys);
		}
		return scope.run(named, () -> operation.add(keys));
	}

	@Override
	public CompletableFuture<?> completed() {
		UncommittedAdds keys = uncommitted;
		if (keys == null || scope.transaction().isReactive() || !keys.areOld()) {
			return DONE;
		}
		return PendingCommit.warningOfFailure(scope.run(named, keys::addAgain));
	}

	// Rows may have been written all the same.
	@Override
	public CompletableFuture<?> failed(Throwable failure) {
		return completed();
	}

	@Override
	public CompletableFuture<?> cancelled() {
		if (!operation.key.usesResult() || (hasValue && operation.declaration.kind() == ResultKind.ONE)) {
			return completed();
		}
		return scope.transaction()
			.beginWork()
			.whenSettled((committed) -> committed ? scope.run(named, operation::warnOfUnseenRows) : DONE);
	}

	// A client that hangs up cancels, and only a transaction takes the row back then.
	@Override
	public boolean needsOutcome() {
		return operation.key.usesResult() && !scope.transaction().isReactive();
	}

}
