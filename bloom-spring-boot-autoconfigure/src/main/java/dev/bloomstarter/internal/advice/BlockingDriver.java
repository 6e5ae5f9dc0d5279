package dev.bloomstarter.internal.advice;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

import org.jspecify.annotations.Nullable;

/** Takes a call's steps around a method that returns a plain value. */
final class BlockingDriver {

	private BlockingDriver() {
	}

	static @Nullable Object run(Call call, Advice.Body body) throws Throwable {
		Object result;
		try {
			result = await(call.admit()) ? runMethod(call, body) : call.skipped();
		}
		catch (Throwable ex) {
			// As in the other drivers, the first failure is the one that the caller gets.
			call.failed(ex).exceptionally((other) -> null).join();
			throw call.rethrown(ex);
		}
		await(call.completed());
		return result;
	}

	private static @Nullable Object runMethod(Call call, Advice.Body body) throws Throwable {
		Object result = call.isEnclosing() ? EnclosingCalls.onThisThread().inside(call).run(body) : body.run();
		if (result != null) {
			await(call.emitted(result));
		}
		return result;
	}

	private static <T> T await(CompletableFuture<T> step) throws Throwable {
		try {
			return step.join();
		}
		catch (CompletionException ex) {
			throw Call.cause(ex);
		}
	}

}
