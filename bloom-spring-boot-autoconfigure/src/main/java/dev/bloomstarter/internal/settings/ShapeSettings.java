package dev.bloomstarter.internal.settings;

import java.time.Duration;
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
 */
public record ShapeSettings(@Nullable BloomFilterType type, @Nullable HashAlgorithm hash, @Nullable Long seed,
		Map<Fold, Boolean> folds, @Nullable Long expectedInsertions, @Nullable Double rate, @Nullable Long memoryBytes,
		@Nullable Integer counterBits, @Nullable Duration window, boolean sizedBySource, boolean foldsAsColumn) {

	/** The capacity of a filter whose source is small, or has not been counted yet. */
	public static final long LEAST_CAPACITY = 1024;

	/** Fills the gaps with the defaults. */
	public FilterSpec withDefaults() {
		return withDefaults(LEAST_CAPACITY, Set.of());
	}

	/** Likewise, but keeps what a stored filter has learnt from its source. */
	public FilterSpec withDefaultsBeside(FilterSpec stored) {
		return withDefaults(stored.expectedInsertions(), foldsAsColumn ? stored.folds() : Set.of());
	}

	private FilterSpec withDefaults(long sourceSize, Set<Fold> columnFolds) {
		if (!isSized()) {
			throw new InvalidSettingException("expected-insertions", "is missing",
					"Set it to the number of keys that the filter is to hold. Only a scalable filter in memory that has a source can do without.");
		}
		return withGapsFrom(new FilterSpec(sizedBySource ? BloomFilterType.SCALABLE : BloomFilterType.STANDARD,
				HashAlgorithm.XXH3, 0, columnFolds, sourceSize, BloomFilterBuilder.DEFAULT_FALSE_POSITIVE_PROBABILITY,
				0, 1, Duration.ZERO));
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
