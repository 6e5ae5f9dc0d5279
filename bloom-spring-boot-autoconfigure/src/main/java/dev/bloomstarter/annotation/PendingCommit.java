package dev.bloomstarter.annotation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.core.UncommittedAdds;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A transaction as asynchronous calls see it. They may end before it does, or after. */
final class PendingCommit {

	private static final Log logger = LogFactory.getLog(PendingCommit.class);

	/** No transaction: work is committed as it is done. */
	static final PendingCommit NONE = ended();

	/** A transaction that is over, or that tells nobody of its end. */
	static final PendingCommit UNSEEN = ended();

	private final Object owner;

	private final boolean reactive;

	private final LongSupplier savepointRollbacks;

	private final Map<BloomFilter, Adds> adds = new ConcurrentHashMap<>();

	// The rest is guarded by this object.
	private final List<Supplier<CompletableFuture<?>>> waiting = new ArrayList<>();

	private boolean open = true;

	private boolean committed;

	private long rollbacksAtEnd;

	/**
	 * Creates an open one.
	 * @param owner equal for this transaction and those that it has suspended
	 * @param savepointRollbacks a count that grows with each rollback to a savepoint
	 */
	PendingCommit(Object owner, boolean reactive, LongSupplier savepointRollbacks) {
		this.owner = owner;
		this.reactive = reactive;
		this.savepointRollbacks = savepointRollbacks;
	}

	private static PendingCommit ended() {
		PendingCommit transaction = new PendingCommit(new Object(), false, () -> 0);
		transaction.end(true).join();
		return transaction;
	}

	Object owner() {
		return owner;
	}

	synchronized boolean isOpen() {
		return open;
	}

	/** Returns whether {@link #addOldKeysAgain} will be called. */
	boolean isReactive() {
		return reactive;
	}

	/** Marks the beginning of a piece of work. */
	Work beginWork() {
		return new Work(savepointRollbacks.getAsLong());
	}

	/** Returns the transaction's adds to a filter, unless that is never rebuilt. */
	@Nullable UncommittedAdds addsTo(NamedFilter filter) {
		Adds found = adds.computeIfAbsent(filter.filter(), (absent) -> {
			UncommittedAdds keys = filter.uncommittedAdds();
			return (keys != null) ? new Adds(filter, keys) : null;
		});
		return (found != null) ? found.keys() : null;
	}

	/** Returns whether it may have rows whose keys a rebuild has dropped meanwhile. */
	boolean hasOldAddsTo(NamedFilter filter) {
		Adds found = adds.get(filter.filter());
		return found != null && found.keys().areOld();
	}

	/** Adds the keys again that a rebuild may have dropped, or soon could. */
	CompletableFuture<?> addOldKeysAgain() {
		return CompletableFuture.allOf(adds.values()
			.stream()
			.filter((each) -> each.keys().areOld())
			.map((each) -> CompletableFuture.runAsync(each.keys()::addAgain, each.filter().threads()))
			.toArray(CompletableFuture[]::new));
	}

	// The rows are committed, so the caller must not be told that the call failed.
	static CompletableFuture<?> warningOfFailure(CompletableFuture<?> repeatedAdds) {
		return repeatedAdds.exceptionally((failure) -> {
			logger.warn(
					"@BloomAdd could not add the keys of a long write again, so a rebuild during it may have lost them. Rebuild the filter: "
							+ Objects.requireNonNullElse(failure.getCause(), failure).getMessage());
			return null;
		});
	}

	/** Ends it, and runs what has waited for that. */
	CompletableFuture<?> end(boolean committed) {
		List<Supplier<CompletableFuture<?>>> actions;
		synchronized (this) {
			this.open = false;
			this.committed = committed;
			this.rollbacksAtEnd = savepointRollbacks.getAsLong();
			actions = List.copyOf(waiting);
			waiting.clear();
		}
		return CompletableFuture.allOf(actions.stream().map(Supplier::get).toArray(CompletableFuture[]::new));
	}

	/** Work in this transaction. Any later rollback to a savepoint may have undone it. */
	final class Work {

		private final long rollbacksBefore;

		private Work(long rollbacksBefore) {
			this.rollbacksBefore = rollbacksBefore;
		}

		/** Returns whether it will be committed if that transaction is. */
		boolean standsIn(PendingCommit transaction) {
			return PendingCommit.this.equals(transaction) && isOpen()
					&& savepointRollbacks.getAsLong() == rollbacksBefore;
		}

		/**
		 * Tells an action whether the work was committed, once that is known.
		 * @return the action's future if that is now; otherwise the transaction awaits it
		 */
		CompletableFuture<?> whenSettled(Function<Boolean, CompletableFuture<?>> action) {
			synchronized (PendingCommit.this) {
				if (open) {
					waiting.add(() -> action.apply(isCommitted()));
					return AsyncAdvice.DONE;
				}
			}
			return action.apply(isCommitted());
		}

		private boolean isCommitted() {
			synchronized (PendingCommit.this) {
				return committed && rollbacksAtEnd == rollbacksBefore;
			}
		}

	}

	private record Adds(NamedFilter filter, UncommittedAdds keys) {
	}

}
