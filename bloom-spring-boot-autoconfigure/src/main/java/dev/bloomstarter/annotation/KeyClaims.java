package dev.bloomstarter.annotation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterUnavailableException;

/**
 * Gives each key to one owner at a time, and forgets it when its last holder is done. An
 * owner is a thread, or stands for asynchronous calls. Unlike a lock, a claim may be
 * released by another thread, as a JTA transaction does.
 *
 * @param <H> what holds a key; one owner may have several
 */
final class KeyClaims<H> {

	private final Map<Object, Claim<H>> claims = new ConcurrentHashMap<>();

	// By owner. Guarded by itself, so that it never holds a cycle.
	private final Map<Object, Claim<H>> awaited = new HashMap<>();

	// Ends the deadlocks that pass through something unseen, such as a row lock or a
	// pool.
	private final Duration patience;

	KeyClaims(Duration patience) {
		this.patience = patience;
	}

	/**
	 * Waits until no other owner has the key, and returns this thread's earlier holders.
	 * @param label how a failure's message begins
	 * @throws BloomFilterUnavailableException if the wait ends without the key
	 */
	List<H> take(Object key, H holder, String label) {
		Thread thread = Thread.currentThread();
		long deadline = deadline();
		while (true) {
			Claim<H> claim = claim(key, holder, thread);
			if (claim.owner().equals(thread)) {
				return claim.earlierHolders();
			}
			block(claim, deadline, label);
		}
	}

	/**
	 * As {@link #take}, with no thread waiting.
	 * @param threads where it goes on after a wait
	 */
	CompletableFuture<List<H>> takeAsync(Object key, H holder, Object owner, String label, Executor threads) {
		return takeAsync(() -> claim(key, holder, owner), owner, deadline(), label, threads);
	}

	// Tries again after each release, since another waiter may have come first.
	private CompletableFuture<List<H>> takeAsync(Supplier<Claim<H>> attempt, Object owner, long deadline, String label,
			Executor threads) {
		Claim<H> claim = attempt.get();
		if (claim.owner().equals(owner)) {
			return CompletableFuture.completedFuture(claim.earlierHolders());
		}
		try {
			beginWait(owner, claim, label);
		}
		catch (BloomFilterUnavailableException ex) {
			return CompletableFuture.failedFuture(ex);
		}
		return await(claim.releasedAsync(), deadline, label, threads)
			.whenComplete((done, failure) -> endWait(owner, claim))
			.thenCompose((done) -> takeAsync(attempt, owner, deadline, label, threads));
	}

	/** Follows the end of other calls, with the same patience. */
	CompletableFuture<?> await(CompletableFuture<?> end, String label, Executor threads) {
		return end.isDone() ? end : await(end, deadline(), label, threads);
	}

	void release(Object key, H holder) {
		List<Claim<H>> ended = new ArrayList<>(1);
		claims.computeIfPresent(key, (same, claim) -> {
			Claim<H> rest = claim.without(holder);
			if (!rest.holders().isEmpty()) {
				return rest;
			}
			claim.released().countDown();
			ended.add(claim);
			return null;
		});
		ended.forEach((claim) -> claim.releasedAsync().complete(true));
	}

	private long deadline() {
		return System.nanoTime() + patience.toNanos();
	}

	private Claim<H> claim(Object key, H holder, Object owner) {
		return claims.merge(key, new Claim<>(owner, List.of(holder), new CountDownLatch(1), new CompletableFuture<>()),
				(held, mine) -> held.owner().equals(owner) ? held.with(holder) : held);
	}

	private void block(Claim<H> claim, long deadline, String label) {
		Thread thread = Thread.currentThread();
		beginWait(thread, claim, label);
		try {
			if (!claim.released().await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
				throw timeOut(label);
			}
		}
		catch (InterruptedException ex) {
			thread.interrupt();
			throw refusal(label, "and the wait for it was interrupted", "Retry it later.");
		}
		finally {
			endWait(thread, claim);
		}
	}

	// Neither the thread that ends it nor the JVM's one timer may run what follows.
	private CompletableFuture<?> await(CompletableFuture<?> end, long deadline, String label, Executor threads) {
		return end.thenApplyAsync((done) -> true, threads)
			.completeOnTimeout(false, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
			.thenAcceptAsync((inTime) -> {
				if (!inTime) {
					throw timeOut(label);
				}
			}, threads);
	}

	private void beginWait(Object owner, Claim<H> claim, String label) {
		synchronized (awaited) {
			for (Claim<H> next = claim; next != null && next.isHeld(); next = awaited.get(next.owner())) {
				if (next.owner().equals(owner)) {
					throw refusal(label, "which is waiting for a key that this one has",
							"Retry it, and sort the keys of a batch to avoid this.");
				}
			}
			awaited.put(owner, claim);
		}
	}

	private void endWait(Object owner, Claim<H> claim) {
		synchronized (awaited) {
			awaited.remove(owner, claim);
		}
	}

	private BloomFilterUnavailableException timeOut(String label) {
		return refusal(label, "which has not finished within " + patience.toSeconds() + " s", "Retry it later.");
	}

	private static BloomFilterUnavailableException refusal(String label, String why, String cure) {
		return new BloomFilterUnavailableException(
				label + " did not run this call: another call has its key, " + why + ". " + cure, false, null);
	}

	private record Claim<H>(Object owner, List<H> holders, CountDownLatch released,
			CompletableFuture<Boolean> releasedAsync) {

		boolean isHeld() {
			return released.getCount() > 0;
		}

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
			return new Claim<>(owner, others, released, releasedAsync);
		}

	}

}
