package dev.bloomstarter.annotation;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/**
 * Runs an operation around a method that returns a future. Such a method may rely on its
 * caller's thread, so it is called there, unless that is an event loop that would wait.
 */
final class FutureCalls {

	// What a publisher's context does, for as long as the method is on the stack.
	private static final ThreadLocal<@Nullable AsyncOnce> ONCE = new ThreadLocal<>();

	private final AsyncAdvice advice;

	private final Operation.Body body;

	private final @Nullable AsyncOnce once;

	private final CompletableFuture<@Nullable Object> result = new CompletableFuture<>();

	private FutureCalls(AsyncAdvice advice, Operation.Body body) {
		this.advice = advice;
		this.body = body;
		this.once = (advice instanceof AsyncOnce own) ? own : ONCE.get();
	}

	static CompletableFuture<?> around(Operation operation, @Nullable Object[] arguments, Operation.Body body)
			throws Throwable {
		boolean onEventLoop = CallingThread.isEventLoop();
		CallScope scope = new CallScope(ThreadCommit.current(), ONCE.get(),
				onEventLoop ? null : Thread.currentThread());
		FutureCalls call = new FutureCalls(operation.begin(arguments, scope), body);
		CompletableFuture<Boolean> admission = call.advice.admit();
		if (admission.isDone() && !onEventLoop) {
			Throwable thrown = call.proceed(admission);
			if (thrown != null) {
				throw thrown;
			}
		}
		else {
			var unused = admission.whenComplete((runs, failure) -> call.proceed(admission));
		}
		return call.result;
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
			return admission.isCompletedExceptionally() ? cause(ex) : ex;
		}
	}

	private void skip() {
		try {
			complete(advice.skipped());
		}
		catch (Throwable ex) {
			fail(ex);
		}
	}

	private CompletionStage<?> callMethod() throws Throwable {
		AsyncOnce outer = ONCE.get();
		ONCE.set(once);
		try {
			return (body.run() instanceof CompletionStage<?> stage) ? stage : CompletableFuture.completedFuture(null);
		}
		finally {
			ONCE.set(outer);
		}
	}

	private void follow(CompletionStage<?> source) {
		var unused = source.whenComplete((value, failure) -> {
			if (failure != null) {
				fail(failure);
			}
			else {
				after(() -> (value != null) ? advice.emitted(value) : AsyncAdvice.DONE, () -> complete(value),
						this::fail);
			}
		});
		if (!advice.needsOutcome() && source instanceof Future<?> future) {
			unused = result.whenComplete((value, failure) -> {
				if (result.isCancelled()) {
					future.cancel(true);
				}
			});
		}
	}

	private void complete(@Nullable Object value) {
		after(advice::completed, () -> result.complete(value), result::completeExceptionally);
	}

	private void fail(Throwable failure) {
		Throwable cause = cause(failure);
		after(() -> advice.failed(cause), () -> result.completeExceptionally(cause),
				(other) -> result.completeExceptionally(cause));
	}

	private static void after(Supplier<CompletableFuture<?>> step, Runnable next, Consumer<Throwable> onFailure) {
		var unused = AsyncAdvice.DONE.thenCompose((done) -> step.get()).whenComplete((done, failure) -> {
			if (failure != null) {
				onFailure.accept(failure);
			}
			else {
				next.run();
			}
		});
	}

	private static Throwable cause(Throwable failure) {
		return (failure instanceof CompletionException) ? Objects.requireNonNullElse(failure.getCause(), failure)
				: failure;
	}

}
