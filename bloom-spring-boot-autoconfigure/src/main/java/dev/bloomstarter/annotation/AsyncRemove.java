package dev.bloomstarter.annotation;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

/**
 * {@link BloomRemove} for one asynchronous call, which must complete to remove anything.
 */
final class AsyncRemove implements AsyncAdvice {

	private final RemoveOperation operation;

	private final @Nullable Object[] arguments;

	private final CallScope scope;

	private final PendingCommit.Work work;

	private final List<Object> keys;

	private long deleted;

	AsyncRemove(RemoveOperation operation, @Nullable Object[] arguments, CallScope scope) {
		this.operation = operation;
		this.arguments = arguments;
		this.scope = scope;
		this.work = scope.transaction().beginWork();
		this.keys = new ArrayList<>(operation.givenKeys(arguments));
	}

	// One of many values is one row: a number may be its id.
	@Override
	public CompletableFuture<?> emitted(Object value) {
		long rows = RemoveOperation.deleted(value);
		if (rows > 0) {
			deleted += (operation.declaration.kind() == ResultKind.MANY) ? 1 : rows;
			if (operation.key.usesResult()) {
				keys.addAll(operation.key.keys(arguments, value));
			}
		}
		return DONE;
	}

	@Override
	public CompletableFuture<?> completed() {
		List<Object> gone = operation.key.usesResult() ? keys : operation.deletedOf(keys, deleted);
		if (gone.isEmpty() || scope.transaction().equals(PendingCommit.UNSEEN)) {
			return DONE;
		}
		return work
			.whenSettled((committed) -> committed ? scope.run(operation.filter(), () -> operation.remove(gone)) : DONE);
	}

}
