package dev.bloomstarter.internal.load;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

import dev.bloomstarter.internal.support.Secrets;
import org.jspecify.annotations.Nullable;

/** A wish for a load, which all who ask before it begins share. */
record LoadRequest(LoadTarget.Demand demand, CompletableFuture<Void> result) {

	/** Returns the request behind a load that nobody has asked for. */
	static LoadRequest none() {
		return new LoadRequest(LoadTarget.Demand.REPAIR, new CompletableFuture<>());
	}

	LoadRequest atLeast(LoadTarget.Demand other) {
		return new LoadRequest(Collections.max(List.of(demand, other)), result);
	}

	/**
	 * Tells those who wait, from another thread: a callback may wait for the load's own
	 * turn at the database.
	 */
	void end(@Nullable Throwable failure, Executor threads) {
		threads.execute((failure == null) ? () -> result.complete(null) : () -> result.completeExceptionally(Objects
			.requireNonNullElseGet(Secrets.ifHarmless(failure), () -> new IOException(Secrets.describe(failure)))));
	}

}
