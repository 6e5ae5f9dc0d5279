package dev.bloomstarter.annotation;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/**
 * What surrounds an asynchronous call.
 *
 * @param once the nearest {@link BloomOnce} call that this one is a part of
 * @param patientThread a caller's thread that is not an event loop
 */
record CallScope(PendingCommit transaction, @Nullable AsyncOnce once, @Nullable Thread patientThread) {

	/**
	 * Makes a call to a filter that may wait. A thread that has a transaction or a
	 * servlet request makes it itself: it is made for waiting, and no other could go on
	 * in its place.
	 */
	<T> CompletableFuture<T> call(NamedFilter filter, Supplier<T> call) {
		boolean here = Thread.currentThread().equals(patientThread) || CallingThread.hasTransactionOrServletRequest();
		return CompletableFuture.supplyAsync(call, here ? Runnable::run : filter.threads());
	}

	CompletableFuture<?> run(NamedFilter filter, Runnable call) {
		return call(filter, () -> {
			call.run();
			return true;
		});
	}

}
