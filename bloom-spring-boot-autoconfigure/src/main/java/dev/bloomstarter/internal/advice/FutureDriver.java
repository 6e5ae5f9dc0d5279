package dev.bloomstarter.internal.advice;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;

import dev.bloomstarter.internal.tx.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call's steps around a method that returns a future. Such a method may rely on
 * its caller's thread, so it is called there, unless that is an event loop that would
 * wait.
 */
final class FutureDriver {

	private final Call call;

	private final Advice.Body body;

	private final EnclosingCalls enclosing;

	private final CompletableFuture<@Nullable Object> result = new CompletableFuture<>();

	private FutureDriver(Call call, Advice.Body body, EnclosingCalls enclosing) {
		this.call = call;
		this.body = body;
		this.enclosing = enclosing;
	}

	static CompletableFuture<?> run(Advice advice, @Nullable Object[] arguments, Advice.Body body) throws Throwable {
		boolean onEventLoop = CallingThread.isEventLoop();
		EnclosingCalls around = EnclosingCalls.onThisThread();
		Call call = advice.begin(arguments,
				new CallScope(Transaction.current(), null, around, onEventLoop ? null : Thread.currentThread(), null));
		FutureDriver driver = new FutureDriver(call, body, around.inside(call));
		CompletableFuture<Boolean> admission = call.admit();
		if (admission.isDone() && !onEventLoop) {
			Throwable thrown = driver.proceed(admission);
			if (thrown != null) {
				throw thrown;
			}
		}
		else {
			var unused = admission.whenComplete((runs, failure) -> driver.proceed(admission));
		}
		return driver.result;
	}

	/** Returns what kept the method from returning a future. The result has it too. */
	private @Nullable Throwable proceed(CompletableFuture<Boolean> admission) {
		try {
			if (admission.join()) {
				follow(callMethod());
			}
			else {
				skip();
			}
			return null;
		}
		catch (Throwable ex) {
			fail(ex);
			return admission.isCompletedExceptionally() ? Call.cause(ex) : ex;
		}
	}

	private void skip() {
		try {
			complete(call.skipped());
		}
		catch (Throwable ex) {
			fail(ex);
		}
	}

	private CompletionStage<?> callMethod() throws Throwable {
		return (enclosing.run(body) instanceof CompletionStage<?> stage) ? stage
				: CompletableFuture.completedFuture(null);
	}

	private void follow(CompletionStage<?> source) {
		var unused = source.whenComplete((value, failure) -> {
			if (failure != null) {
				fail(failure);
			}
			else {
				after(() -> (value != null) ? call.emitted(value) : Call.DONE, () -> complete(value), this::fail);
			}
		});
		if (!call.needsOutcome() && source instanceof Future<?> future) {
			unused = result.whenComplete((value, failure) -> {
				if (result.isCancelled()) {
					future.cancel(true);
				}
			});
		}
	}

	private void complete(@Nullable Object value) {
		after(call::completed, () -> result.complete(value), result::completeExceptionally);
	}

	private void fail(Throwable failure) {
		Throwable cause = Call.cause(failure);
		after(() -> call.failed(cause), () -> result.completeExceptionally(cause),
				(other) -> result.completeExceptionally(cause));
	}

	private static void after(Supplier<CompletableFuture<?>> step, Runnable next, Consumer<Throwable> onFailure) {
		var unused = Call.DONE.thenCompose((done) -> step.get()).whenComplete((done, failure) -> {
			if (failure != null) {
				onFailure.accept(failure);
			}
			else {
				next.run();
			}
		});
	}

}
