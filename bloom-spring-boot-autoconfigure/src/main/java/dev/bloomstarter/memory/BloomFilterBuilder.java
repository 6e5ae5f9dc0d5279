package dev.bloomstarter.memory;

import java.time.Clock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.Sizing;

/**
 * Settings for a new filter. One that cannot be honoured is refused with an
 * {@link InvalidSettingException} before anything is allocated.
 *
 * @see BloomFilters#builder()
 */
public final class BloomFilterBuilder {

	/** The rate of a filter that is given neither a rate nor a size. */
	public static final double DEFAULT_FALSE_POSITIVE_PROBABILITY = 0.01;

	/** The width of a counter unless another is given. */
	public static final int DEFAULT_COUNTER_BITS = 4;

	private static final Duration MIN_WINDOW = Duration.ofMillis(10);

	private static final Duration MAX_WINDOW = Duration.ofDays(36_500);

	private long expectedInsertions;

	private double rate;

	private long memoryBytes;

	private long maxMemoryBytes = Long.MAX_VALUE;

	private HashAlgorithm hash = HashAlgorithm.XXH3;

	private long hashSeed;

	private final Set<Fold> folds = EnumSet.noneOf(Fold.class);

	private int counterBits = DEFAULT_COUNTER_BITS;

	private Clock clock = Clock.systemUTC();

	BloomFilterBuilder() {
	}

	/**
	 * Sets the capacity in distinct keys: of the first layer for a scalable filter, of
	 * any one window for a windowed one. Required.
	 */
	public BloomFilterBuilder expectedInsertions(long keys) {
		this.expectedInsertions = positive("expectedInsertions", keys);
		return this;
	}

	/** Sets the rate of false positives at capacity, for the filter as a whole. */
	public BloomFilterBuilder falsePositiveProbability(double rate) {
		if (!(rate >= Sizing.MIN_RATE && rate < 1)) {
			throw new InvalidSettingException("falsePositiveProbability", "is " + rate,
					"Give a rate of at least " + Sizing.MIN_RATE + " and below 1, such as 0.01 for 1%.");
		}
		this.rate = rate;
		return this;
	}

	/** Sets the size, in place of the rate; for a scalable filter, the first layer's. */
	public BloomFilterBuilder memoryBytes(long bytes) {
		this.memoryBytes = positive("memoryBytes", bytes);
		return this;
	}

	/**
	 * Sets the size above which a filter is refused, and at which a scalable one stops
	 * growing. The heap's maximum is a limit in any case.
	 */
	public BloomFilterBuilder maxMemoryBytes(long bytes) {
		this.maxMemoryBytes = positive("maxMemoryBytes", bytes);
		return this;
	}

	/** Sets how keys are hashed; by default with XXH3. */
	public BloomFilterBuilder hash(HashAlgorithm hash) {
		this.hash = Objects.requireNonNull(hash, "hash");
		return this;
	}

	/** Sets the hash's seed; by default 0. */
	public BloomFilterBuilder hashSeed(long seed) {
		this.hashSeed = seed;
		return this;
	}

	/** Sets whether keys that differ only in letter case are one key, in any locale. */
	public BloomFilterBuilder ignoreCase(boolean ignoreCase) {
		return fold(Fold.CASE, ignoreCase);
	}

	/**
	 * Sets whether keys that differ only in accents are one key, composed or not. Like a
	 * database's collation, this also joins variants such as {@code ß}, {@code ss} and
	 * {@code s}.
	 */
	public BloomFilterBuilder ignoreAccents(boolean ignoreAccents) {
		return fold(Fold.ACCENTS, ignoreAccents);
	}

	/** Sets whether keys that differ only in spaces at their end are one key. */
	public BloomFilterBuilder ignoreTrailingSpaces(boolean ignoreTrailingSpaces) {
		return fold(Fold.TRAILING_SPACES, ignoreTrailingSpaces);
	}

	private BloomFilterBuilder fold(Fold fold, boolean on) {
		if (on) {
			folds.add(fold);
		}
		else {
			folds.remove(fold);
		}
		return this;
	}

	/** Sets the width of a counting filter's counters: 4, 8 or 16. */
	public BloomFilterBuilder counterBits(int bits) {
		if (bits != 4 && bits != 8 && bits != 16) {
			throw new InvalidSettingException("counterBits", "is " + bits, "Choose 4, 8 or 16.");
		}
		this.counterBits = bits;
		return this;
	}

	/** Sets the clock by which a windowed filter forgets, and which dates snapshots. */
	public BloomFilterBuilder clock(Clock clock) {
		this.clock = Objects.requireNonNull(clock, "clock");
		return this;
	}

	/** Builds a filter of a fixed size. */
	public BloomFilter build() {
		return plan(BloomFilterType.STANDARD, Duration.ZERO).create();
	}

	/** Builds a filter of a fixed size from which keys can be removed. */
	public CountingBloomFilter buildCounting() {
		return (CountingBloomFilter) plan(BloomFilterType.COUNTING, Duration.ZERO).create();
	}

	/** Builds a filter that grows, and holds its rate as it does. */
	public BloomFilter buildScalable() {
		return plan(BloomFilterType.SCALABLE, Duration.ZERO).create();
	}

	/**
	 * Builds a filter that remembers a key for at least a window after its latest add,
	 * and has forgotten it after one and a half.
	 */
	public BloomFilter buildWindowed(Duration window) {
		if (window.compareTo(MIN_WINDOW) < 0 || window.compareTo(MAX_WINDOW) > 0 || window.toNanos() % 1_000_000 != 0) {
			throw new InvalidSettingException("window", "is " + window,
					"Give whole milliseconds, from 10 milliseconds to 100 years.");
		}
		return plan(BloomFilterType.WINDOWED, window).create();
	}

	/**
	 * Returns the size that a new filter of this type would have, without building it.
	 */
	public long memoryBytesFor(BloomFilterType type) {
		return plan(type, Duration.ZERO).initialBytes();
	}

	private Blueprint plan(BloomFilterType type, Duration window) {
		if (expectedInsertions == 0) {
			throw new InvalidSettingException("expectedInsertions", "is missing",
					"Set it to the number of keys that the filter is to hold.");
		}
		if (rate > 0 && memoryBytes > 0) {
			throw new InvalidSettingException("memoryBytes", "is set beside a false-positive probability",
					"Keep one of the two: each follows from the other.");
		}
		FilterSpec spec = new FilterSpec(type, hash, hashSeed, folds, expectedInsertions,
				(rate > 0 || memoryBytes > 0) ? rate : DEFAULT_FALSE_POSITIVE_PROBABILITY, memoryBytes,
				(type == BloomFilterType.COUNTING) ? counterBits : 1, window);
		return Blueprint.of(spec, clock, maxMemoryBytes);
	}

	static long positive(String setting, long value) {
		if (value < 1) {
			throw new InvalidSettingException(setting, "is " + value, "Give a number above 0.");
		}
		return value;
	}

}
