package dev.bloomstarter;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/**
 * A thread-safe set of keys that may wrongly say "present", but never says "absent" about
 * a key whose {@code add} has returned.
 * <p>
 * <b>A key is its text, in UTF-8.</b> {@code 42}, {@code 42L}, {@code BigInteger} 42,
 * {@code BigDecimal} 42.0, {@code "42"} and the bytes of {@code "42"} are one key, and so
 * are a {@link UUID} and its {@code toString()}. The empty string is a key. {@code null}
 * and any other type than those, {@code CharSequence}, {@code Short} and {@code Byte} are
 * refused with an {@link IllegalArgumentException}.
 * <p>
 * Applications use this interface and do not implement it: releases may add methods.
 */
public interface BloomFilter {

	/**
	 * Adds a key atomically: of threads that race on one new key, one gets {@code true}.
	 * @param key a key of any supported type
	 * @return {@code true} if the key was certainly not there before
	 */
	boolean add(Object key);

	/** As {@link #add(Object)}. */
	boolean add(long key);

	/** As {@link #add(Object)}. */
	boolean add(String key);

	/** As {@link #add(Object)}. */
	default boolean add(byte[] key) {
		return add((Object) key);
	}

	/** As {@link #add(Object)}. */
	default boolean add(UUID key) {
		return add((Object) key);
	}

	/**
	 * Looks a key up, without taking a lock.
	 * @param key a key of any supported type
	 * @return {@code false} if the key is certainly absent
	 */
	boolean mightContain(Object key);

	/** As {@link #mightContain(Object)}. */
	boolean mightContain(long key);

	/** As {@link #mightContain(Object)}. */
	boolean mightContain(String key);

	/** As {@link #mightContain(Object)}. */
	default boolean mightContain(byte[] key) {
		return mightContain((Object) key);
	}

	/** As {@link #mightContain(Object)}. */
	default boolean mightContain(UUID key) {
		return mightContain((Object) key);
	}

	/**
	 * The opposite of {@link #mightContain(Object)}, except that a bean which is not
	 * {@linkplain BloomFilterState#READY ready} returns {@code false}, whatever its
	 * {@code when-unready} setting. For code that skips work on "absent".
	 * @param key a key of any supported type
	 * @return whether the key is known to be absent
	 */
	default boolean isCertainlyAbsent(Object key) {
		return !mightContain(key);
	}

	/**
	 * Adds keys, reading them once and in constant memory. Each add is atomic, the call
	 * as a whole is not: when a key is refused, some of those before it may have been
	 * added.
	 * @param keys keys of any supported types
	 * @return how many were new
	 */
	long addAll(Iterable<?> keys);

	/** As {@link #addAll(Iterable)}. */
	long addAll(long[] keys);

	/**
	 * Adds keys in order. When a key is refused, none has been added.
	 * @param keys keys of any supported types
	 * @return what {@link #add(Object)} returned for each
	 */
	boolean[] addEach(List<?> keys);

	/** As {@link #addEach(List)}. */
	boolean[] addEach(long[] keys);

	/**
	 * Looks keys up; on a large filter this is much faster than a call for each.
	 * @param keys keys of any supported types
	 * @return what {@link #mightContain(Object)} returned for each
	 */
	boolean[] mightContainEach(List<?> keys);

	/** As {@link #mightContainEach(List)}. */
	boolean[] mightContainEach(long[] keys);

	/**
	 * Adds the keys of another filter, which stays as it is. Counters are summed. Both
	 * filters remain in use meanwhile.
	 * @param other a filter of the same type, sizing, hash, seed and case folding
	 * @throws IllegalArgumentException if its shape differs; the message names how
	 * @throws UnsupportedOperationException unless this filter is standard or counting
	 */
	void merge(BloomFilter other);

	/**
	 * Keeps the keys that another filter has too, and forgets the others. The result errs
	 * at most as often as either filter did.
	 * @param other a filter of the same type, sizing, hash, seed and case folding
	 * @throws IllegalArgumentException if its shape differs; the message names how
	 * @throws UnsupportedOperationException unless this filter is standard and has no
	 * source
	 */
	void intersect(BloomFilter other);

	/** Returns the filter's current figures, at a cost that its size does not change. */
	BloomFilterStats stats();

	/**
	 * Makes writers wait until the result is closed, for callers who need an exact cut.
	 * Lookups and saves go on, and pauses may overlap. A thread that would wait for its
	 * own pause gets an {@link IllegalStateException} instead.
	 * @return the pause
	 */
	WritePause pauseWrites();

	/**
	 * Writes a snapshot while the filter stays in use. Every add that returned before the
	 * call is in it, no key is half in it, and a slow stream delays no other caller.
	 * @param out the stream, which is flushed and left open
	 * @return what was written
	 * @throws IOException if the stream fails
	 */
	SavedSnapshot save(OutputStream out) throws IOException;

	/**
	 * Runs {@link #save} on an executor.
	 * @param out the stream, which is flushed and left open
	 * @param executor where to run
	 * @return what was written, or the stream's failure
	 */
	default CompletableFuture<SavedSnapshot> saveAsync(OutputStream out, Executor executor) {
		return CompletableFuture.supplyAsync(() -> {
			try {
				return save(out);
			}
			catch (IOException ex) {
				throw new CompletionException(ex);
			}
		}, executor);
	}

}
