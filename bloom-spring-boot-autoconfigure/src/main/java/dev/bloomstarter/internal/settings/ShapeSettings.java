package dev.bloomstarter.internal.settings;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.memory.BloomFilterBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The settings that shape a filter, each {@code null} or left out where the user gave
 * none.
 *
 * @param sizedBySource whether it is scalable, and starts at its source's size
 * @param foldsAsColumn whether its column's comparison fills the gaps in its folds
 * @param dropsRepeats whether a {@code @BloomOnce} names it
 */
public record ShapeSettings(@Nullable BloomFilterType type, @Nullable HashAlgorithm hash, @Nullable Long seed,
		Map<Fold, Boolean> folds, @Nullable Long expectedInsertions, @Nullable Double rate, @Nullable Long memoryBytes,
		@Nullable Integer counterBits, @Nullable Duration window, boolean sizedBySource, boolean foldsAsColumn,
		boolean dropsRepeats) {

	/** The default rate where a false positive drops an event. */
	public static final double RATE_FOR_EVENTS = 1e-9;

	/** The capacity of a filter whose source is small, or has not been counted yet. */
	public static final long LEAST_CAPACITY = 1024;

	/** Fills the gaps with the defaults. */
	public FilterSpec withDefaults() {
		return withDefaults(LEAST_CAPACITY, Set.of(), defaultRate());
	}

	/** Likewise with the highest rate that a default has given a stored filter. */
	public FilterSpec withSmallestDefault() {
		return withDefaults(LEAST_CAPACITY, Set.of(), BloomFilterBuilder.DEFAULT_FALSE_POSITIVE_PROBABILITY);
	}

	private double defaultRate() {
		return (dropsRepeats || type == BloomFilterType.WINDOWED) ? RATE_FOR_EVENTS
				: BloomFilterBuilder.DEFAULT_FALSE_POSITIVE_PROBABILITY;
	}

	/**
	 * Returns what a stored filter with these settings may be: first, what a new one is.
	 */
	public List<FilterSpec> withEachDefault() {
		return Stream.of(defaultRate(), RATE_FOR_EVENTS, BloomFilterBuilder.DEFAULT_FALSE_POSITIVE_PROBABILITY)
			.map((each) -> withDefaults(LEAST_CAPACITY, Set.of(), each))
			.distinct()
			.toList();
	}

	/** Fills the gaps with what a stored filter has, since no default overrides that. */
	public FilterSpec withDefaultsBeside(FilterSpec stored) {
		return withDefaults(stored.expectedInsertions(), foldsAsColumn ? stored.folds() : Set.of(),
				(stored.memoryBytes() == 0) ? stored.rate() : defaultRate());
	}

	private FilterSpec withDefaults(long sourceSize, Set<Fold> columnFolds, double otherwiseRate) {
		if (!isSized()) {
			throw new InvalidSettingException("expected-insertions", "is missing",
					"Set it to the number of keys that the filter is to hold. Only a scalable filter in memory that has a source can do without.");
		}
		return withGapsFrom(new FilterSpec(sizedBySource ? BloomFilterType.SCALABLE : BloomFilterType.STANDARD,
				HashAlgorithm.XXH3, 0, columnFolds, sourceSize, otherwiseRate, 0, 1, Duration.ZERO));
	}

	/** Returns whether a filter can be built without a snapshot. */
	public boolean isSized() {
		return expectedInsertions != null || sizedBySource;
	}

	/** Fills the gaps from another spec, such as a prebuilt snapshot's. */
	public FilterSpec withGapsFrom(FilterSpec other) {
		BloomFilterType type = Objects.requireNonNullElse(this.type, other.type());
		long memory = (rate != null) ? 0 : Objects.requireNonNullElse(memoryBytes, other.memoryBytes());
		int otherCounterBits = (other.cellBits() > 1) ? other.cellBits() : BloomFilterBuilder.DEFAULT_COUNTER_BITS;
		FilterSpec spec = new FilterSpec(type, Objects.requireNonNullElse(hash, other.hash()),
				Objects.requireNonNullElse(seed, other.seed()), foldsWithGapsFrom(other.folds()),
				Objects.requireNonNullElse(expectedInsertions, other.expectedInsertions()),
				(memory != 0) ? 0 : Objects.requireNonNullElse(rate, other.rate()), memory,
				(type == BloomFilterType.COUNTING) ? Objects.requireNonNullElse(counterBits, otherCounterBits) : 1,
				(type == BloomFilterType.WINDOWED) ? Objects.requireNonNullElse(window, other.window())
						: Duration.ZERO);
		if (type == BloomFilterType.WINDOWED && window == null && other.window().isZero()) {
			throw new InvalidSettingException("window", "is missing",
					"Set it to how long the filter is to remember a key, such as 24h.");
		}
		return spec;
	}

	private Set<Fold> foldsWithGapsFrom(Set<Fold> other) {
		return Stream.of(Fold.values())
			.filter((fold) -> folds.getOrDefault(fold, other.contains(fold)))
			.collect(Collectors.toSet());
	}

	// Leaves the seed out.
	@Override
	public String toString() {
		return "ShapeSettings[" + type + "]";
	}

}
