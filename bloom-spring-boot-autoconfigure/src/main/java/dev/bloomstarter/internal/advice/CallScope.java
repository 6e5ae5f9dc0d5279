package dev.bloomstarter.internal.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

import dev.bloomstarter.internal.tx.Transaction;
import dev.bloomstarter.internal.tx.Work;
import org.jspecify.annotations.Nullable;

/** What surrounds a call: its transaction, the calls around it, and where it may wait. */
final class CallScope {

	/** Of every method that returns a plain value. It asks the thread when it is used. */
	static final CallScope BLOCKING = new CallScope(null, null, null, null, null);

	private final @Nullable Transaction transaction;

	private final @Nullable Work workBegun;

	private final @Nullable EnclosingCalls enclosing;

	private final @Nullable Thread caller;

	private final @Nullable Object reactorContext;

	/**
	 * Creates one for an asynchronous call.
	 * @param workBegun the call's work, if its method has run already
	 * @param caller a caller's thread that is not an event loop
	 * @param reactorContext its subscriber's, untyped because Reactor is optional
	 */
	CallScope(@Nullable Transaction transaction, @Nullable Work workBegun, @Nullable EnclosingCalls enclosing,
			@Nullable Thread caller, @Nullable Object reactorContext) {
		this.reactorContext = reactorContext;
		this.transaction = transaction;
		this.workBegun = workBegun;
		this.enclosing = enclosing;
		this.caller = caller;
	}

	boolean isBlocking() {
		return equals(BLOCKING);
	}

	Transaction transaction() {
		return (transaction != null) ? transaction : Transaction.current();
	}

	boolean isInTransactionThatMayWrite() {
		return Transaction.mayWriteOnThisThread() || (transaction != null && transaction.mayWrite());
	}

	Work beginWork() {
		return (workBegun != null) ? workBegun : transaction().beginWork();
	}

	/**
	 * Begins work in its transaction, and in each without synchronization around that.
	 */
	List<Work> beginWorkInAll() {
		List<Work> work = new ArrayList<>(1);
		work.add(beginWork());
		Transaction.silentOnThisThread().forEach((silent) -> work.add(silent.beginWork()));
		return work;
	}

	EnclosingCalls enclosing() {
		return (enclosing != null) ? enclosing : EnclosingCalls.onThisThread();
	}

	/** Makes a call to a filter that may wait. Never throws. */
	<T> CompletableFuture<T> call(NamedFilter filter, Supplier<T> call) {
		return CompletableFuture.supplyAsync(call, waitsHere() ? Runnable::run : filter.threads());
	}

	CompletableFuture<?> run(NamedFilter filter, Runnable call) {
		if (!waitsHere()) {
			return CompletableFuture.runAsync(call, filter.threads());
		}
		try {
			call.run();
			return Call.DONE;
		}
		catch (RuntimeException | Error ex) {
			return CompletableFuture.failedFuture(ex);
		}
	}

	/** Returns what a value, a future or a publisher comes to. */
	CompletableFuture<?> outcomeOf(Object result) {
		CompletableFuture<?> outcome = (result instanceof CompletionStage<?> stage) ? stage.toCompletableFuture()
				: (Libraries.REACTOR ? PublisherDriver.firstValue(result, reactorContext)
						: CompletableFuture.completedFuture(result));
		if (waitsHere()) {
			outcome.handle((value, failure) -> true).join();
		}
		return outcome;
	}

	// A method would miss its transaction or servlet request on any other thread.
	private boolean waitsHere() {
		return isBlocking() || Thread.currentThread().equals(caller) || CallingThread.hasTransactionOrServletRequest();
	}

}
