package dev.bloomstarter.annotation;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

/**
 * {@link BloomOnce} for one asynchronous call. As in {@link OnceOperation}, it holds its
 * key until its transaction has ended, and a witness inside tells it which that is.
 */
final class AsyncOnce implements AsyncAdvice {

	private final OnceOperation operation;

	private final NamedFilter named;

	private final CallScope scope;

	// Both null without a key, and for a call from within a call for the same key.
	private final @Nullable Object key;

	private final @Nullable Object identity;

	private final CompletableFuture<Boolean> admitted = new CompletableFuture<>();

	private final CompletableFuture<Boolean> end = new CompletableFuture<>();

	private volatile PendingCommit.@Nullable Work work;

	AsyncOnce(OnceOperation operation, @Nullable Object key, CallScope scope) {
		this.operation = operation;
		this.named = operation.filter();
		this.scope = scope;
		Object identity = (key != null) ? named.seen().identify(key) : null;
		boolean decides = identity != null && !isRunning(scope.once(), identity);
		this.key = decides ? key : null;
		this.identity = decides ? identity : null;
	}

	private static boolean isRunning(@Nullable AsyncOnce call, Object identity) {
		return call != null
				&& ((identity.equals(call.identity) && !call.end.isDone()) || isRunning(call.scope.once(), identity));
	}

	@Override
	public CompletableFuture<Boolean> admit() {
		if (key == null || identity == null) {
			return RUN;
		}
		// A transaction keeps its keys, so its later calls cannot wait for their release.
		Object owner = scope.transaction().isOpen() ? scope.transaction().owner() : this;
		CompletableFuture<Boolean> runs = operation.claims
			.takeAsync(identity, this, owner, operation.label, named.threads())
			.thenCompose((earlier) -> after(earlier.stream().map(AsyncOnce.class::cast).toList(), key));
		CompletableFuture<?> decided = runs.handle((run, failure) -> admitted.complete(true));
		if (ThreadCommit.isOnThisThread()) {
			// The method is to run in that transaction.
			decided.join();
		}
		return runs;
	}

	private CompletableFuture<Boolean> after(List<AsyncOnce> earlier, Object key) {
		CompletableFuture<?> ends = CompletableFuture
			.allOf(earlier.stream().map((call) -> call.end).toArray(CompletableFuture[]::new));
		return operation.claims.await(ends, operation.label, named.threads())
			.thenCompose((done) -> earlier.stream().anyMatch(this::sharesCommitOf)
					? CompletableFuture.completedFuture(true) : isRecorded(key))
			.thenApply((repeat) -> {
				if (repeat) {
					named.counts().repeatsSkipped().increment();
				}
				return !repeat;
			});
	}

	private boolean sharesCommitOf(AsyncOnce earlier) {
		PendingCommit.Work done = earlier.work;
		return done != null && done.standsIn(scope.transaction());
	}

	private CompletableFuture<Boolean> isRecorded(Object key) {
		Boolean present = named.mightContainAtOnce(key);
		return (present != null) ? CompletableFuture.completedFuture(present)
				: scope.call(named, () -> named.seen().contains(key));
	}

	@Override
	public @Nullable Object skipped() {
		return operation.skipped.get();
	}

	@Override
	public CompletableFuture<?> completed() {
		if (key == null || identity == null) {
			return DONE;
		}
		// After a cancel, the key may still be on its way here.
		return admitted.thenCompose((decided) -> settle(key, identity))
			.whenComplete((done, failure) -> end.complete(true));
	}

	@Override
	public CompletableFuture<?> failed(Throwable failure) {
		work = null;
		return completed();
	}

	// Work that is done and then committed counts, whether or not the caller has stayed.
	@Override
	public CompletableFuture<?> cancelled() {
		return completed();
	}

	private CompletableFuture<?> settle(Object key, Object identity) {
		Function<Boolean, CompletableFuture<?>> record = (
				committed) -> (committed ? scope.run(named, () -> named.seen().add(key)) : DONE)
					.whenComplete((done, failure) -> operation.claims.release(identity, this));
		PendingCommit.Work done = work;
		return (done != null) ? done.whenSettled(record) : record.apply(false);
	}

	@Override
	public boolean needsOutcome() {
		// A future's work goes on after a cancel.
		return operation.declaration.kind() == ResultKind.FUTURE;
	}

	/** Runs inside the method's transaction, and reports work that has succeeded. */
	static final class Witness implements AsyncAdvice {

		private final AsyncOnce call;

		private final PendingCommit.Work work;

		private volatile boolean refused;

		Witness(AsyncOnce call, PendingCommit transaction) {
			this.call = call;
			this.work = transaction.beginWork();
		}

		@Override
		public CompletableFuture<?> emitted(Object value) {
			if (HttpResponses.isFailure(value)) {
				refused = true;
			}
			return DONE;
		}

		@Override
		public CompletableFuture<?> completed() {
			if (!refused) {
				call.work = work;
			}
			return DONE;
		}

	}

}
