package dev.bloomstarter;

import java.time.Duration;
import java.util.List;

import org.jspecify.annotations.Nullable;

/** A configured filter at one moment. */
public interface BloomFilterStatus {

	/** Returns where the filter lives: {@code memory} or {@code redis}. */
	String backend();

	/** Returns whether its "absent" can be trusted. */
	BloomFilterState state();

	/** Returns why it is not ready, or {@code null} if it is. */
	@Nullable String reason();

	/** Returns the figures of the filter that is serving. */
	BloomFilterStats stats();

	/** Returns the configured capacity; a restored filter may have another. */
	long configuredInsertions();

	/** Returns the configured rate, or {@code null} if a size is configured instead. */
	@Nullable Double configuredFalsePositiveProbability();

	/** Returns the configured size, or {@code null} if a rate is configured instead. */
	@Nullable Long configuredMemoryBytes();

	/**
	 * Returns what an operator should know, such as sizing that differs from the
	 * settings.
	 */
	List<String> warnings();

	/**
	 * Returns those of the warnings that degrade health, such as a failed rebuild.
	 */
	List<String> problems();

	/** Returns how its snapshots are doing. */
	SnapshotStatus snapshot();

	/** Returns how loading from its source is doing, or {@code null} if it has none. */
	@Nullable SourceStatus source();

	/**
	 * Returns how many calls ended this way; 0 if {@code bloom.metrics.count-calls} is
	 * off.
	 */
	long calls(Call call);

	/**
	 * Returns how many keys an add called known only because the filter was not ready.
	 */
	long unreadyAdds();

	/**
	 * Returns how long ago a followed filter was last known to be current, or
	 * {@code null} if it follows nothing. Before its first read, that is the time since
	 * start-up.
	 */
	@Nullable Duration staleness();

	/** Returns how its journal is doing, or {@code null} if it has none. */
	@Nullable JournalStatus journal();

	/** The outcomes that are counted, once for each key. */
	enum Call {

		/** A lookup said "maybe". */
		LOOKUP_PRESENT,

		/** A lookup said "absent". */
		LOOKUP_ABSENT,

		/** An add returned {@code true}. */
		ADD_NEW,

		/** An add returned {@code false}. */
		ADD_KNOWN,

		/** A remove took an add back. */
		REMOVE

	}

}
