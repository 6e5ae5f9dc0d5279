package dev.bloomstarter.internal.tx;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

/** What one call does in a transaction. The call may end before that does, or after. */
public final class Work {

	private final Transaction transaction;

	private final long reactiveRollbacksBefore;

	// The rest is guarded by this object.
	private final List<Function<Result, CompletableFuture<?>>> waiting = new ArrayList<>(1);

	private @Nullable Result result;

	Work(Transaction transaction, @Nullable Result result) {
		this.transaction = transaction;
		this.result = result;
		reactiveRollbacksBefore = transaction.isReactive() ? SavepointRollbacks.count() : 0;
	}

	/** Returns whether it will be committed if that transaction is. */
	public synchronized boolean standsIn(Transaction other) {
		return transaction.equals(other) && result == null && !mayBeUndone();
	}

	/** Returns whether it is committed, or will be if those transactions are. */
	public synchronized boolean standsInAny(List<Transaction> others) {
		return (result == null) ? others.stream().anyMatch(this::standsIn) : result != Result.UNDONE;
	}

	/**
	 * Tells an action whether all of the work stands, once that is known, as
	 * {@link #whenSettled} does.
	 */
	public static CompletableFuture<?> whenAllSettled(List<Work> work, Function<Boolean, CompletableFuture<?>> action) {
		return work.isEmpty() ? action.apply(true)
				: work.get(0)
					.whenSettled((result) -> (result == Result.UNDONE) ? action.apply(false)
							: whenAllSettled(work.subList(1, work.size()), action));
	}

	private boolean mayBeUndone() {
		return transaction.isReactive() && SavepointRollbacks.count() != reactiveRollbacksBefore;
	}

	/**
	 * Tells an action the result, once that is known.
	 * @return the action's future if that is now; otherwise the transaction awaits it
	 */
	public CompletableFuture<?> whenSettled(Function<Result, CompletableFuture<?>> action) {
		Result known;
		synchronized (this) {
			known = result;
			if (known == null) {
				waiting.add(action);
				return Transaction.DONE;
			}
		}
		return action.apply(known);
	}

	CompletableFuture<?> settle(Result ofTransaction) {
		Result own = mayBeUndone() ? Result.UNDONE : ofTransaction;
		List<Function<Result, CompletableFuture<?>>> actions;
		synchronized (this) {
			result = own;
			actions = List.copyOf(waiting);
			waiting.clear();
		}
		return CompletableFuture
			.allOf(actions.stream().map((action) -> action.apply(own)).toArray(CompletableFuture[]::new));
	}

	/** What became of the work. */
	public enum Result {

		/** Also where there is no transaction. */
		COMMITTED,

		/** It was rolled back, or may have been. */
		UNDONE,

		/** It came after its transaction's commit, or the manager reports nothing. */
		UNSEEN

	}

}
