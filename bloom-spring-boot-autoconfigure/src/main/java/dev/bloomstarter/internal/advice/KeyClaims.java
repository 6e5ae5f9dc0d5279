package dev.bloomstarter.internal.advice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * Gives each key to one owner at a time, and forgets it when its last holder is done. An
 * owner is a thread, a reactive transaction, or an asynchronous call that has neither.
 * Unlike a lock, a claim may be released by another thread, as a JTA transaction does.
 *
 * @param <H> what holds a key; one owner may have several
 */
final class KeyClaims<H> {

	private final Map<Object, Claim<H>> claims = new ConcurrentHashMap<>();

	// By owner. Guarded by itself, so that it never holds a cycle.
	private final Map<Object, Claim<H>> awaited = new HashMap<>();

	// Ends the deadlocks that pass through something unseen, such as a row lock.
	private final Duration timeout;

	KeyClaims(Duration timeout) {
		this.timeout = timeout;
	}

	/**
	 * Waits until no other owner has the key.
	 * @return the same owner's earlier holders, or a
	 * {@link BloomFilterUnavailableException} if the wait ends without the key
	 */
	CompletableFuture<List<H>> take(Object key, H holder, Waiter waiter) {
		return take(key, holder, waiter, deadline());
	}

	// Tries again after each release, since another waiter may have come first.
	private CompletableFuture<List<H>> take(Object key, H holder, Waiter waiter, long deadline) {
		while (true) {
			Claim<H> claim = claims.merge(key, new Claim<>(waiter.owner(), List.of(holder), new CompletableFuture<>()),
					(held, mine) -> held.owner().equals(waiter.owner()) ? held.with(holder) : held);
			if (claim.owner().equals(waiter.owner())) {
				return CompletableFuture.completedFuture(claim.earlierHolders());
			}
			if (!beginWait(waiter.owner(), claim)) {
				return CompletableFuture.failedFuture(waiter.refusal("which is waiting for a key that this one has",
						"Retry it, and sort the keys of a batch to avoid this."));
			}
			CompletableFuture<?> wait = await(claim.released(), waiter, deadline)
				.whenComplete((done, failure) -> endWait(waiter.owner(), claim));
			if (waiter.threads() != null || wait.isCompletedExceptionally()) {
				return wait.thenCompose((done) -> take(key, holder, waiter, deadline));
			}
		}
	}

	/** Waits for the end of other calls, with the same time-out. */
	CompletableFuture<?> await(CompletableFuture<?> end, Waiter waiter) {
		return end.isDone() ? end : await(end, waiter, deadline());
	}

	void release(Object key, H holder) {
		List<Claim<H>> ended = new ArrayList<>(1);
		claims.computeIfPresent(key, (same, claim) -> {
			Claim<H> rest = claim.without(holder);
			if (!rest.holders().isEmpty()) {
				return rest;
			}
			ended.add(claim);
			return null;
		});
		ended.forEach((claim) -> claim.released().complete(true));
	}

	private long deadline() {
		return System.nanoTime() + timeout.toNanos();
	}

	private CompletableFuture<?> await(CompletableFuture<?> end, Waiter waiter, long deadline) {
		long nanos = deadline - System.nanoTime();
		Executor threads = waiter.threads();
		if (threads == null) {
			return block(end, waiter, nanos);
		}
		// Neither the thread that ends it nor the JVM's one timer may run what follows.
		return end.thenApplyAsync((done) -> true, threads)
			.completeOnTimeout(false, nanos, TimeUnit.NANOSECONDS)
			.thenAcceptAsync((inTime) -> {
				if (!inTime) {
					throw timedOut(waiter);
				}
			}, threads);
	}

	private CompletableFuture<?> block(CompletableFuture<?> end, Waiter waiter, long nanos) {
		try {
			end.get(nanos, TimeUnit.NANOSECONDS);
			return end;
		}
		catch (ExecutionException ex) {
			return end;
		}
		catch (TimeoutException ex) {
			return CompletableFuture.failedFuture(timedOut(waiter));
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			return CompletableFuture
				.failedFuture(waiter.refusal("and the wait for it was interrupted", "Retry it later."));
		}
	}

	/** Returns {@code false} if the wait would be a deadlock. */
	private boolean beginWait(Object owner, Claim<H> claim) {
		synchronized (awaited) {
			for (Claim<H> next = claim; next != null && !next.released().isDone(); next = awaited.get(next.owner())) {
				if (next.owner().equals(owner)) {
					return false;
				}
			}
			awaited.put(owner, claim);
			return true;
		}
	}

	private void endWait(Object owner, Claim<H> claim) {
		synchronized (awaited) {
			awaited.remove(owner, claim);
		}
	}

	private BloomFilterUnavailableException timedOut(Waiter waiter) {
		return waiter.refusal("which has not finished within " + timeout.toSeconds() + " s", "Retry it later.");
	}

	/**
	 * Who waits for a key, and how.
	 *
	 * @param label how a failure's message begins
	 * @param threads where it goes on after a wait; {@code null} to block its own thread
	 */
	record Waiter(Object owner, String label, @Nullable Executor threads) {

		private BloomFilterUnavailableException refusal(String why, String cure) {
			return new BloomFilterUnavailableException(
					label + " did not run this call: another call has its key, " + why + ". " + cure, false, null);
		}

	}

	private record Claim<H>(Object owner, List<H> holders, CompletableFuture<Boolean> released) {

		List<H> earlierHolders() {
			return holders.subList(0, holders.size() - 1);
		}

		Claim<H> with(H holder) {
			return heldBy(Stream.concat(holders.stream(), Stream.of(holder)).toList());
		}

		Claim<H> without(H holder) {
			return heldBy(holders.stream().filter((other) -> !other.equals(holder)).toList());
		}

		private Claim<H> heldBy(List<H> others) {
			return new Claim<>(owner, others, released);
		}

	}

}
