package dev.bloomstarter.annotation;

import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

/**
 * What an operation does for one call that returns a future, or for one subscription.
 * {@link FutureCalls} and {@link PublisherCalls} call these methods one at a time, on any
 * thread, and go on when the returned future is complete. None of them may wait.
 */
interface AsyncAdvice {

	CompletableFuture<?> DONE = CompletableFuture.completedFuture(true);

	CompletableFuture<Boolean> RUN = CompletableFuture.completedFuture(true);

	/** Lets the method run, and does nothing. */
	AsyncAdvice NONE = new AsyncAdvice() {
	};

	/** Comes first, and says whether the method runs. */
	default CompletableFuture<Boolean> admit() {
		return RUN;
	}

	/** Returns or throws in place of a method that does not. */
	default @Nullable Object skipped() throws Throwable {
		return null;
	}

	/** Sees each of the method's values before the caller does. */
	default CompletableFuture<?> emitted(Object value) {
		return DONE;
	}

	/** One of the three ends that a call has, also one that was skipped or refused. */
	default CompletableFuture<?> completed() {
		return DONE;
	}

	default CompletableFuture<?> failed(Throwable failure) {
		return DONE;
	}

	/** The one end that can come while {@link #emitted} is under way. */
	default CompletableFuture<?> cancelled() {
		return DONE;
	}

	/**
	 * Returns whether it must see the end of a future or a {@code Mono}, even if the
	 * caller cancels.
	 */
	default boolean needsOutcome() {
		return false;
	}

}
