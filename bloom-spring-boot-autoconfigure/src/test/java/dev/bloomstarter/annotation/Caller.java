package dev.bloomstarter.annotation;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

import static org.awaitility.Awaitility.await;

/** A call on a thread of its own. */
public record Caller(Thread thread, CompletableFuture<Boolean> outcome) {

	public static Caller start(Supplier<Boolean> call) {
		CompletableFuture<Void> begin = new CompletableFuture<>();
		Caller caller = new Caller(new Thread(() -> begin.complete(null)), begin.thenApply((none) -> call.get()));
		caller.thread().start();
		return caller;
	}

	/** Returns once the call waits for a key. */
	public Caller waiting() {
		await().pollInterval(Duration.ofMillis(2))
			.until(() -> thread.getState() == Thread.State.TIMED_WAITING && Arrays.stream(thread.getStackTrace())
				.anyMatch((frame) -> frame.getClassName().endsWith(".KeyClaims")));
		return this;
	}

	public boolean result() {
		return outcome.copy().orTimeout(20, TimeUnit.SECONDS).join();
	}

}
