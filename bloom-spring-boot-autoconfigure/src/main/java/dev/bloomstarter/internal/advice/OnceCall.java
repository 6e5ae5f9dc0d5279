package dev.bloomstarter.internal.advice;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.internal.tx.Transaction;
import dev.bloomstarter.internal.tx.Work;
import org.jspecify.annotations.Nullable;

/**
 * One call of a {@link BloomOnce} method. It has succeeded when it has returned and its
 * work is committed, which happen in either order: the method's own transaction ends
 * before the call does, a caller's after it. It holds its key until then.
 */
final class OnceCall implements Call {

	private final OnceAdvice advice;

	private final NamedFilter named;

	private final CallScope scope;

	// Null without a key, and for a call from within a call for the same key.
	private final @Nullable Key key;

	private final CompletableFuture<Boolean> decided = new CompletableFuture<>();

	private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

	private volatile @Nullable Work work;

	OnceCall(OnceAdvice advice, @Nullable Object value, CallScope scope) {
		this.advice = advice;
		named = advice.filter();
		this.scope = scope;
		Key own = (value != null) ? new Key(value, named.seen().identify(value)) : null;
		boolean partOfAnother = own != null
				&& scope.enclosing().find(OnceCall.class, (outer) -> outer.isRunningFor(own)) != null;
		key = partOfAnother ? null : own;
	}

	private boolean isRunningFor(Key other) {
		return key != null && key.identity().equals(other.identity()) && isEnclosing();
	}

	@Override
	public boolean isEnclosing() {
		return !ended.isDone();
	}

	@Override
	public CompletableFuture<Boolean> admit() {
		Key own = key;
		if (own == null) {
			return RUN;
		}
		Transaction transaction = scope.transaction();
		KeyClaims.Waiter waiter = waiter(transaction);
		return advice.claims.take(own.identity(), this, waiter)
			.thenCompose((earlier) -> advice.claims.await(endOf(earlier), waiter)
				.thenCompose((done) -> earlier.stream().anyMatch((call) -> call.standsIn(transaction))
						? CompletableFuture.completedFuture(true) : isRecorded(own.value())))
			.thenApply(this::runsUnlessRepeat)
			.whenComplete((runs, failure) -> decided.complete(true));
	}

	private KeyClaims.Waiter waiter(Transaction transaction) {
		// A transaction keeps its keys, so its later calls cannot wait for their release.
		Object owner = Objects.requireNonNullElse(transaction.owner(),
				scope.isBlocking() ? Thread.currentThread() : this);
		// A method must run on the thread of its transaction.
		boolean blocks = scope.isBlocking() || Transaction.isActiveOnThisThread();
		return new KeyClaims.Waiter(owner, advice.label, blocks ? null : named.threads());
	}

	private static CompletableFuture<?> endOf(List<OnceCall> calls) {
		return calls.isEmpty() ? DONE
				: CompletableFuture.allOf(calls.stream().map((call) -> call.ended).toArray(CompletableFuture[]::new));
	}

	private boolean standsIn(Transaction transaction) {
		Work done = work;
		return done != null && done.standsIn(transaction);
	}

	private CompletableFuture<Boolean> isRecorded(Object value) {
		Boolean present = named.mightContainAtOnce(value);
		return (present != null) ? CompletableFuture.completedFuture(present)
				: scope.call(named, () -> named.seen().contains(value));
	}

	private boolean runsUnlessRepeat(boolean repeat) {
		if (repeat) {
			named.counts().repeatsSkipped().increment();
		}
		return !repeat;
	}

	@Override
	public @Nullable Object skipped() {
		return advice.skipped.get();
	}

	/** Hears from the {@link CommitObserver} that the method has done its work. */
	void workDone(Work work) {
		this.work = work;
	}

	@Override
	public CompletableFuture<?> completed() {
		Key own = key;
		// After a cancel, the call may still be waiting for its key.
		return ((own != null) ? decided.thenCompose((done) -> recordAndRelease(own)) : DONE)
			.whenComplete((done, failure) -> ended.complete(true));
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

	private CompletableFuture<?> recordAndRelease(Key own) {
		Function<Work.Result, CompletableFuture<?>> action = (result) -> ((result != Work.Result.UNDONE)
				? scope.run(named, () -> named.seen().add(own.value())) : DONE)
			.whenComplete((done, failure) -> advice.claims.release(own.identity(), this));
		Work done = work;
		return (done != null) ? done.whenSettled(action) : action.apply(Work.Result.UNDONE);
	}

	// A future's work goes on after a cancel.
	@Override
	public boolean needsOutcome() {
		return advice.declaration.kind() == ResultKind.FUTURE;
	}

	private record Key(Object value, Object identity) {
	}

}
