package dev.bloomstarter;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The configured filters, by name. An unknown name is refused with an
 * {@link IllegalArgumentException}, and an operation that the filter's settings or state
 * do not allow with an {@link IllegalStateException}. A filter that {@link #getOrCreate}
 * has opened goes by the name {@code <template>.<id>}.
 * <p>
 * Outside tests, applications use this interface and do not implement it: releases may
 * add methods.
 */
public interface BloomFilterRegistry {

	/**
	 * Returns the filters' names, sorted, without templates and what is made from them.
	 */
	Set<String> names();

	/** Returns a filter: the same object as the bean of that name. */
	BloomFilter get(String name);

	/** Returns a filter whose type is {@code counting}. */
	CountingBloomFilter getCounting(String name);

	/** Returns a filter's state and figures, without any I/O. */
	BloomFilterStatus status(String name);

	/**
	 * Waits until a filter is ready, and returns it. Loads begin once the application
	 * context has refreshed, so a bean must not wait while it is being created.
	 * @throws BloomFilterUnavailableException with the reason, if the time runs out or
	 * the thread is interrupted
	 */
	default BloomFilter awaitReady(String name, Duration timeout) {
		long start = System.nanoTime();
		// Polled, since a followed filter is judged by the clock and not by events.
		for (BloomFilterStatus status = status(name); status.state() != BloomFilterState.READY; status = status(name)) {
			Duration waited = Duration.ofNanos(System.nanoTime() - start);
			if (waited.compareTo(timeout) >= 0 || Thread.currentThread().isInterrupted()) {
				throw new BloomFilterUnavailableException("Bloom filter '" + name + "' is " + status.state() + " after "
						+ waited.toMillis() + " ms: " + status.reason(), false, null);
			}
			LockSupport.parkNanos(this, TimeUnit.MILLISECONDS.toNanos(Math.min(1 + waited.toMillis() / 8, 50)));
		}
		return get(name);
	}

	/** Returns a filter's audit. */
	BloomFilterAudit audit(String name);

	/**
	 * Looks all keys of a standard or scalable filter's source up, and adds those that
	 * are missing. If there are any, it takes {@code rebuild.grace} and a second read,
	 * and health is degraded.
	 * @throws IllegalStateException if the filter is not ready, or its source fails
	 */
	Verification verify(String name);

	/**
	 * Saves a filter to its snapshot location now, changed or not.
	 * @throws UncheckedIOException if the save fails; the last good snapshot is kept
	 */
	SavedSnapshot save(String name);

	/**
	 * Fills a new filter from the source while the old one serves, then swaps it in
	 * behind the same bean. Keys that the source no longer has are gone afterwards. It
	 * begins no sooner than the application context has refreshed, and scans once the
	 * rows of earlier adds are committed. So a transaction that has added keys cannot
	 * wait for it.
	 * @return completes after the swap, or with the failure that left the old filter
	 * serving
	 */
	CompletableFuture<Void> rebuild(String name);

	/**
	 * Makes a filter unready until it is resumed, even across restarts. Call this before
	 * keys reach its source without passing through {@code add}.
	 */
	void suspend(String name);

	/**
	 * Rebuilds a filter that is suspended, or whose guards have met a contradiction, from
	 * its source, and restores the guards' trust. Inside a Spring transaction, that
	 * begins when the transaction has ended, and waiting for it there is refused.
	 * @return completes when the filter is ready, or with the first attempt's failure
	 */
	CompletableFuture<Void> resume(String name);

	/** Returns the names under {@code bloom.filters} that are templates, sorted. */
	Set<String> templates();

	/**
	 * Returns a template's filter for an id. The first call restores it or makes it, on
	 * the caller's thread, and a source then loads in the background. Later calls are a
	 * lookup in a map.
	 * @param id any text of 1 to 512 characters, without control characters
	 * @return a {@link CountingBloomFilter} if the template's type is {@code counting}
	 * @throws IllegalStateException if {@code max-filters} are open, the heap has no
	 * room, or the snapshot cannot be used
	 */
	BloomFilter getOrCreate(String template, String id);

	/**
	 * Removes a template's filter, open or not, with its stored data. Whoever still holds
	 * it finds it unready, and its adds throw.
	 * @return whether there was anything to remove
	 * @throws UncheckedIOException if the store fails; an open filter then keeps serving
	 */
	boolean delete(String template, String id);

	/** Returns a sorted copy of the ids of a template's open filters. */
	Set<String> ids(String template);

	/** Sums up a template's open filters, without any I/O. */
	TemplateStatus templateStatus(String template);

}
