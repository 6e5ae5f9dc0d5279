package dev.bloomstarter.internal.advice;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

import org.jspecify.annotations.Nullable;

/**
 * The steps of an {@link Advice} for one call. A driver takes them one at a time, on any
 * thread, and goes on when the returned future is complete. A step waits for a filter
 * only through its {@link CallScope}.
 */
interface Call {

	CompletableFuture<?> DONE = CompletableFuture.completedFuture(true);

	CompletableFuture<Boolean> RUN = CompletableFuture.completedFuture(true);

	CompletableFuture<Boolean> SKIP = CompletableFuture.completedFuture(false);

	/** Lets the method run, and does nothing. */
	Call NONE = new Call() {
	};

	/** Comes first, and says whether the method runs. */
	default CompletableFuture<Boolean> admit() {
		return RUN;
	}

	/** Returns or throws in place of a method that does not run. */
	default @Nullable Object skipped() throws Throwable {
		return null;
	}

	/** Sees each of the method's values, other than {@code null}, before the caller. */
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

	/** Returns what a blocking method's caller gets in place of a failure. */
	default Throwable rethrown(Throwable failure) {
		return failure;
	}

	/** The one end that can come while another step is under way. */
	default CompletableFuture<?> cancelled() {
		return DONE;
	}

	/**
	 * Returns whether it must see the end of a future or a publisher, even if the caller
	 * cancels.
	 */
	default boolean needsOutcome() {
		return false;
	}

	/** Returns whether the calls that its method makes now must know of it. */
	default boolean isEnclosing() {
		return false;
	}

	/** Returns what a step's future has failed with. */
	static Throwable cause(Throwable failure) {
		return (failure instanceof CompletionException) ? Objects.requireNonNullElse(failure.getCause(), failure)
				: failure;
	}

}
