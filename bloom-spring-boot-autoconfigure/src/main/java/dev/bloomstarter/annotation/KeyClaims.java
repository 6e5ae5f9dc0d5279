package dev.bloomstarter.annotation;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterUnavailableException;

/**
 * Gives each key to one thread at a time, and forgets it when its last holder is done.
 * Unlike a lock, a claim may be released by another thread, as a JTA transaction does.
 *
 * @param <H> what holds a key; one thread may have several
 */
final class KeyClaims<H> {

	private final Map<Object, Claim<H>> claims = new ConcurrentHashMap<>();

	// Guarded by itself, so that it never holds a cycle.
	private final Map<Thread, Claim<H>> awaited = new HashMap<>();

	// Ends the deadlocks that pass through something unseen, such as a row lock or a
	// pool.
	private final Duration patience;

	KeyClaims(Duration patience) {
		this.patience = patience;
	}

	/**
	 * Waits until no other thread has the key, and returns this thread's earlier holders.
	 * @param label how a failure's message begins
	 * @throws BloomFilterUnavailableException if the wait ends without the key
	 */
	List<H> take(Object key, H holder, String label) {
		Thread thread = Thread.currentThread();
		long deadline = System.nanoTime() + patience.toNanos();
		while (true) {
			Claim<H> claim = claims.merge(key, new Claim<>(thread, List.of(holder), new CountDownLatch(1)),
					(held, mine) -> held.owner().equals(thread) ? held.with(holder) : held);
			if (claim.owner().equals(thread)) {
				return claim.holders().subList(0, claim.holders().size() - 1);
			}
			await(claim, deadline, label);
		}
	}

	void release(Object key, H holder) {
		claims.computeIfPresent(key, (same, claim) -> {
			Claim<H> rest = claim.without(holder);
			if (!rest.holders().isEmpty()) {
				return rest;
			}
			claim.released().countDown();
			return null;
		});
	}

	private void await(Claim<H> claim, long deadline, String label) {
		Thread thread = Thread.currentThread();
		synchronized (awaited) {
			for (Claim<H> next = claim; next != null && next.isHeld(); next = awaited.get(next.owner())) {
				if (next.owner().equals(thread)) {
					throw refusal(label, "which is waiting for a key that this thread has",
							"Retry it, and sort the keys of a batch to avoid this.");
				}
			}
			awaited.put(thread, claim);
		}
		try {
			if (!claim.released().await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
				throw refusal(label, "which has not finished within " + patience.toSeconds() + " s", "Retry it later.");
			}
		}
		catch (InterruptedException ex) {
			thread.interrupt();
			throw refusal(label, "and the wait for it was interrupted", "Retry it later.");
		}
		finally {
			synchronized (awaited) {
				awaited.remove(thread);
			}
		}
	}

	private static BloomFilterUnavailableException refusal(String label, String why, String cure) {
		return new BloomFilterUnavailableException(
				label + " did not run this call: another thread has its key, " + why + ". " + cure, false, null);
	}

	private record Claim<H>(Thread owner, List<H> holders, CountDownLatch released) {

		boolean isHeld() {
			return released.getCount() > 0;
		}

		Claim<H> with(H holder) {
			return new Claim<>(owner, Stream.concat(holders.stream(), Stream.of(holder)).toList(), released);
		}

		Claim<H> without(H holder) {
			return new Claim<>(owner, holders.stream().filter((other) -> !other.equals(holder)).toList(), released);
		}

	}

}
