package dev.bloomstarter.internal.heap;

import java.time.Duration;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.support.Heap;
import dev.bloomstarter.memory.BloomFilterBuilder;
import dev.bloomstarter.memory.BloomFilters;
import org.jspecify.annotations.Nullable;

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
	private volatile @Nullable HashedBloomFilter counted;

	// The filter that a rebuild replaces. A remove may still be on its way for a key in
	// it.
	private volatile @Nullable HashedBloomFilter previous;

	private volatile boolean active;

	private volatile BooleanSupplier due = () -> false;

	private RemovalCheck(@Nullable HashedBloomFilter counted, boolean active) {
		this.counted = counted;
		this.active = active;
	}

	/** Returns a check for a load that sees every key. */
	static RemovalCheck forFullScan(FilterSpec spec, long keys) {
		BloomFilterBuilder builder = BloomFilters.builder()
			.expectedInsertions(Math.max(keys, spec.expectedInsertions()))
			.falsePositiveProbability(RATE)
			.hash(spec.hash());
		try {
			return Heap
				.allocate(builder.memoryBytesFor(BloomFilterType.STANDARD),
						() -> new RemovalCheck((HashedBloomFilter) builder.build(), true))
				.orElseGet(RemovalCheck::refusingAll);
		}
		catch (InvalidSettingException ex) {
			return refusingAll();
		}
	}

	/** Returns a check for a load that cannot tell which keys were counted. */
	static RemovalCheck refusingAll() {
		return new RemovalCheck(null, true);
	}

	void replacing(HashedBloomFilter filter) {
		previous = (counted != null) ? filter : null;
	}

	/** Takes a key that the application added; a late remove must not cancel that add. */
	void added(long lower, long upper) {
		HashedBloomFilter filter = previous;
		if (filter == null || !filter.containsHash(lower, upper)) {
			scanned(lower, upper);
		}
	}

	void scanned(long lower, long upper) {
		HashedBloomFilter filter = counted;
		if (filter != null) {
			filter.addHash(scrambled(lower), upper);
		}
	}

	boolean allows(long lower, long upper) {
		endIfDue();
		HashedBloomFilter filter = counted;
		return !active || (filter != null && filter.containsHash(scrambled(lower), upper));
	}

	// So that the two filters err on different keys.
	private static long scrambled(long hash) {
		return Layout.next(hash ^ (hash >>> 32), 0);
	}

	void endAfter(Duration grace) {
		long end = System.nanoTime() + grace.toNanos();
		due = () -> System.nanoTime() - end >= 0;
	}

	/** Ends the check once its time has come, and frees its memory. */
	void endIfDue() {
		if (active && due.getAsBoolean()) {
			active = false;
			counted = null;
			previous = null;
		}
	}

}
