package dev.bloomstarter;

import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The configured filters, by name. An unknown name is refused with an
 * {@link IllegalArgumentException}, and an operation that the filter's settings or state
 * do not allow with an {@link IllegalStateException}.
 * <p>
 * Outside tests, applications use this interface and do not implement it: releases may
 * add methods.
 */
public interface BloomFilterRegistry {

	/** Returns the filters' names, sorted. */
	Set<String> names();

	/** Returns a filter: the same object as the bean of that name. */
	BloomFilter get(String name);

	/** Returns a filter whose type is {@code counting}. */
	CountingBloomFilter getCounting(String name);

	/** Returns a filter's state and figures, without any I/O. */
	BloomFilterStatus status(String name);

	/** Returns a filter's audit. */
	default BloomFilterAudit audit(String name) {
		return BloomFilterAudit.NONE;
	}

	/**
	 * Returns whether a filter is ready and might contain a key. One that is not ready
	 * gives {@code false}, whatever its {@code when-unready} setting. For code that skips
	 * work on "present".
	 */
	default boolean isProbablyPresent(String name, Object key) {
		return status(name).state() == BloomFilterState.READY && get(name).mightContain(key)
				&& status(name).state() == BloomFilterState.READY;
	}

	/**
	 * Returns an opaque value that is equal for all the ways to write one key of a
	 * filter, such as {@code 1} and {@code "1"}, or in any case with {@code ignore-case}.
	 */
	default Object identify(String name, Object key) {
		return key;
	}

	/**
	 * Saves a filter to its snapshot location now, changed or not.
	 * @throws UncheckedIOException if the save fails; the last good snapshot is kept
	 */
	SavedSnapshot save(String name);

	/**
	 * Fills a new filter from the source while the old one serves, then swaps it in
	 * behind the same bean. Keys that the source no longer has are gone afterwards. It
	 * begins no sooner than the application context has refreshed.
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
	 * Rebuilds a suspended filter from its source. Inside a Spring transaction, that
	 * begins when the transaction has ended, and waiting for it there is refused.
	 * @return completes when the filter is ready, or with the first attempt's failure
	 */
	CompletableFuture<Void> resume(String name);

}
