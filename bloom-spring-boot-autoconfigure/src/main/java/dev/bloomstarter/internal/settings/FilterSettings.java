package dev.bloomstarter.internal.settings;

import java.time.Clock;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.memory.BloomFilterBuilder;
import dev.bloomstarter.memory.BloomFilters;
import org.jspecify.annotations.Nullable;

/**
 * One filter's settings, resolved.
 *
 * @param whenUnreadyChosen whether that is not just the default
 * @param snapshot {@code null} without a location
 * @param source {@code null} without a source
 */
public record FilterSettings(String name, ShapeSettings shape, long maxMemoryBytes, WhenUnready whenUnready,
		boolean whenUnreadyChosen, boolean countCalls, GuardSettings guards, @Nullable SnapshotSettings snapshot,
		@Nullable SourceSettings source, @Nullable JournalSettings journal, Clock clock) {

	public BloomFilterUnavailableException unready(String reason, boolean keysRecorded) {
		return new BloomFilterUnavailableException(label() + " is not ready: " + reason, keysRecorded, null);
	}

	/** Returns the refusal of an operation that needs a source. */
	public IllegalStateException needsSource(String operation) {
		return new IllegalStateException(label() + " cannot be " + operation
				+ " without a source, and no source is configured. Set source.table, source.sql or source.location, or declare a BloomFilterSource bean.");
	}

	public boolean hasJournalInRedis() {
		return journal != null && journal.maxStaleness() != null;
	}

	public FilterSettings withClock(Clock other) {
		return new FilterSettings(name, shape, maxMemoryBytes, whenUnready, whenUnreadyChosen, countCalls, guards,
				snapshot, source, journal, other);
	}

	/**
	 * Returns whether start-up waits for it, as for a list, whose lookups would throw.
	 */
	public boolean holdsUpStart() {
		return whenUnready == WhenUnready.FAIL && !whenUnreadyChosen;
	}

	public boolean isFollowed() {
		return source != null && source.follow() != null;
	}

	/**
	 * Returns whether other instances may use its snapshot's place too. A journal has one
	 * writer.
	 */
	public boolean sharesSnapshot() {
		return isFollowed() && journal == null;
	}

	public boolean keepsCursor() {
		return source != null && source.keepsCursor();
	}

	public boolean isFromTemplate() {
		return name.indexOf(FilterIds.SEPARATOR) >= 0;
	}

	/** Returns its name under {@code bloom.filters}, or its template's. */
	public String configuredName() {
		return isFromTemplate() ? name.substring(0, name.indexOf(FilterIds.SEPARATOR)) : name;
	}

	/** Returns how messages begin. */
	public String label() {
		return "Bloom filter '" + name + "'";
	}

	/**
	 * Returns the size of a new filter, or refuses settings that no filter can honour.
	 */
	public long bytesFor(FilterSpec spec) {
		return builder(spec).memoryBytesFor(spec.type());
	}

	/** Builds an empty filter on the heap. */
	public HashedBloomFilter build(FilterSpec spec) {
		BloomFilterBuilder builder = builder(spec);
		return (HashedBloomFilter) switch (spec.type()) {
			case STANDARD -> builder.build();
			case COUNTING -> builder.buildCounting();
			case SCALABLE -> builder.buildScalable();
			case WINDOWED -> builder.buildWindowed(spec.window());
		};
	}

	private BloomFilterBuilder builder(FilterSpec spec) {
		BloomFilterBuilder builder = BloomFilters.builder()
			.expectedInsertions(spec.expectedInsertions())
			.maxMemoryBytes(maxMemoryBytes)
			.hash(spec.hash())
			.hashSeed(spec.seed())
			.ignoreCase(spec.folds().contains(Fold.CASE))
			.ignoreAccents(spec.folds().contains(Fold.ACCENTS))
			.ignoreTrailingSpaces(spec.folds().contains(Fold.TRAILING_SPACES))
			.clock(clock);
		if (spec.type() == BloomFilterType.COUNTING) {
			builder.counterBits(spec.cellBits());
		}
		return (spec.memoryBytes() != 0) ? builder.memoryBytes(spec.memoryBytes())
				: builder.falsePositiveProbability(spec.rate());
	}

}
