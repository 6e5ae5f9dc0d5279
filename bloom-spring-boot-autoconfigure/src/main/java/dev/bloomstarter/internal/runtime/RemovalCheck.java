package dev.bloomstarter.internal.runtime;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.memory.BloomFilterBuilder;
import dev.bloomstarter.memory.BloomFilters;

/**
 * Screens a counting filter's removes for a while after a load. A row that was deleted
 * before the scan reached it was never counted, yet its remove may arrive afterwards;
 * were the key a false positive, that would lower other keys' counters. So the load also
 * fills a far more exact filter, and only keys in that may be removed.
 */
final class RemovalCheck {

	/** Allows every remove. */
	static final RemovalCheck NONE = new RemovalCheck(null, false);

	private static final double RATE = 1e-7;

	// Without one, every remove is turned down while the check lasts.
	private volatile @Nullable BloomFilter counted;

	// The filter that a rebuild replaces. A remove may still be on its way for a key in
	// it.
	private volatile @Nullable BloomFilter previous;

	private volatile boolean active;

	private RemovalCheck(@Nullable BloomFilter counted, boolean active) {
		this.counted = counted;
		this.active = active;
	}

	/** Returns a check for a load that sees every key. */
	static RemovalCheck forFullScan(FilterSpec spec, long keys) {
		BloomFilterBuilder builder = BloomFilters.builder()
			.expectedInsertions(Math.max(keys, spec.expectedInsertions()))
			.falsePositiveProbability(RATE)
			.hash(spec.hash())
			// Another seed, so that the two filters err on different keys.
			.hashSeed(~spec.seed())
			.ignoreCase(spec.ignoreCase());
		try {
			return Heap.hasRoomFor(builder.memoryBytesFor(BloomFilterType.STANDARD))
					? new RemovalCheck(builder.build(), true) : refusingAll();
		}
		catch (InvalidSettingException ex) {
			return refusingAll();
		}
	}

	/** Returns a check for a load that cannot tell which keys were counted. */
	static RemovalCheck refusingAll() {
		return new RemovalCheck(null, true);
	}

	void replacing(BloomFilter filter) {
		previous = (counted != null) ? filter : null;
	}

	/** Takes a key that the application added; a late remove must not cancel that add. */
	void added(Object key) {
		BloomFilter filter = previous;
		if (filter == null || !filter.mightContain(key)) {
			scanned(key);
		}
	}

	void scanned(Object key) {
		BloomFilter filter = counted;
		if (filter != null) {
			filter.add(key);
		}
	}

	boolean allows(Object key) {
		BloomFilter filter = counted;
		return !active || (filter != null && filter.mightContain(key));
	}

	/** Ends the check after a while, and frees its memory. */
	void endAfter(Duration grace) {
		if (active) {
			CompletableFuture.delayedExecutor(grace.toMillis(), TimeUnit.MILLISECONDS, Runnable::run).execute(() -> {
				active = false;
				counted = null;
				previous = null;
			});
		}
	}

}
